// Mono sounds at the tools' one sample rate. Every failure throws scene::Error.
#pragma once

#include "scene/error.h"

#include <optional>
#include <vector>

namespace earshot::audio {

inline constexpr int sampleRate = 48000;
using Samples = std::vector<float>;

// The built-in sound with this name, if there is one. Each loops seamlessly.
std::optional<Samples> builtInSound(const std::string& name);

// Reads any file that `openSound` takes, and averages its channels. It stops about a second after
// `seconds`. With `loops`, the sound is resampled as a loop, so that there is no click at its seam.
Samples readSound(const std::string& path, bool loops, double seconds, const scene::Warn& warn);

} // namespace earshot::audio
