// A sound file's frames as they are stored. Every failure throws scene::Error.
#pragma once

#include <memory>
#include <span>
#include <string>

namespace earshot::audio {

class SoundDecoder {
public:
    virtual ~SoundDecoder() = default;

    // Fills the buffer with interleaved frames, and returns how many: 0 at the end.
    virtual size_t read(std::span<float> samples) = 0;
    // Whether the file seems to be truncated. `frames` is how many were read from it in all.
    virtual bool isCutShort(size_t frames) const = 0;

    int rate = 0, channels = 0;
    size_t expectedFrames = 0; // known before any decoding, or else 0
    bool skippedDamage = false;
};

// Any format that libsndfile knows.
std::unique_ptr<SoundDecoder> openSound(const std::string& path);

} // namespace earshot::audio
