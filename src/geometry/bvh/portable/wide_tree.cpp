// Builds a tree from the top down, by the surface area heuristic over bins (Wald 2007, "On fast
// construction of SAH-based bounding volume hierarchies"). A node is filled by splitting its
// largest child until it has no room for more.
#include "geometry/bvh/portable/wide_tree.h"

#include <cassert>

namespace earshot::detail {
namespace {

// x, y, z and a spare, so that the compiler can use one SIMD register.
struct alignas(16) Float4 : std::array<float, 4> {};

struct FloatBox {
    static constexpr float endless = std::numeric_limits<float>::infinity();
    Float4 min{{endless, endless, endless, endless}};
    Float4 max{{-endless, -endless, -endless, -endless}};

    void add(Float4 low, Float4 high) {
        for (std::size_t axis = 0; axis < 4; ++axis) {
            low[axis] = low[axis] < min[axis] ? low[axis] : min[axis];
            high[axis] = high[axis] > max[axis] ? high[axis] : max[axis];
        }
        min = low;
        max = high;
    }
    void add(const FloatBox& other) { add(other.min, other.max); }
    Float4 doubledCentre() const {
        return {{min[0] + max[0], min[1] + max[1], min[2] + max[2], min[3] + max[3]}};
    }
    float halfArea() const {
        const Vec3f size(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
        return size.x * (size.y + size.z) + size.y * size.z;
    }
};

FloatBox paddedBoxOf(std::span<const Vec3f> vertices, const RayTree::Face& face) {
    const Vec3f low = glm::min(vertices[face[0]], glm::min(vertices[face[1]], vertices[face[2]]));
    const Vec3f high = glm::max(vertices[face[0]], glm::max(vertices[face[1]], vertices[face[2]]));
    const Vec3f reach = glm::max(-low, high);
    const float pad = WideTree::rounding * std::max({reach.x, reach.y, reach.z});
    return {{{low.x - pad, low.y - pad, low.z - pad, 0}},
            {{high.x + pad, high.y + pad, high.z + pad, 0}}};
}

// A run of consecutive faces in the builder's arrays.
struct FaceRange {
    std::uint32_t begin = 0, end = 0;
    FloatBox box;
    FloatBox centres; // the bounds of the faces' centres, times two

    std::uint32_t size() const { return end - begin; }
    bool fitsLeaf() const { return size() <= WideTree::leafWidth; }
    void add(const FloatBox& face) {
        box.add(face);
        centres.add(face.doubledCentre(), face.doubledCentre());
    }
};

// Sorts the faces of a range into equal slices of each axis, by their centres.
class Binning {
public:
    static constexpr int mostBins = 32;

    explicit Binning(const FaceRange& range)
        : count_(static_cast<int>(std::min<std::uint32_t>(mostBins, 4 + range.size() / 16))),
          start_(range.centres.min) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const float extent = range.centres.max[axis] - start_[axis];
            // The scale is just under the bin count, so that the greatest centre falls in the last
            // bin.
            scale_[axis] = extent > 1e-30F ? 0.99F * static_cast<float>(count_) / extent : 0;
        }
    }

    int count() const { return count_; }
    int binOf(const FloatBox& face, std::size_t axis) const {
        return static_cast<int>((face.min[axis] + face.max[axis] - start_[axis]) * scale_[axis]);
    }

private:
    int count_;
    Float4 start_;
    Float4 scale_{};
};

class TreeBuilder {
public:
    TreeBuilder(std::span<const Vec3f> vertices, std::span<const RayTree::Face> faces) {
        boxes_.reserve(faces.size());
        order_.reserve(faces.size());
        for (const RayTree::Face& face : faces) {
            order_.push_back(static_cast<std::uint32_t>(boxes_.size()));
            boxes_.push_back(paddedBoxOf(vertices, face));
        }
    }

    // Builds the nodes, and returns the root.
    std::uint32_t build(Vector<WideTree::Node>& nodes) {
        const std::uint32_t root =
            addChild(measured(0, static_cast<std::uint32_t>(boxes_.size())), 0, nodes);
        leafStarts_.push_back(static_cast<std::uint32_t>(boxes_.size()));
        boxes_ = Vector<FloatBox>();
        return root;
    }

    std::size_t leafCount() const { return leafStarts_.size() - 1; }
    std::span<const std::uint32_t> facesOf(std::size_t leaf) const {
        return std::span(order_).subspan(leafStarts_[leaf],
                                         leafStarts_[leaf + 1] - leafStarts_[leaf]);
    }

private:
    using Halves = std::array<FaceRange, 2>;
    // From this depth on, ranges are cut in half, so that any mesh fits within maxDepth.
    static constexpr std::size_t deepestHeuristic = WideTree::maxDepth - 32;

    struct Bin {
        FloatBox box;
        std::uint32_t faces = 0;

        void add(const Bin& other) {
            box.add(other.box);
            faces += other.faces;
        }
        // A leaf costs the same however few triangles it holds.
        float cost() const {
            const std::size_t leaves = (faces + WideTree::leafWidth - 1) / WideTree::leafWidth;
            return box.halfArea() * static_cast<float>(static_cast<std::int32_t>(leaves));
        }
    };

    // The faces in the bins before `bin` go to the first half. A `bin` of 0 means that no cut was
    // found.
    struct Cut {
        std::size_t axis = 0;
        int bin = 0;
    };

    FaceRange measured(std::uint32_t begin, std::uint32_t end) const {
        FaceRange range{begin, end, {}, {}};
        for (std::uint32_t index = begin; index < end; ++index) {
            range.add(boxes_[index]);
        }
        return range;
    }

    Cut cheapestCut(const FaceRange& range, const Binning& binning) {
        for (auto& bins : bins_) {
            std::fill_n(bins.begin(), binning.count(), Bin{});
        }
        for (std::uint32_t index = range.begin; index < range.end; ++index) {
            const FloatBox box = boxes_[index];
            for (std::size_t axis = 0; axis < 3; ++axis) {
                bins_[axis][binning.binOf(box, axis)].add({box, 1});
            }
        }
        Cut best;
        float least = FloatBox::endless;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            std::array<float, Binning::mostBins> costAfter; // NOLINT(*-member-init)
            Bin after;
            for (int bin = binning.count() - 1; bin > 0; --bin) {
                after.add(bins_[axis][bin]);
                costAfter[bin] = after.faces > 0 ? after.cost() : FloatBox::endless;
            }
            Bin before;
            for (int bin = 1; bin < binning.count(); ++bin) {
                before.add(bins_[axis][bin - 1]);
                if (const float cost = before.cost() + costAfter[bin]; cost < least) {
                    least = cost;
                    best = {axis, bin};
                }
            }
        }
        return best;
    }

    Halves split(const FaceRange& range, std::size_t depth) {
        const Binning binning(range);
        const Cut cut = depth < deepestHeuristic ? cheapestCut(range, binning) : Cut{};
        std::uint32_t middle = range.begin + range.size() / 2;
        if (cut.bin > 0) {
            // Written out, since std::partition orders faces differently in each standard library.
            middle = range.begin;
            for (std::uint32_t index = range.begin; index < range.end; ++index) {
                const bool first = binning.binOf(boxes_[index], cut.axis) < cut.bin;
                std::swap(boxes_[index], boxes_[middle]);
                std::swap(order_[index], order_[middle]);
                middle += first ? 1 : 0;
            }
        }
        assert(range.begin < middle && middle < range.end);
        return {measured(range.begin, middle), measured(middle, range.end)};
    }

    std::uint32_t addChild(const FaceRange& range, std::size_t depth,
                           Vector<WideTree::Node>& nodes) {
        if (range.fitsLeaf()) {
            leafStarts_.push_back(range.begin);
            return WideTree::leafBit | static_cast<std::uint32_t>(leafStarts_.size() - 1);
        }
        assert(depth < WideTree::maxDepth);
        // Children stay in the order of their faces, so that the leaves come in that order too.
        std::array<FaceRange, WideTree::nodeWidth> children{range};
        std::size_t count = 1;
        for (; count < children.size(); ++count) {
            const auto used = std::span(children).first(count);
            const auto largest = std::ranges::max_element(used, {}, [](const FaceRange& child) {
                return child.fitsLeaf() ? -1.F : child.box.halfArea();
            });
            if (largest->fitsLeaf()) {
                break;
            }
            const Halves halves = split(*largest, depth);
            const auto place = children.begin() + (largest - used.begin());
            std::copy_backward(place, children.begin() + count, children.begin() + count + 1);
            std::ranges::copy(halves, place);
        }

        const auto index = static_cast<std::uint32_t>(nodes.size());
        nodes.emplace_back();
        for (std::size_t slot = 0; slot < children.size(); ++slot) {
            const std::uint32_t child =
                slot < count ? addChild(children[slot], depth + 1, nodes) : 0;
            WideTree::Node& node = nodes[index];
            node.children[slot] = child;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                node.planes[axis][slot] = children[slot].box.min[axis];
                node.planes[3 + axis][slot] = children[slot].box.max[axis];
            }
        }
        return index;
    }

    Vector<FloatBox> boxes_;
    Vector<std::uint32_t> order_;      // the face that each of boxes_ is for
    Vector<std::uint32_t> leafStarts_; // where each leaf starts in order_, and then the end
    std::array<std::array<Bin, Binning::mostBins>, 3> bins_;
};

} // namespace

WideTree::WideTree(std::span<const Vec3f> vertices, std::span<const RayTree::Face> faces,
                   std::span<const std::uint32_t> names) {
    assert(faces.size() < leafBit);
    TreeBuilder builder(vertices, faces);
    root = builder.build(nodes);
    nodes.shrink_to_fit();

    const Vec3f unused(std::numeric_limits<float>::quiet_NaN());
    leaves.resize(builder.leafCount());
    for (std::size_t index = 0; index < leaves.size(); ++index) {
        Leaf& leaf = leaves[index];
        const std::span<const std::uint32_t> own = builder.facesOf(index);
        for (std::size_t slot = 0; slot < leafWidth; ++slot) {
            const bool used = slot < own.size();
            leaf.faces[slot] = !used ? 0 : names.empty() ? own[slot] : names[own[slot]];
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const Vec3f& vertex = used ? vertices[faces[own[slot]][corner]] : unused;
                for (int axis = 0; axis < 3; ++axis) {
                    leaf.corners[corner][axis][slot] = vertex[axis];
                }
            }
        }
    }
}

} // namespace earshot::detail
