// Draws a figure's shapes with Cairo.
#pragma once

#include "picture/figure.h"

#include <cairo.h>

#include <memory>

namespace earshot::picture {

class Canvas {
public:
    // Takes ownership of the surface, and fills it with the background colour.
    explicit Canvas(cairo_surface_t* surface);

    void operator()(const Fill& fill) const;
    void operator()(const Stroke& stroke) const;
    void operator()(const Text& text) const;
    void operator()(const Image& image) const;

    cairo_t* context() const { return context_.get(); }
    cairo_surface_t* surface() const { return cairo_get_target(context()); }
    // Throws scene::Error if anything could not be drawn.
    void check() const;

private:
    void setColor(Color color) const;
    void addLine(const Polyline& line) const;

    std::unique_ptr<cairo_t, decltype(&cairo_destroy)> context_;
};

// Cairo's callback for a file's bytes. It appends them to the std::string at `file`.
cairo_status_t appendBytes(void* file, const unsigned char* bytes, unsigned count) noexcept;

} // namespace earshot::picture
