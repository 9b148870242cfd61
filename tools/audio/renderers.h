#pragma once

#include <earshot/render.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace earshot::audio {

// A kind of output, as the tools name it.
struct OutputKind {
    std::string_view name;
    int32_t output; // EARSHOT_OUTPUT_*
    int channels;
    uint32_t speakerMask; // WAV's channel mask; 0 for ambisonics, which has no loudspeakers
};
std::span<const OutputKind> outputKinds();

using RendererHandle = std::unique_ptr<EarshotRenderer, decltype(&earshot_renderer_destroy)>;

// In place of a SOFA file's path, this asks for the model head.
inline constexpr std::string_view modelHead = "model";

// A renderer at the tools' sample rate. Binaural output takes the SOFA file at `sofaPath`, or
// if that is empty libmysofa's own, or if that is not installed the model head. Throws
// scene::Error.
RendererHandle makeRenderer(int32_t output, size_t voices, const std::string& sofaPath);

} // namespace earshot::audio
