// Highway includes this file once for each instruction set, so it stays out of unity builds.
#include "render/kernels.h"

#include <cassert>
#include <cmath>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h> // NOLINT(readability-duplicate-include)

HWY_BEFORE_NAMESPACE();
namespace earshot::detail::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, laneCount>;
using Floats = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t width = hn::MaxLanes(tag);

HWY_INLINE Floats all(float value) { return hn::Set(tag, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(tag, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, tag, to); }
HWY_INLINE Floats counting() {
    static constexpr Lanes indices{{0, 1, 2, 3, 4, 5, 6, 7}};
    return load(indices.data());
}

bool clean(const float* samples, std::size_t frames, float* out) {
    const std::size_t padded = paddedFrames(frames);
    if (frames != padded) {
        std::fill(std::copy_n(samples, frames, out), out + padded, 0.F);
        samples = out;
    }
    const Floats limit = all(1e6F);
    Floats bits = all(0);
    for (std::size_t t = 0; t < padded; t += width) {
        const Floats sample = load(samples + t);
        const Floats kept = hn::IfThenElseZero(hn::Abs(sample) < limit, sample);
        bits = hn::Or(bits, kept);
        store(kept, out + t);
    }
    return !hn::AllTrue(tag, bits == all(0));
}

float energy(const float* samples, std::size_t frames) {
    Floats sums[2] = {all(0), all(0)};
    std::size_t t = 0;
    for (; t + 2 * width <= frames; t += 2 * width) {
        for (std::size_t i = 0; i < 2; ++i) {
            const Floats sample = load(samples + t + i * width);
            sums[i] = hn::MulAdd(sample, sample, sums[i]);
        }
    }
    float total = hn::GetLane(hn::SumOfLanes(tag, sums[0] + sums[1]));
    for (; t < frames; ++t) {
        total += samples[t] * samples[t];
    }
    return total;
}

void applyRamp(const float* samples, std::size_t frames, Ramp ramp, Row& out) {
    const Floats first = hn::MulAdd(counting(), all(ramp.step), all(ramp.progress + ramp.step));
    const Floats stride = all(ramp.step * width);
    Floats offset = all(0);
    for (std::size_t t = 0; t < paddedFrames(frames); t += 2 * width) {
        for (std::size_t i = 0; i < 2; ++i) {
            store(load(samples + t + i * width) *
                      hn::Min(offset + (i == 0 ? first : first + stride), all(1)),
                  &out[t + i * width]);
        }
        offset += stride + stride;
    }
}

// Four rows by two vectors of a matrix product, in registers.
HWY_INLINE void mixTile(const float* const* signals, const MixGains* gains, std::size_t count,
                        std::size_t band, std::size_t t, Row* rows) {
    Floats sums[4][2];
    for (std::size_t i = 0; i < 4; ++i) {
        sums[i][0] = load(&rows[band + i][t]);
        sums[i][1] = load(&rows[band + i][t + width]);
    }
    for (std::size_t signal = 0; signal < count; ++signal) {
        const Floats early = load(signals[signal] + t);
        const Floats late = load(signals[signal] + t + width);
        for (std::size_t i = 0; i < 4; ++i) {
            const Floats gain = all(gains[signal].gains[band + i]);
            sums[i][0] = hn::MulAdd(early, gain, sums[i][0]);
            sums[i][1] = hn::MulAdd(late, gain, sums[i][1]);
        }
    }
    for (std::size_t i = 0; i < 4; ++i) {
        store(sums[i][0], &rows[band + i][t]);
        store(sums[i][1], &rows[band + i][t + width]);
    }
}

void mix(const float* const* signals, MixGains* gains, std::size_t count, std::size_t frames,
         Row* rows) {
    for (std::size_t start = 0; start < frames; start += gainStepFrames) {
        for (std::size_t t = start; t < start + gainStepFrames; t += 2 * width) {
            mixTile(signals, gains, count, 0, t, rows);
            mixTile(signals, gains, count, bandCount / 2, t, rows);
        }
        for (std::size_t signal = 0; signal < count; ++signal) {
            for (std::size_t band = 0; band < bandCount; band += width) {
                float* gain = &gains[signal].gains.values[band];
                store(load(gain) + load(&gains[signal].step.values[band]), gain);
            }
        }
    }
}

void addFading(const float* samples, float from, float to, std::size_t frames, Row& out) {
    const float step = (to - from) / static_cast<float>(frames);
    Floats gain = hn::MulAdd(counting(), all(step), all(from + step));
    for (std::size_t t = 0; t < frames; t += width) {
        store(hn::MulAdd(load(samples + t), gain, load(&out[t])), &out[t]);
        gain += all(step * width);
    }
}

// The Catmull-Rom curve through four samples, at `back` frames before the third.
template <class D, class V>
HWY_INLINE V curveAt(D d, V oldest, V older, V newer, V newest, V back) {
    const V half = hn::Set(d, 0.5F);
    const V rise = older - newer;
    const V start = hn::MulSub(older - newest, half, rise);
    const V end = hn::MulSub(oldest - newer, half, rise);
    const V bow = hn::NegMulAdd(back, start + end, start);
    return hn::MulAdd(back, hn::NegMulAdd(back, bow, bow + rise), newer);
}

// Frames `t` to `end`, whose delays are all between the same two frames.
HWY_INLINE void glideWithinFrame(const float* x, float back, float step, std::size_t t,
                                 std::size_t end, Row& out) {
    Floats backs = hn::MulAdd(counting(), all(step), all(back));
    // Two at once, since each is a long chain.
    for (; t + width < end; t += 2 * width) {
        const float* next = x + t + width;
        const Floats early =
            curveAt(tag, load(x + t), load(x + t + 1), load(x + t + 2), load(x + t + 3), backs);
        const Floats late = curveAt(tag, load(next), load(next + 1), load(next + 2), load(next + 3),
                                    backs + all(step * width));
        store(early, &out[t]);
        store(late, &out[t + width]);
        backs += all(2 * step * width);
    }
    if (t < end) {
        store(curveAt(tag, load(x + t), load(x + t + 1), load(x + t + 2), load(x + t + 3), backs),
              &out[t]);
    }
}

// A run of whole vectors for each frame that the delay passes. What a run writes past its own end,
// the next one overwrites.
void glideSlowly(const History::View& past, double first, double step, std::size_t frames,
                 Row& out) {
    const double framesPerRun = step != 0 ? 1 / std::abs(step) : chunkFrames;
    auto whole = static_cast<std::int64_t>(first);
    const double fraction = first - static_cast<double>(whole);
    double crossing = (step > 0 ? 1 - fraction : step < 0 ? fraction : 1) * framesPerRun;
    for (std::size_t t = 0; t<frames; crossing += framesPerRun, whole += step> 0 ? 1 : -1) {
        const auto end = static_cast<std::size_t>(
            static_cast<std::int64_t>(std::min(crossing + 1, static_cast<double>(frames))));
        const double back = first - static_cast<double>(whole) + step * static_cast<double>(t);
        glideWithinFrame(past.delayed(static_cast<std::size_t>(whole) + 2),
                         static_cast<float>(back), static_cast<float>(step), t, end, out);
        t = end;
    }
}

// A vector at a time, as long as its delays span under a frame; then each lane's four samples are
// among the same five.
template <class D>
HWY_INLINE void glideBy(D d, const History::View past, double from, double step, std::size_t frames,
                        Row& out) {
    constexpr std::size_t span = hn::MaxLanes(D());
    constexpr std::int64_t one = 1 << 24; // delays are in fixed point
    const double leastStep = std::min(step, step * span);
    const auto stride = static_cast<std::int64_t>(step * span * one);
    const auto drift = hn::MulAdd(hn::Iota(d, 1), hn::Set(d, static_cast<float>(step)),
                                  hn::Set(d, static_cast<float>(-leastStep)));
    const auto whole = hn::Set(d, 1.F);
    auto least = static_cast<std::int64_t>((from + leastStep) * one);
    for (std::size_t t = 0; t < frames; t += span, least += stride) {
        const float* x = past.delayed(static_cast<std::size_t>(least >> 24) + 3 - t);
        const auto back = hn::MulAdd(hn::Set(d, static_cast<float>(least & (one - 1))),
                                     hn::Set(d, 1.F / one), drift);
        const auto over = back >= whole;
        hn::Vec<D> near[4];
        for (std::size_t i = 0; i < 4; ++i) {
            near[i] = hn::IfThenElse(over, hn::LoadU(d, x + i), hn::LoadU(d, x + i + 1));
        }
        hn::StoreU(
            curveAt(d, near[0], near[1], near[2], near[3], back - hn::IfThenElseZero(over, whole)),
            d, &out[t]);
    }
}

void glide(const History& history, double from, double to, std::size_t frames, Row& out) {
    const double step = (to - from) / static_cast<double>(frames);
    // Shorter runs cost more to start than they save.
    constexpr double shortestRun = 3 * width;
    if (std::abs(step) * shortestRun < 1) {
        glideSlowly(history.view(), from + step, step, frames, out);
    } else if (std::abs(step) * width < 1) {
        glideBy(tag, history.view(), from, step, frames, out);
    } else {
        glideBy(hn::CappedTag<float, 1>(), history.view(), from, step, frames, out);
    }
    // The tile's end is read too, though not heard.
    std::fill(out.data() + frames, out.data() + paddedFrames(frames), 0.F);
}

void convolve(const History& history, const float* taps, std::size_t tapCount, std::size_t frames,
              Row& out) {
    for (std::size_t t = 0; t < frames; t += 4 * width) {
        Floats sums[4];
        for (std::size_t i = 0; i < 4; ++i) {
            sums[i] = load(&out[t + i * width]);
        }
        for (std::size_t tap = 0; tap < tapCount; ++tap) {
            const float* x = history.delayed(tap) + t;
            for (std::size_t i = 0; i < 4; ++i) {
                sums[i] = hn::MulAdd(load(x + i * width), all(taps[tap]), sums[i]);
            }
        }
        for (std::size_t i = 0; i < 4; ++i) {
            store(sums[i], &out[t + i * width]);
        }
    }
}

// Swaps rows for columns in a square of floats.
template <class D, class V, std::size_t Side>
HWY_INLINE void transpose([[maybe_unused]] D d, [[maybe_unused]] V (&v)[Side]) {
    if constexpr (Side > 1) {
#if HWY_TARGET != HWY_SCALAR
        for (std::size_t base = 0; base < Side; base += 4) {
            V* q = v + base;
            const V first = hn::InterleaveLower(d, q[0], q[2]);
            const V second = hn::InterleaveLower(d, q[1], q[3]);
            const V third = hn::InterleaveUpper(d, q[0], q[2]);
            const V fourth = hn::InterleaveUpper(d, q[1], q[3]);
            q[0] = hn::InterleaveLower(d, first, second);
            q[1] = hn::InterleaveUpper(d, first, second);
            q[2] = hn::InterleaveLower(d, third, fourth);
            q[3] = hn::InterleaveUpper(d, third, fourth);
        }
        for (std::size_t i = 0; i + 4 < Side; ++i) {
            const V lower = hn::ConcatLowerLower(d, v[i + 4], v[i]);
            v[i + 4] = hn::ConcatUpperUpper(d, v[i + 4], v[i]);
            v[i] = lower;
        }
#endif
    }
}

// A first-order lowpass by the bilinear transform.
template <class V> HWY_INLINE V lowpass(V x, V pole, V& state) {
    const V move = (x - state) * pole;
    const V low = move + state;
    state = low + move;
    return low;
}

// One vector's worth of pairs, from `lane` on.
template <class D, std::size_t Matches> class Joiner {
public:
    HWY_INLINE Joiner(const JoinFilters& filters, JoinPairs& pairs, std::size_t lane)
        : filters_(filters), pairs_(pairs), lane_(lane) {}

    HWY_INLINE void run(std::size_t frames) {
        V sum[chunkFrames];
        V difference[chunkFrames];
        for (std::size_t t = 0; t < frames; t += side) {
            read(t, sum + t, difference + t);
        }
        V state[5 + 2 * Matches];
        for (std::size_t i = 0; i < std::size(state); ++i) {
            state[i] = of(pairs_.state[i]);
        }
        // Each filter runs a few frames behind the one before it, so that none waits for another.
        constexpr std::size_t behind = 3;
        for (std::size_t step = 0; step < frames + behind * (1 + Matches); ++step) {
            if (step < frames) {
                const V smooth = lowpass(difference[step], of(filters_.pole), state[0]);
                difference[step] = smooth + smooth - difference[step];
                sum[step] = allpass(filters_.mild, sum[step], &state[1]);
            }
            if (const std::size_t t = step - behind; t < frames) {
                sum[t] += allpass(filters_.sharp, difference[t], &state[3]);
            }
            for (std::size_t match = 0; match != Matches; ++match) {
                if (const std::size_t t = step - behind * (2 + match); t < frames) {
                    sum[t] = allpass(filters_.matches[match], sum[t], &state[5 + 2 * match]);
                }
            }
        }
        for (std::size_t i = 0; i < std::size(state); ++i) {
            hn::StoreU(state[i], D(), &pairs_.state[i][lane_]);
        }
        for (std::size_t t = 0; t < frames; t += side) {
            write(t, sum + t);
        }
    }

private:
    using V = hn::Vec<D>;
    static constexpr std::size_t side = hn::MaxLanes(D());

    HWY_INLINE V of(const Lanes& lanes) const { return hn::LoadU(D(), &lanes[lane_]); }

    HWY_INLINE V allpass(const Allpass& filter, V x, V* state) const {
        const V twice = hn::MulAdd(x - state[1], of(filter.input), state[0] * of(filter.memory));
        state[0] = twice - state[0];
        state[1] = hn::MulAdd(twice, of(filter.tangent), state[1]);
        return hn::NegMulAdd(twice, of(filter.damping), x);
    }

    // Half the sum and half the difference of each pair, a frame to a vector.
    HWY_INLINE void read(std::size_t t, V* sums, V* differences) const {
        const V half = hn::Set(D(), 0.5F);
        V sum[side];
        V difference[side];
        for (std::size_t i = 0; i < side; ++i) {
            const V low = hn::LoadU(D(), &(*pairs_.low[lane_ + i])[t]) * half;
            const V high = hn::LoadU(D(), &(*pairs_.high[lane_ + i])[t]);
            sum[i] = hn::MulAdd(high, half, low);
            difference[i] = hn::NegMulAdd(high, half, low);
        }
        transpose(D(), sum);
        transpose(D(), difference);
        for (std::size_t i = 0; i < side; ++i) {
            sums[i] = sum[i];
            differences[i] = difference[i];
        }
    }

    HWY_INLINE void write(std::size_t t, const V* frames) const {
        V rows[side];
        for (std::size_t i = 0; i < side; ++i) {
            rows[i] = frames[i];
        }
        transpose(D(), rows);
        for (std::size_t i = 0; i < side; ++i) {
            hn::StoreU(rows[i], D(), &(*pairs_.low[lane_ + i])[t]);
        }
    }

    const JoinFilters& filters_;
    JoinPairs& pairs_;
    std::size_t lane_;
};

template <class D, std::size_t Matches>
HWY_NOINLINE void joinWith(const JoinFilters& filters, JoinPairs& pairs, std::size_t frames) {
    for (std::size_t lane = 0; lane < pairs.count; lane += hn::MaxLanes(D())) {
        Joiner<D, Matches>(filters, pairs, lane).run(frames);
    }
}

template <class D> void joinIn(const JoinFilters& filters, JoinPairs& pairs, std::size_t frames) {
    if (filters.matchCount == 0) {
        joinWith<D, 0>(filters, pairs, frames);
    } else if (filters.matchCount == 1) {
        joinWith<D, 1>(filters, pairs, frames);
    } else {
        joinWith<D, JoinFilters::mostMatches>(filters, pairs, frames);
    }
}

void join(const JoinFilters& filters, JoinPairs& pairs, std::size_t frames) {
    if (pairs.count > laneCount / 2) {
        joinIn<Tag>(filters, pairs, frames);
    } else {
        joinIn<hn::CappedTag<float, laneCount / 2>>(filters, pairs, frames);
    }
}

void absorb(const float* const* signals, const LineLoss& from, const LineLoss& to, Shelves& shelves,
            std::size_t frames, Row* rows) {
    const Floats share = all(1 / static_cast<float>(frames));
    const Floats lowPole = all(shelves.lowPole);
    const Floats highPole = all(shelves.highPole);
    for (std::size_t lane = 0; lane < laneCount; lane += width) {
        Floats gain = load(&from.gain[lane]);
        Floats low = load(&from.low[lane]);
        Floats high = load(&from.high[lane]);
        const Floats gainStep = (load(&to.gain[lane]) - gain) * share;
        const Floats lowStep = (load(&to.low[lane]) - low) * share;
        const Floats highStep = (load(&to.high[lane]) - high) * share;
        Floats lowState = load(&shelves.lowState[lane]);
        Floats highState = load(&shelves.highState[lane]);
        for (std::size_t t = 0; t < frames; t += width) {
            Floats x[width];
            for (std::size_t i = 0; i < width; ++i) {
                x[i] = load(signals[lane + i] + t);
            }
            transpose(tag, x);
            for (std::size_t i = 0; i < std::min(width, frames - t); ++i) {
                gain += gainStep;
                low += lowStep;
                high += highStep;
                const Floats y = hn::MulAdd(lowpass(x[i], lowPole, lowState), low, x[i] * gain);
                x[i] = hn::MulAdd(lowpass(y, highPole, highState) - y, high, y);
            }
            transpose(tag, x);
            for (std::size_t i = 0; i < width; ++i) {
                store(x[i], &rows[lane + i][t]);
            }
        }
        store(lowState, &shelves.lowState[lane]);
        store(highState, &shelves.highState[lane]);
    }
}

template <std::size_t Count> HWY_INLINE void hadamard(Floats* x) {
    if constexpr (Count > 1) {
        hadamard<Count / 2>(x);
        hadamard<Count / 2>(x + Count / 2);
        for (std::size_t i = 0; i < Count / 2; ++i) {
            const Floats other = x[i + Count / 2];
            x[i + Count / 2] = x[i] - other;
            x[i] += other;
        }
    }
}

template <bool Moves, bool Adds, bool Whole>
void scatterWith(const Scattering& scattering, std::size_t frames) {
    const LineGains& from = *scattering.from;
    const LineGains& to = *scattering.to;
    const float perFrame = 1 / static_cast<float>(frames);
    Floats share = (counting() + all(1)) * all(perFrame);
    for (std::size_t t = 0; t < frames; t += width) {
        // The first four outputs need only the sums of every fourth signal.
        constexpr std::size_t size = Whole ? reverbLineCount : 4;
        Floats x[size];
        for (std::size_t i = 0; i < reverbLineCount; ++i) {
            const Floats gain =
                Moves ? hn::MulAdd(share, all(to[i] - from[i]), all(from[i])) : all(to[i]);
            const Floats signal = load(scattering.signals[i] + t);
            x[i % size] = i < size ? signal * gain : hn::MulAdd(signal, gain, x[i % size]);
            if constexpr (Adds) {
                x[i] = hn::MulAdd(load((*scattering.added)[i] + t), all(lineMixing[i]), x[i]);
            }
        }
        hadamard<size>(x);
        for (std::size_t i = 0; i < size; ++i) {
            if (i < scattering.outputCount) {
                store(x[i], scattering.outputs[i] + t);
            }
        }
        share += all(perFrame * width);
    }
}

void scatter(const Scattering& scattering, std::size_t frames) {
    const bool moves = *scattering.from != *scattering.to;
    if (scattering.added != nullptr) {
        assert(!moves);
        scatterWith<false, true, true>(scattering, frames);
    } else if (scattering.outputCount > 4) {
        (moves ? scatterWith<true, false, true> : scatterWith<false, false, true>)(scattering,
                                                                                   frames);
    } else {
        (moves ? scatterWith<true, false, false> : scatterWith<false, false, false>)(scattering,
                                                                                     frames);
    }
}

Kernels kernels() {
    return {clean, energy, applyRamp, mix, addFading, glide, convolve, join, absorb, scatter};
}

} // namespace
} // namespace earshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earshot::detail {

HWY_EXPORT(kernels);

Kernels fastestKernels() { return HWY_DYNAMIC_DISPATCH(kernels)(); }

} // namespace earshot::detail
#endif
