#include "audio/playhead.h"

namespace earshot::audio {
namespace {

constexpr size_t stopFadeFrames = sampleRate / 100;

} // namespace

Playhead::Playhead(std::shared_ptr<const Samples> sound, bool loops)
    : sound_(std::move(sound)), loops_(loops) {}

void Playhead::setPlaying(bool playing) {
    if (playing_ && !playing) {
        fadingPlace_ = place_;
        fadingFor_ = stopFadeFrames;
        place_ = 0;
    }
    playing_ = playing;
}

float Playhead::sampleAt(size_t& place) const {
    if (place == sound_->size()) {
        if (!loops_) {
            return 0;
        }
        place = 0;
    }
    return (*sound_)[place++];
}

const float* Playhead::next(size_t frames) {
    const size_t left = sound_->size() - place_;
    if (fadingFor_ == 0 && (!playing_ || (left == 0 && !loops_))) {
        return nullptr;
    }
    if (fadingFor_ == 0 && left >= frames) {
        place_ += frames;
        return &(*sound_)[place_ - frames];
    }
    block_.resize(frames);
    for (float& sample : block_) {
        sample = playing_ ? sampleAt(place_) : 0;
        if (fadingFor_ > 0) {
            const float rest = static_cast<float>(fadingFor_--) / stopFadeFrames;
            sample += sampleAt(fadingPlace_) * rest * rest * (3 - 2 * rest);
        }
    }
    return block_.data();
}

} // namespace earshot::audio
