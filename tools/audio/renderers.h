#pragma once

#include <earshot/render.h>

#include <memory>
#include <string>

namespace earshot::audio {

using RendererHandle = std::unique_ptr<EarshotRenderer, decltype(&earshot_renderer_destroy)>;

// A renderer at the tools' sample rate. Binaural output takes the SOFA file at `sofaPath`, or
// libmysofa's own if that is empty. Throws scene::Error.
RendererHandle makeRenderer(int32_t output, size_t voices, const std::string& sofaPath);

} // namespace earshot::audio
