// The audio thread's side: it reads every stream, and runs one renderer for each bus.
//
// Once a frame the game thread publishes a Plan of what is playing, through a triple buffer, so
// neither thread ever waits for the other. Only the game thread frees anything.
#pragma once

#include <memory>
#include <vector>

#include <earshot/render.hpp>

#include "audio/stream.h"

namespace earshot::godot {

// A renderer, and the block that it last made.
struct Output {
    explicit Output(const EarshotRendererDef& def)
        : renderer(def), channels(renderer.channelCount()),
          samples(size_t{blockFrames} * channels) {}

    Renderer renderer;
    const uint32_t channels; // 0 if the renderer could not be made

    // The rest is the audio thread's.
    std::vector<float> samples; // interleaved
    uint32_t framesTaken = blockFrames;
};

// A feed takes one block to fade from one state to another.
enum class FeedState : uint8_t {
    Audible,
    Muted,  // the stream runs on unheard
    Paused, // the stream keeps its place
    Closing
};

// A stream on its way to one voice.
struct Feed {
    Feed(std::shared_ptr<Stream> from, float firstGain)
        : stream(std::move(from)), gain(firstGain) {}

    const std::shared_ptr<Stream> stream;
    // Paused or Closing here overrules the plan, so that a game which stops a sound and then spends
    // a second loading does not hear it for that second.
    std::atomic<FeedState> interruption = FeedState::Audible;
    // Set by the audio thread once the renderer has had the last samples.
    std::atomic<bool> drained = false;

    // The rest is the audio thread's.
    float gain; // 0 or 1 between blocks
    bool isClosed = false;
    Block faded{};
};

struct Plan {
    struct Entry {
        std::shared_ptr<Feed> feed;
        EarshotVoice voice;
        float pitch;
        FeedState state;
    };
    struct Bus {
        std::shared_ptr<Output> output;
        std::vector<Entry> entries;
        std::vector<EarshotVoiceInput> inputs; // as many as entries, for the audio thread to fill
    };
    std::vector<Bus> buses;
};

class Mixer {
public:
    // The seconds that the audio thread has spent since the mixer was made.
    struct Times {
        std::atomic<double> total = 0, decoding = 0, library = 0;
    };

    // For the game thread: rewrite the draft, which holds some earlier plan, and then publish it.
    Plan& draft() { return plans_[draft_]; }
    void publish();
    // Lets go of every stream. The audio server must be locked.
    void clear() { plans_ = {}; }
    const Times& times() const { return times_; }

    // For the audio thread. Godot asks each bus for its frames in turn, and the first to run out
    // renders them all. Gives the interleaved frames, or none for an output that is in no plan.
    std::span<const float> take(Output& output, uint32_t frames);

private:
    void render(Plan& plan);
    const float* samplesOf(const Plan::Entry& entry, double& decodeSeconds) const;

    static constexpr uint32_t unread = 4; // a flag beside the index in `published_`

    std::array<Plan, 3> plans_;
    uint32_t draft_ = 0;
    std::atomic<uint32_t> published_ = 1;
    uint32_t playing_ = 2;
    uint64_t blockNumber_ = 0;
    Times times_;
};

} // namespace earshot::godot
