#include "audio/stream.h"

#include "stopwatch.h"

namespace earshot::godot {
namespace {

// A PackedVector2Array with no Variant round it, which would cost an allocation more.
class Decoder {
public:
    // Writes the mean of left and right, and gives the count of frames that the playback had.
    size_t decode(GDExtensionObjectPtr playback, float pitch, Block& mono, double& seconds) const {
        std::array<void*, 2> array{};
        {
            const Stopwatch decoding(seconds);
            mixAudio_(playback, &array, double{pitch}, int64_t{blockFrames});
        }
        int64_t size = 0;
        size_(&array, nullptr, &size, 0);
        const size_t count = std::min(static_cast<size_t>(size), mono.size());
        const Vector2* frames = count > 0 ? items_.first(&array) : nullptr;
        for (size_t frame = 0; frame < count; ++frame) {
            mono[frame] = 0.5F * (frames[frame].x + frames[frame].y);
        }
        destroy_(&array);
        return count;
    }

private:
    static constexpr GDExtensionVariantType arrayType = packedKind<Vector2>.type;

    EngineMethod mixAudio_{"AudioStreamPlayback", "mix_audio", 3341291446};
    GDExtensionPtrBuiltInMethod size_ =
        api.builtinMethod(arrayType, Name("size").get(), 3173160232);
    PackedItems<Vector2> items_;
    GDExtensionPtrDestructor destroy_ = api.destructorOf(arrayType);
};

const Decoder& decoder() {
    static const Decoder shared;
    return shared;
}

} // namespace

Stream::Stream(Variant stream, Variant playback)
    : stream_(std::move(stream)), playback_(std::move(playback)),
      object_(playback_.object("AudioStreamPlayback")) {
    decoder(); // Making it takes locks, so that must not be left to the audio thread.
}

const Block& Stream::read(uint64_t blockNumber, float pitch, double& decodeSeconds) {
    if (std::exchange(blockNumber_, blockNumber) != blockNumber) {
        const size_t count =
            hasEnded() ? 0 : decoder().decode(object_, pitch, samples_, decodeSeconds);
        std::fill(samples_.begin() + static_cast<ptrdiff_t>(count), samples_.end(), 0.0F);
        ended_.store(count < blockFrames, std::memory_order_relaxed);
    }
    return samples_;
}

} // namespace earshot::godot
