// The game thread's side of the outputs: one for each of Godot's buses that a player has used.
#pragma once

#include "audio/mixer.h"

namespace earshot::godot {

class Buses {
public:
    // Gives bus `index` a new output, which the EarshotNativePlayback plays. An output that it had
    // fades out. `index` is at most the count of buses so far.
    void open(size_t index, const Variant& playback, const Variant& options);
    // For when the game quits. The audio server must be locked.
    void releaseStreams() { mixer_->clear(); }
    void setReverbGain(float gain);

    const std::shared_ptr<Output>& output(size_t index) const { return current_.at(index); }
    const Mixer& mixer() const { return *mixer_; }

    // Calls `action` with each renderer that is in use.
    template <class Action> void forEachRenderer(Action action) {
        for (const auto& each : current_) {
            if (each->channels > 0) {
                action(each->renderer);
            }
        }
    }

    // A frame's plan is begun, given its entries, and published.
    void beginPlan(double seconds);
    void add(const Output& output, Plan::Entry entry);
    void publishPlan() { mixer_->publish(); }

private:
    struct Replaced {
        std::shared_ptr<Output> output;
        double secondsLeft;
    };

    std::shared_ptr<Mixer> mixer_ = std::make_shared<Mixer>();
    std::vector<std::shared_ptr<Output>> current_;
    std::vector<Replaced> replaced_;
    float reverbGain_ = 1;
};

} // namespace earshot::godot
