// One call of a player's play(), on the game thread.
#pragma once

#include "world/buses.h"

namespace earshot::godot {

// A stream with the voice that renders it.
struct Sound {
    std::shared_ptr<Stream> stream;
    // These two are null until the sound starts, which is in the update after play(). A voice is
    // silent until it has a result, so starting sooner would lose the attack.
    std::shared_ptr<Feed> feed;
    std::shared_ptr<Output> output;
    EarshotVoice voice{}; // none while the renderer is full
    float pitch = 1;

    // Gives it a feed into `to`, with no voice yet. Only a sound that had none starts with no fade.
    void connect(std::shared_ptr<Output> to) {
        feed = std::make_shared<Feed>(stream, feed ? 0.0F : 1.0F);
        output = std::move(to);
        voice = {};
    }
    bool isDrained() const { return feed && feed->drained; }
    // Lets its echoes, and what is still on its way, ring out.
    void finish() const {
        if (voice.id != 0) {
            output->renderer.finish(voice);
        }
    }
    void addTo(Buses& buses, FeedState state) const {
        buses.add(*output, {feed, voice, pitch, state});
    }
};

} // namespace earshot::godot
