#include "world/buses.h"

#include "audio/playback.h"
#include "engine/native_class.h"

namespace earshot::godot {
namespace {

// Seconds for which a replaced output is still rendered, so that its sounds can fade. The script
// that plays it keeps it for longer than this.
constexpr double replacedSeconds = 0.5;

} // namespace

void Buses::open(size_t index, const Variant& playback, const Variant& options) {
    RendererDef def;
    options.read("sample_rate", def.sample_rate);
    options.read("output", def.output);
    options.read("max_voices", def.max_voices);
    const auto made = std::make_shared<Output>(def);
    if (made->channels == 0) {
        printError(std::string("its sounds will be silent: ") + earshot_last_error());
    } else {
        made->renderer.setGains(1, reverbGain_);
    }
    NativeClass<Playback>::of(playback).attach(mixer_, made);
    if (index == current_.size()) {
        current_.push_back(made);
        return;
    }
    current_.at(index)->renderer.cutReverb();
    replaced_.push_back({std::exchange(current_[index], made), replacedSeconds});
}

void Buses::setReverbGain(float gain) {
    reverbGain_ = gain;
    forEachRenderer([&](Renderer& renderer) { renderer.setGains(1, gain); });
}

void Buses::beginPlan(double seconds) {
    std::erase_if(replaced_, [](const Replaced& old) { return old.secondsLeft <= 0; });
    std::vector<Plan::Bus>& buses = mixer_->draft().buses;
    buses.resize(current_.size() + replaced_.size());
    auto bus = buses.begin();
    for (const auto& each : current_) {
        (bus++)->output = each;
    }
    for (Replaced& old : replaced_) {
        old.secondsLeft -= seconds;
        (bus++)->output = old.output;
    }
    for (Plan::Bus& each : buses) {
        each.entries.clear();
    }
}

void Buses::add(const Output& output, Plan::Entry entry) {
    for (Plan::Bus& bus : mixer_->draft().buses) {
        if (bus.output.get() == &output) {
            bus.entries.push_back(std::move(entry));
            return;
        }
    }
    // Its output has been retired, so the audio thread will never say that it is done.
    entry.feed->drained = true;
}

} // namespace earshot::godot
