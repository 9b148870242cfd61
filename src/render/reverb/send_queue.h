// Holds the reverb sends of separate voices, which the host renders one at a time, until the
// renderer's own block mixes them.
#pragma once

#include "render/bands/band_rows.h"

namespace earshot::detail {

class SendQueue {
public:
    // The queue holds the channels from firstDecayChannel up to `endChannel`.
    SendQueue(std::uint32_t endChannel, std::size_t longestLead)
        : longestLead_(longestLead), filled_(endChannel - firstDecayChannel),
          samples_(filled_.size() * bandCount * longestLead) {}

    // Moves the chunk's sends from the rows into the queue, starting `lead` frames in.
    void put(BandRows& rows, std::size_t lead) {
        const std::size_t frames = rows.frames();
        assert(lead + frames <= longestLead_);
        for (std::uint32_t index = 0; index < filled_.size(); ++index) {
            const std::uint32_t channel = firstDecayChannel + index;
            if (rows.fed(channel)) {
                for (std::size_t band = 0; band < bandCount; ++band) {
                    addTo(lineOf(index, band) + lead, rows.rowsOf(channel)[band].data(), frames);
                }
                filled_[index] = std::max(filled_[index], lead + frames);
                rows.clear(channel);
            }
        }
    }

    void discard(BandRows& rows) const {
        for (std::uint32_t index = 0; index < filled_.size(); ++index) {
            if (rows.fed(firstDecayChannel + index)) {
                rows.clear(firstDecayChannel + index);
            }
        }
    }

    // Adds a chunk to the rows, starting `lead` frames into the queue.
    void get(BandRows& rows, std::size_t lead) {
        for (std::uint32_t index = 0; index < filled_.size(); ++index) {
            if (filled_[index] > lead) {
                const std::uint32_t channel = firstDecayChannel + index;
                for (std::size_t band = 0; band < bandCount; ++band) {
                    addTo(rows.rowsOf(channel)[band].data(), lineOf(index, band) + lead,
                          std::min(rows.frames(), filled_[index] - lead));
                }
                rows.markFed(channel);
            }
        }
    }

    // Drops the first frames.
    void advance(std::size_t frames) {
        for (std::uint32_t index = 0; index < filled_.size(); ++index) {
            const std::size_t dropped = std::min(frames, filled_[index]);
            for (std::size_t band = 0; dropped > 0 && band < bandCount; ++band) {
                float* line = lineOf(index, band);
                std::fill_n(std::copy(line + dropped, line + filled_[index], line), dropped, 0.F);
            }
            filled_[index] -= dropped;
        }
    }

private:
    static void addTo(float* sum, const float* samples, std::size_t frames) {
        for (std::size_t t = 0; t < frames; ++t) {
            sum[t] += samples[t];
        }
    }
    float* lineOf(std::size_t index, std::size_t band) {
        return &samples_[(index * bandCount + band) * longestLead_];
    }

    std::size_t longestLead_;
    Vector<std::size_t> filled_; // frames, for each channel
    Vector<float> samples_;
};

} // namespace earshot::detail
