#include "picture/canvas.h"

#include "picture/font.h"
#include "scene/error.h"
#include "scene/text.h"

#include <cassert>
#include <cmath>

namespace earshot::picture {
namespace {

void checkCairo(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS) {
        throw scene::Error(std::string("the picture cannot be drawn: ") +
                           cairo_status_to_string(status));
    }
}

Canvas blankImage(int width, int height) {
    Canvas canvas(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height));
    canvas.check();
    return canvas;
}

Canvas imageOf(const Bitmap& bitmap) {
    Canvas canvas = blankImage(bitmap.width, bitmap.height);
    cairo_surface_flush(canvas.surface());
    assert(cairo_image_surface_get_stride(canvas.surface()) == 4 * bitmap.width);
    auto* word = reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(canvas.surface()));
    for (const Color pixel : bitmap.pixels) {
        *word++ = 0xFF000000U | pixel.r << 16U | pixel.g << 8U | pixel.b;
    }
    cairo_surface_mark_dirty(canvas.surface());
    return canvas;
}

std::string pngOf(const Canvas& canvas) {
    canvas.check();
    std::string file;
    checkCairo(cairo_surface_write_to_png_stream(canvas.surface(), appendBytes, &file));
    return file;
}

} // namespace

Canvas::Canvas(cairo_surface_t* surface) : context_(cairo_create(surface), cairo_destroy) {
    cairo_surface_destroy(surface); // the context holds it now
    cairo_set_line_cap(context(), CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(context(), CAIRO_LINE_JOIN_ROUND);
    setColor(paper);
    cairo_paint(context());
}

void Canvas::operator()(const Fill& fill) const {
    addLine(fill.polygon);
    setColor(fill.color);
    cairo_fill(context());
}

void Canvas::operator()(const Stroke& stroke) const {
    for (const Polyline& line : stroke.lines) {
        addLine(line);
    }
    setColor(stroke.color);
    cairo_set_line_width(context(), stroke.width);
    cairo_stroke(context());
}

void Canvas::operator()(const Text& text) const {
    const double shift = textWidth(text.text, text.size) * static_cast<int>(text.align) / 2;
    cairo_move_to(context(), std::round(text.at.x - shift),
                  std::round(text.at.y + text.size * capitalHeight / 2));
    setColor(text.color);
    selectFont(context(), text.size);
    // As outlines, since Cairo before 1.18 spaces letters unevenly, at whole pixels.
    cairo_text_path(context(), scene::printable(text.text).c_str());
    cairo_fill(context());
}

void Canvas::operator()(const Image& image) const {
    const Point corner(std::floor(image.corner.x), std::floor(image.corner.y));
    cairo_set_source_surface(context(), imageOf(image.bitmap).surface(), corner.x, corner.y);
    cairo_paint(context());
}

void Canvas::check() const {
    checkCairo(cairo_status(context()));
    checkCairo(cairo_surface_status(surface()));
}

void Canvas::setColor(Color color) const {
    cairo_set_source_rgba(context(), color.r / 255.0, color.g / 255.0, color.b / 255.0,
                          color.a / 255.0);
}

void Canvas::addLine(const Polyline& line) const {
    cairo_new_sub_path(context());
    for (const Point point : line) {
        cairo_line_to(context(), point.x, point.y);
    }
    if (line.size() == 1) {
        cairo_close_path(context()); // which makes it a dot
    }
}

cairo_status_t appendBytes(void* file, const unsigned char* bytes, unsigned count) noexcept {
    try {
        static_cast<std::string*>(file)->append(reinterpret_cast<const char*>(bytes), count);
        return CAIRO_STATUS_SUCCESS;
    } catch (const std::exception&) {
        return CAIRO_STATUS_NO_MEMORY;
    }
}

std::string encodePng(const Bitmap& bitmap) { return pngOf(imageOf(bitmap)); }

std::string encodePng(const Figure& figure) {
    const Canvas canvas = blankImage(figure.width, figure.height);
    for (const auto& shape : figure.shapes) {
        std::visit(canvas, shape);
    }
    return pngOf(canvas);
}

} // namespace earshot::picture
