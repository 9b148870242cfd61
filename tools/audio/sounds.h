// Mono sounds at the tools' one sample rate. Every failure throws scene::Error.
#pragma once

#include "scene/error.h"

#include <optional>
#include <vector>

namespace earshot::audio {

inline constexpr int sampleRate = 48000;
using Samples = std::vector<float>;

// One of scene::format::builtInSounds, each of which loops with no seam; or nothing.
std::optional<Samples> builtInSound(const std::string& name);

// Any file that `openSound` takes, with its channels averaged. Little past `seconds` is read. A
// sound that loops is resampled as a loop, so that its seam stays clean.
Samples readSound(const std::string& path, bool loops, double seconds, const scene::Warn& warn);

} // namespace earshot::audio
