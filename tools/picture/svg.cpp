// Cairo writes an SVG's shapes. It would turn words into outlines, which nobody can search, copy or
// edit, so those are added over its file as text elements.
#include "picture/canvas.h"
#include "picture/font.h"
#include "scene/text.h"

#include <cairo-svg.h>
#include <fmt/format.h>
#include <pugixml.hpp>

#include <array>
#include <sstream>

namespace earshot::picture {
namespace {

std::string shapesAsSvg(const Figure& figure) {
    std::string file;
    const Canvas canvas(
        cairo_svg_surface_create_for_stream(appendBytes, &file, figure.width, figure.height));
    cairo_svg_surface_set_document_unit(canvas.surface(), CAIRO_SVG_UNIT_PX);
    for (const auto& shape : figure.shapes) {
        if (!std::holds_alternative<Text>(shape)) {
            std::visit(canvas, shape);
        }
    }
    cairo_surface_finish(canvas.surface());
    canvas.check();
    return file;
}

void addText(pugi::xml_node svg, const Text& text) {
    constexpr std::array anchors{"start", "middle", "end"};
    pugi::xml_node element = svg.append_child("text");
    const auto set = [&](const char* name, const std::string& value) {
        element.append_attribute(name) = value.c_str();
    };
    set("x", fmt::format("{:.1f}", text.at.x));
    set("y", fmt::format("{:.1f}", text.at.y + text.size * capitalHeight / 2));
    set("font-size", fmt::format("{}", text.size));
    set("text-anchor", anchors.at(static_cast<size_t>(text.align)));
    set("fill", fmt::format("#{:02x}{:02x}{:02x}", text.color.r, text.color.g, text.color.b));
    set("fill-opacity", fmt::format("{:.2g}", text.color.a / 255.0));
    element.text() = scene::printable(text.text).c_str();
}

} // namespace

std::string encodeSvg(const Figure& figure) {
    pugi::xml_document document;
    if (!document.load_string(shapesAsSvg(figure).c_str())) {
        throw std::bad_alloc(); // as Cairo's XML is well formed
    }
    pugi::xml_node svg = document.child("svg");
    svg.append_attribute("font-family") = "DejaVu Sans, sans-serif";
    for (const auto& shape : figure.shapes) {
        if (const auto* text = std::get_if<Text>(&shape)) {
            addText(svg, *text);
        }
    }
    std::ostringstream file;
    document.save(file, "");
    return std::move(file).str();
}

} // namespace earshot::picture
