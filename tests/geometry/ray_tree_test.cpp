// What both ray tracers must do, against sums in doubles over every face.
#include "base/instruction_sets.h"
#include "geometry/stage.h"

#include <numbers>
#include <set>

namespace earshot::detail::testing {
namespace {

using Faces = std::set<std::uint32_t>;

class Triangles {
public:
    void add(const Vec3& a, const Vec3& b, const Vec3& c) {
        const auto first = static_cast<std::uint32_t>(corners.size());
        corners.insert(corners.end(), {Vec3f(a), Vec3f(b), Vec3f(c)});
        faces.push_back({first, first + 1, first + 2});
    }
    RayTree tree(Heap* heap = nullptr) {
        padded_ = corners;
        padded_.emplace_back(0);
        return {makeShared<RayDevice>(heap), std::span(padded_).first(corners.size()), faces};
    }
    Vec3 corner(std::size_t face, std::size_t index) const { return corners[3 * face + index]; }

    std::vector<Vec3f> corners;
    std::vector<RayTree::Face> faces;

private:
    std::vector<Vec3f> padded_;
};

TreeRay segment(const Vec3& from, const Vec3& to) { return {from, Vec3f(to) - Vec3f(from), 0, 1}; }

Faces facesHit(const RayTree& tree, const TreeRay& ray) {
    Faces hit;
    const auto note = [&](const TreeHit& each) {
        EXPECT_TRUE(hit.insert(each.face).second) << "offered twice: " << each.face;
        return false;
    };
    const RayTree::Accept accept = note;
    EXPECT_FALSE(tree.anyHit(ray, &accept));
    return hit;
}

// t, and how far the hit is inside both the face and the segment, by Cramer's rule.
std::pair<double, double> solveHit(const Triangles& mesh, std::size_t face, const TreeRay& ray) {
    const Vec3 a = mesh.corner(face, 0);
    const Vec3 ab = mesh.corner(face, 1) - a;
    const Vec3 ac = mesh.corner(face, 2) - a;
    const Vec3 back = -Vec3(ray.direction);
    const Vec3 goal = Vec3(ray.origin) - a;
    const auto volume = [](const Vec3& x, const Vec3& y, const Vec3& z) {
        return glm::dot(x, glm::cross(y, z));
    };
    const double whole = volume(back, ab, ac);
    const double t = volume(goal, ab, ac) / whole;
    const double u = volume(back, goal, ac) / whole;
    const double v = volume(back, ab, goal) / whole;
    return {t, std::min({u, v, 1 - u - v, t, 1 - t})};
}

Triangles scattered(Random& random, int count) {
    Triangles mesh;
    for (int index = 0; index < count; ++index) {
        const Vec3 at = random.point(5);
        const double size = index % 50 == 0 ? 8 : 1;
        mesh.add(at, at + random.point(size), at + random.point(size));
    }
    return mesh;
}

class RayTrees : public ::testing::TestWithParam<InstructionSet> {
public:
    RayTrees() { limitInstructionSet(GetParam()); }
    ~RayTrees() override { limitInstructionSet(InstructionSet::avx2); }
};

std::string nameOfSet(const ::testing::TestParamInfo<InstructionSet>& set) {
    return std::array{"baseline", "sse4", "avx2"}.at(static_cast<std::size_t>(set.param));
}

INSTANTIATE_TEST_SUITE_P(OnEachSet, RayTrees,
                         ::testing::Values(InstructionSet::baseline, InstructionSet::sse4,
                                           InstructionSet::avx2),
                         nameOfSet);

TEST_P(RayTrees, HitWhatASearchOfEveryFaceHits) {
    Random random(1);
    int hits = 0;
    for (const int count : {0, 1, 4, 5, 33, 1500}) {
        Triangles mesh = scattered(random, count);
        const RayTree tree = mesh.tree();
        for (int index = 0; index < 40; ++index) {
            const Vec3 from = random.point(6);
            Vec3 to = random.point(6);
            for (int axis = 0; axis < index % 3; ++axis) { // some run along a plane or an axis
                to[(index / 3 + axis) % 3] = from[(index / 3 + axis) % 3];
            }
            const TreeRay ray = segment(from, to);
            Faces expected;
            double nearest = infinity;
            for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
                if (const auto [t, inside] = solveHit(mesh, face, ray); inside > 0) {
                    expected.insert(face);
                    nearest = std::min(nearest, t);
                }
            }
            ASSERT_EQ(facesHit(tree, ray), expected) << count << ", " << index;
            ASSERT_EQ(tree.anyHit(ray), !expected.empty());
            const auto first = tree.firstHit(ray);
            ASSERT_EQ(first.has_value(), !expected.empty());
            EXPECT_TRUE(!first || std::abs(first->t - nearest) < 1e-5);
            hits += static_cast<int>(expected.size());
        }
    }
    EXPECT_GT(hits, 60);
}

TEST_P(RayTrees, GiveTheNearestHitThatIsAccepted) {
    Triangles mesh;
    for (int x = 1; x <= 40; ++x) {
        mesh.add({x, 0, 0}, {x, 2, 0}, {x, 0, 3});
    }
    const RayTree tree = mesh.tree();
    const auto notUnderTen = [](const TreeHit& hit) { return hit.face >= 9; };
    const RayTree::Accept accept = notUnderTen;
    const TreeHit hit = tree.firstHit(segment({0, 1, 1}, {50, 1, 1}), &accept).value();
    EXPECT_EQ(hit.face, 9);
    EXPECT_FLOAT_EQ(hit.t, 0.2F);
    EXPECT_EQ(hit.normal, Vec3f(6, 0, 0));
    EXPECT_FALSE(hit.onEdge);
    EXPECT_TRUE(tree.firstHit(segment({50, 1, 1.5}, {0, 1, 1.5})).value().onEdge);
    EXPECT_EQ(facesHit(tree, {{0, 1, 1}, {1, 0, 0}, 2.5F, 4.5F}), (Faces{2, 3}));
}

TEST_P(RayTrees, GiveTheLowestOfFacesThatOverlap) {
    Random random(5);
    Triangles mesh;
    for (int index = 0; index < 200; ++index) {
        const double size = random.between(2, 30);
        mesh.add({0.3, -size, -size}, {0.3, 2 * size, -size}, {0.3, -size, 2 * size});
    }
    const RayTree tree = mesh.tree();
    for (int index = 0; index < 100; ++index) {
        const Vec3 from = random.point(0.4) - Vec3(1, 0, 0);
        EXPECT_EQ(tree.firstHit(segment(from, random.point(0.4) + Vec3(1, 0, 0))).value().face, 0);
    }
}

// A lumpy ball whose faces share no vertex, and whose poles are fans of needles.
Triangles lumpyBall(const Vec3& centre, double radius, const Mat3& turn) {
    constexpr int rings = 12;
    const auto at = [&](int ring, int slice) {
        const double down = std::numbers::pi * ring / rings;
        const double round = std::numbers::pi * (slice % (2 * rings)) / rings;
        const double across = ring % rings == 0 ? 0 : std::sin(down) * (1 + 0.1 * (slice % 3));
        const Vec3 unit(across * std::cos(round), std::cos(down), across * std::sin(round));
        return centre + turn * (radius * unit);
    };
    Triangles mesh;
    for (int ring = 0; ring < rings; ++ring) {
        for (int slice = 0; slice < 2 * rings; ++slice) {
            mesh.add(at(ring, slice), at(ring, slice + 1), at(ring + 1, slice + 1));
            mesh.add(at(ring, slice), at(ring + 1, slice + 1), at(ring + 1, slice));
        }
    }
    return mesh;
}

TEST_P(RayTrees, LetNoRayOutThroughAnEdgeOrACorner) {
    Random random(2);
    for (const auto& [centre, radius] :
         {std::pair(Vec3(0), 1.0), {Vec3(0), 1e-3}, {Vec3(90, -40, 70), 2.0}, {Vec3(3), 1e4}}) {
        Triangles mesh = lumpyBall(centre, radius, radius == 1 ? Mat3(1) : random.rotation());
        const RayTree tree = mesh.tree();
        for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
            for (const double share : {0.0, 0.5, random.between(0, 1)}) {
                const Vec3 seam =
                    glm::mix(mesh.corner(face, face % 3), mesh.corner(face, (face + 1) % 3), share);
                const Vec3 from = centre + random.point(face % 4 == 0 ? 0 : 0.3 * radius);
                TreeRay ray = segment(from, seam);
                ray.end = 2;
                ASSERT_TRUE(tree.anyHit(ray)) << radius << ", " << face << ", " << share;
                ASSERT_TRUE(tree.firstHit(ray)) << radius << ", " << face << ", " << share;
            }
        }
    }
}

TEST_P(RayTrees, AgreeWithThemselvesOnAnOpenEdge) {
    Random random(6);
    Triangles mesh = scattered(random, 1);
    const RayTree tree = mesh.tree();
    int hits = 0;
    for (int index = 0; index < 500; ++index) {
        const Vec3 edge = glm::mix(mesh.corner(0, 0), mesh.corner(0, 1), random.between(0, 1));
        const Vec3 offset = random.point(4);
        const TreeRay ray = segment(edge + offset, edge - offset);
        ASSERT_EQ(tree.anyHit(ray), tree.firstHit(ray).has_value()) << index;
        hits += tree.anyHit(ray) ? 1 : 0;
    }
    EXPECT_NEAR(hits, 250, 150);
}

TEST_P(RayTrees, LetNoRayThroughTheLinesOfAGrid) {
    Triangles mesh;
    for (int x = -8; x < 8; ++x) {
        for (int z = -8; z < 8; ++z) {
            mesh.add({x, 0, z}, {x, 0, z + 1}, {x + 1, 0, z});
            mesh.add({x + 1, 0, z}, {x, 0, z + 1}, {x + 1, 0, z + 1});
        }
    }
    const RayTree tree = mesh.tree();
    for (int x = -14; x <= 14; ++x) {
        for (int z = -14; z <= 14; ++z) {
            for (const Vec3& lean : {Vec3(0, 1, 0), Vec3(1, 1, 0), Vec3(300, 0.25, 100)}) {
                const Vec3 point(x / 2.0, 0, z / 2.0);
                ASSERT_TRUE(tree.anyHit(segment(point + lean, point - lean))) << x << ", " << z;
            }
        }
    }
    EXPECT_FALSE(tree.anyHit(segment({-9, 0, 0.3}, {9, 0, 1}))); // it lies in the floor
}

TEST_P(RayTrees, VisitEachFaceNearAPointOnce) {
    Random random(3);
    Triangles mesh = scattered(random, 301);
    const RayTree tree = mesh.tree();
    std::size_t visits = 0;
    for (int index = 0; index < 50; ++index) {
        const Vec3 point = random.point(5);
        Faces visited;
        tree.forFacesNear(point, 1,
                          [&](std::uint32_t face) { EXPECT_TRUE(visited.insert(face).second); });
        visits += visited.size();
        for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
            Bounds box = Bounds::spanning(mesh.corner(face, 0), mesh.corner(face, 1));
            box.add(mesh.corner(face, 2));
            EXPECT_EQ(visited.contains(face), box.distanceTo(point) < 1) << index << ", " << face;
        }
    }
    EXPECT_GT(visits, 100);
    std::size_t all = 0;
    tree.forFacesNear(Vec3(0), 1e30, [&](std::uint32_t) { ++all; });
    EXPECT_EQ(all, 301);
}

// Copies of one face cannot be parted, and faces that keep growing make the deepest tree.
TEST_P(RayTrees, HoldMeshesThatSplitBadly) {
    Triangles copies;
    Triangles growing;
    for (int index = 0; index < 1000; ++index) {
        copies.add({1, -1, -1}, {1, 2, -1}, {1, -1, 2});
        const double x = 1e-9 * std::pow(1.04, index);
        growing.add({x, -x, -x}, {x, 2 * x, -x}, {x, -x, 2 * x});
    }
    EXPECT_EQ(facesHit(copies.tree(), segment({0, 0, 0}, {2, 0, 0})).size(), 1000);
    const RayTree tree = growing.tree();
    EXPECT_EQ(facesHit(tree, {{0, 0, 0}, {1, 0, 0}, 0, 1e9F}).size(), 1000);
    EXPECT_EQ(tree.firstHit({{0, 0, 0}, {1, 0, 0}, 0, 1e9F}).value().face, 0);
}

TEST_P(RayTrees, CountTheirMemoryAndGiveItBack) {
    Random random(4);
    Triangles mesh = scattered(random, 2000);
    Heap heap;
    {
        const HeapScope scope(&heap);
        const RayTree tree = mesh.tree(&heap);
        EXPECT_GT(heap.bytes, 2000 * sizeof(Vec3f) * 3);
    }
    EXPECT_EQ(heap.bytes, 0);
}

} // namespace
} // namespace earshot::detail::testing
