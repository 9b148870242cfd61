#pragma once

#include "audio/renderers.h"
#include "scene/output_file.h"

#include <cstdint>
#include <memory>

namespace earshot::audio {

// Writes 32-bit float WAV, 24-bit FLAC or Ogg Vorbis, by the path's extension. The file appears
// whole on commit, or not at all. Every failure throws scene::Error.
class SoundWriter {
public:
    SoundWriter(const std::string& path, const OutputKind& kind, int64_t frames);
    ~SoundWriter();
    SoundWriter(const SoundWriter&) = delete;
    SoundWriter& operator=(const SoundWriter&) = delete;

    void write(const float* interleaved, size_t frames);
    void commit();

    // Whether the format cuts off samples beyond 1.
    bool clips() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace earshot::audio
