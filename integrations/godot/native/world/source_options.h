#pragma once

#include <earshot/earshot.hpp>

#include "engine/variant.h"

namespace earshot::godot {

// A source's definition, read from a Dictionary whose keys are the C fields' names, with all that
// it points to.
struct SourceOptions {
    explicit SourceOptions(const Variant& options);
    SourceOptions(const SourceOptions&) = delete;
    SourceOptions& operator=(const SourceOptions&) = delete;

    SourceDef def;
    std::string name;
    Attenuation attenuation;
    Shape area;
    std::vector<double> corners;
};

} // namespace earshot::godot
