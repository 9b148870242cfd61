#include "picture/font.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <stb_image_write.h>
#include <stb_truetype.h>

#include <algorithm>
#include <numeric>

namespace earshot::picture {
namespace {

// Every shape becomes contours, which stb's glyph rasteriser fills with smooth edges.
class Painter {
public:
    explicit Painter(Bitmap& target) : target_(target) {}

    void operator()(const Fill& shape) { fill({shape.polygon}, shape.color); }
    void operator()(const Text& text) { fill(outlinesOf(text), text.color); }

    void operator()(const Stroke& stroke) {
        std::vector<Polyline> contours;
        for (const Polyline& line : stroke.lines) {
            for (size_t end = 0; end < line.size(); ++end) {
                if (stroke.width > 1.2) {
                    contours.push_back(circle(line[end], stroke.width / 2));
                }
                if (end > 0 && line[end] != line[end - 1]) {
                    const Point a = line[end - 1], b = line[end];
                    const Point along = glm::normalize(b - a) * (stroke.width / 2);
                    const Point side(along.y, -along.x); // winds as the circles do
                    contours.push_back({a + side, b + side, b - side, a - side});
                }
            }
        }
        fill(contours, stroke.color);
    }

    void operator()(const Image& image) {
        const auto left = static_cast<int>(image.corner.x), top = static_cast<int>(image.corner.y);
        for (int row = 0; row < image.bitmap.height; ++row) {
            std::copy_n(&image.bitmap.pixels[row * image.bitmap.width], image.bitmap.width,
                        &target_.pixels[(top + row) * target_.width + left]);
        }
    }

private:
    void fill(const std::vector<Polyline>& contours, Color color) {
        const Point limit(target_.width, target_.height);
        Rect box{limit, Point(0)};
        for (const Polyline& contour : contours) {
            for (const Point point : contour) {
                box = {glm::min(box.min, glm::floor(point)), glm::max(box.max, glm::ceil(point))};
            }
        }
        box = {glm::max(box.min, Point(0)), glm::min(box.max, limit)};
        if (box.size().x <= 0 || box.size().y <= 0) {
            return;
        }
        const double fineness = 32000 / std::max(box.size().x, box.size().y); // to fit 16 bits
        std::vector<stbtt_vertex> vertices;
        for (const Polyline& contour : contours) {
            for (size_t corner = 0; !contour.empty() && corner <= contour.size(); ++corner) {
                const Point inside = glm::clamp(contour[corner % contour.size()], box.min, box.max);
                const Point fine = glm::round((inside - box.min) * fineness);
                stbtt_vertex& vertex = vertices.emplace_back();
                vertex.x = static_cast<short>(fine.x);
                vertex.y = static_cast<short>(fine.y);
                vertex.type = corner == 0 ? STBTT_vmove : STBTT_vline;
            }
        }
        const auto width = static_cast<int>(box.size().x), height = static_cast<int>(box.size().y);
        // Where contours overlap, their partial cover adds up. Smaller pixels hide that.
        const int split = width * height < 2000000 ? 3 : 1;
        std::vector<unsigned char> cover(static_cast<size_t>(width) * height * split * split);
        stbtt__bitmap mask{width * split, height * split, width * split, cover.data()};
        const auto scale = static_cast<float>(split / fineness);
        stbtt_Rasterize(&mask, 1, vertices.data(), static_cast<int>(vertices.size()), scale, scale,
                        0, 0, 0, 0, 0, nullptr);
        const auto left = static_cast<int>(box.min.x), top = static_cast<int>(box.min.y);
        for (int row = 0; row < height; ++row) {
            for (int column = 0; column < width; ++column) {
                int sum = 0;
                for (int down = 0; down < split; ++down) {
                    const unsigned char* first =
                        &cover[(row * split + down) * mask.w + column * split];
                    sum = std::accumulate(first, first + split, sum);
                }
                if (sum > 0) {
                    blend(target_.pixels[(top + row) * target_.width + left + column], color,
                          sum * color.a / (split * split));
                }
            }
        }
    }

    static void blend(Color& under, Color over, int alpha) {
        for (const auto channel : {&Color::r, &Color::g, &Color::b}) {
            under.*channel = static_cast<uint8_t>(
                under.*channel + (over.*channel - under.*channel) * alpha / (255 * 255));
        }
    }

    Bitmap& target_;
};

} // namespace

Bitmap rasterise(const Figure& figure) {
    Bitmap bitmap{figure.width, figure.height, {}};
    bitmap.pixels.assign(static_cast<size_t>(figure.width) * figure.height, paper);
    Painter painter(bitmap);
    for (const auto& shape : figure.shapes) {
        std::visit(painter, shape);
    }
    return bitmap;
}

std::string encodePng(const Bitmap& bitmap) {
    std::vector<uint8_t> channels;
    channels.reserve(bitmap.pixels.size() * 3);
    for (const Color pixel : bitmap.pixels) {
        channels.insert(channels.end(), {pixel.r, pixel.g, pixel.b});
    }
    std::string file;
    const auto append = [](void* to, void* bytes, int count) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
    };
    if (stbi_write_png_to_func(append, &file, bitmap.width, bitmap.height, 3, channels.data(), 0) ==
        0) {
        throw std::bad_alloc();
    }
    return file;
}

} // namespace earshot::picture
