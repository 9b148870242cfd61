#include "audio/mixer.h"

#include <cassert>

#include "stopwatch.h"

namespace earshot::godot {

void Mixer::publish() {
    for (Plan::Bus& bus : draft().buses) {
        bus.inputs.resize(bus.entries.size());
    }
    draft_ = published_.exchange(draft_ | unread) & ~unread;
}

std::span<const float> Mixer::take(Output& output, uint32_t frames) {
    if (output.framesTaken == blockFrames) {
        if ((published_.load() & unread) != 0) {
            playing_ = published_.exchange(playing_) & ~unread;
        }
        Plan& plan = plans_[playing_];
        if (std::none_of(plan.buses.begin(), plan.buses.end(),
                         [&](const Plan::Bus& bus) { return bus.output.get() == &output; })) {
            return {};
        }
        render(plan);
    }
    assert(output.framesTaken < blockFrames);
    const uint32_t count = std::min(frames, blockFrames - output.framesTaken);
    const uint32_t first = std::exchange(output.framesTaken, output.framesTaken + count);
    return std::span(output.samples)
        .subspan(size_t{first} * output.channels, size_t{count} * output.channels);
}

void Mixer::render(Plan& plan) {
    double total = times_.total, decoding = times_.decoding, library = times_.library;
    ++blockNumber_;
    for (auto& [output, entries, inputs] : plan.buses) {
        const Stopwatch all(total);
        assert(inputs.size() == entries.size());
        for (size_t index = 0; index < entries.size(); ++index) {
            inputs[index] = {entries[index].voice, samplesOf(entries[index], decoding)};
        }
        if (output->channels > 0) {
            const Stopwatch rendering(library);
            output->renderer.process(inputs.data(), static_cast<uint32_t>(inputs.size()),
                                     output->samples.data(), blockFrames);
        }
        output->framesTaken = 0;
        for (const Plan::Entry& entry : entries) {
            if (entry.feed->isClosed || entry.feed->stream->hasEnded()) {
                entry.feed->drained = true;
            }
        }
    }
    times_.total = total;
    times_.decoding = decoding;
    times_.library = library;
}

const float* Mixer::samplesOf(const Plan::Entry& entry, double& decodeSeconds) const {
    Feed& feed = *entry.feed;
    const FeedState interruption = feed.interruption;
    const FeedState state = interruption == FeedState::Audible ? entry.state : interruption;
    feed.isClosed = state == FeedState::Closing;
    const float to = state == FeedState::Audible ? 1 : 0;
    const float from = std::exchange(feed.gain, to);
    if (from == 0 && (state == FeedState::Paused || state == FeedState::Closing)) {
        return nullptr;
    }
    const Block& samples = feed.stream->read(blockNumber_, entry.pitch, decodeSeconds);
    if (from == to) {
        return to == 0 ? nullptr : samples.data();
    }
    const float step = (to - from) / blockFrames;
    for (uint32_t frame = 0; frame < blockFrames; ++frame) {
        feed.faded[frame] = samples[frame] * (from + step * static_cast<float>(frame));
    }
    return feed.faded.data();
}

} // namespace earshot::godot
