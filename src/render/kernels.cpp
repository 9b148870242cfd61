// Highway includes this file once for each instruction set, so it stays out of unity builds.
#include "render/kernels.h"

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

bool clean(const float* samples, std::size_t frames, Row& out) {
    const std::size_t padded = paddedFrames(frames);
    if (frames != padded) {
        std::fill(std::copy_n(samples, frames, out.data()), out.data() + padded, 0.F);
        samples = out.data();
    }
    const Floats limit = all(1e6F);
    Floats bits = all(0);
    for (std::size_t t = 0; t < padded; t += width) {
        const Floats sample = load(samples + t);
        const Floats kept = hn::IfThenElseZero(hn::Abs(sample) < limit, sample);
        bits = hn::Or(bits, kept);
        store(kept, &out[t]);
    }
    return !hn::AllTrue(tag, bits == all(0));
}

void split(const float* samples, std::size_t frames, Ramp ramp, Row* pair) {
    const Floats first = hn::MulAdd(counting(), all(ramp.step), all(ramp.progress + ramp.step));
    const Floats stride = all(ramp.step * width);
    Floats offset = all(0);
    for (std::size_t t = 0; t < paddedFrames(frames); t += 2 * width) {
        for (std::size_t i = 0; i < 2; ++i) {
            const Floats sample = load(samples + t + i * width);
            store(sample, &pair[0][t + i * width]);
            store(sample * hn::Min(offset + (i == 0 ? first : first + stride), all(1)),
                  &pair[1][t + i * width]);
        }
        offset += stride + stride;
    }
}

// A matrix product, with four rows by two vectors of it in registers.
void mix(const Row* const* signals, const EarGains* gains, std::size_t count, std::size_t frames,
         Row* rows, std::size_t rowCount) {
    for (std::size_t row = 0; row < rowCount; row += 4) {
        for (std::size_t t = 0; t < frames; t += 2 * width) {
            Floats sums[4][2];
            for (std::size_t i = 0; i < 4; ++i) {
                sums[i][0] = load(&rows[row + i][t]);
                sums[i][1] = load(&rows[row + i][t + width]);
            }
            for (std::size_t signal = 0; signal < count; ++signal) {
                const Floats early = load(signals[signal]->data() + t);
                const Floats late = load(signals[signal]->data() + t + width);
                for (std::size_t i = 0; i < 4; ++i) {
                    const Floats gain = all(gains[signal][row + i]);
                    sums[i][0] = hn::MulAdd(early, gain, sums[i][0]);
                    sums[i][1] = hn::MulAdd(late, gain, sums[i][1]);
                }
            }
            for (std::size_t i = 0; i < 4; ++i) {
                store(sums[i][0], &rows[row + i][t]);
                store(sums[i][1], &rows[row + i][t + width]);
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

// A vector at a time, as long as its delays span under a frame; then each lane's four samples are
// among the same five.
template <class D>
HWY_INLINE void glideBy(D d, const History& history, double from, double step, std::size_t frames,
                        Row& out) {
    constexpr std::size_t span = hn::MaxLanes(D());
    constexpr std::int64_t one = 1 << 24; // delays are in fixed point
    const double leastStep = std::min(step, step * span);
    const auto stride = static_cast<std::int64_t>(step * span * one);
    // Below this fraction of a frame, all lanes have the same four samples, and none need choose.
    const std::int64_t leastToCross = one - std::abs(stride);
    const auto drift = hn::MulAdd(hn::Iota(d, 1), hn::Set(d, static_cast<float>(step)),
                                  hn::Set(d, static_cast<float>(-leastStep)));
    const auto whole = hn::Set(d, 1.F);
    const History::View past = history.view();
    auto least = static_cast<std::int64_t>((from + leastStep) * one);
    for (std::size_t t = 0; t < frames; t += span, least += stride) {
        const float* x = past.delayed(static_cast<std::size_t>(least >> 24) + 3 - t);
        const auto back = hn::MulAdd(hn::Set(d, static_cast<float>(least & (one - 1))),
                                     hn::Set(d, 1.F / one), drift);
        if ((least & (one - 1)) < leastToCross) {
            hn::StoreU(curveAt(d, hn::LoadU(d, x + 1), hn::LoadU(d, x + 2), hn::LoadU(d, x + 3),
                               hn::LoadU(d, x + 4), back),
                       d, &out[t]);
            continue;
        }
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

// The usual case: the delay stays between the same two frames for the whole chunk.
void glideWithinFrame(const float* x, float from, float step, std::size_t frames, Row& out) {
    Floats back = hn::MulAdd(counting(), all(step), all(from + step));
    for (std::size_t t = 0; t < frames; t += width) {
        store(curveAt(tag, load(x + t), load(x + t + 1), load(x + t + 2), load(x + t + 3), back),
              &out[t]);
        back += all(step * width);
    }
}

void glide(const History& history, double from, double to, std::size_t frames, Row& out) {
    const double step = (to - from) / static_cast<double>(frames);
    // The tile's end is read too, though not heard.
    std::fill(out.data() + frames, out.data() + paddedFrames(frames), 0.F);
    if (const double whole = std::floor(from); whole == std::floor(to)) {
        glideWithinFrame(history.delayed(static_cast<std::size_t>(whole) + 2),
                         static_cast<float>(from - whole), static_cast<float>(step), frames, out);
    } else if (std::abs(step) * width < 1) {
        glideBy(tag, history, from, step, frames, out);
    } else {
        glideBy(hn::CappedTag<float, 1>(), history, from, step, frames, out);
    }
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

// Swaps rows for columns in a square of width by width floats.
HWY_INLINE void transpose(Floats (&v)[width]) {
#if HWY_TARGET != HWY_SCALAR
    for (std::size_t base = 0; base < width; base += 4) {
        Floats* q = v + base;
        const Floats a = hn::InterleaveLower(tag, q[0], q[2]);
        const Floats b = hn::InterleaveLower(tag, q[1], q[3]);
        const Floats c = hn::InterleaveUpper(tag, q[0], q[2]);
        const Floats d = hn::InterleaveUpper(tag, q[1], q[3]);
        q[0] = hn::InterleaveLower(tag, a, b);
        q[1] = hn::InterleaveUpper(tag, a, b);
        q[2] = hn::InterleaveLower(tag, c, d);
        q[3] = hn::InterleaveUpper(tag, c, d);
    }
    for (std::size_t i = 0; i + 4 < width; ++i) {
        const Floats lower = hn::ConcatLowerLower(tag, v[i + 4], v[i]);
        v[i + 4] = hn::ConcatUpperUpper(tag, v[i + 4], v[i]);
        v[i] = lower;
    }
#else
    static_cast<void>(v);
#endif
}

// A first-order lowpass by the bilinear transform.
HWY_INLINE Floats lowpass(Floats x, Floats pole, Floats& state) {
    const Floats move = (x - state) * pole;
    const Floats low = move + state;
    state = low + move;
    return low;
}

// One frame of the crossover. Each filter takes the next of the states.
struct CrossoverFrame {
    const Splits& splits;
    float* state;

    HWY_INLINE Floats allpass(const Allpass& filter, Floats x) {
        const Floats first = load(state);
        const Floats second = load(state + laneCount);
        const Floats input = all(filter.input);
        const Floats twice =
            hn::MulAdd(x, input, hn::NegMulAdd(second, input, first * all(filter.memory)));
        store(twice - first, state);
        store(hn::MulAdd(twice, all(filter.tangent), second), state + laneCount);
        state += 2 * laneCount;
        return hn::NegMulAdd(twice, all(filter.damping), x);
    }

    // Twice the lowpassed `low` and the highpassed `high`.
    HWY_INLINE Floats join(std::size_t at, Floats low, Floats high) {
        const Floats difference = low - high;
        Floats memory = load(state);
        const Floats smooth = lowpass(difference, all(splits[at].pole), memory);
        store(memory, state);
        state += laneCount;
        const Floats sharp = allpass(splits[at].sharp, smooth + smooth - difference);
        return allpass(splits[at].mild, low + high) + sharp;
    }

    // Gives a signal the phase that a join gives the others.
    HWY_INLINE Floats match(std::size_t at, Floats x) { return allpass(splits[at].mild, x); }
};

// The tree is run a level at a time over several frames, which keeps the pipelines full.
void joinBands(const std::array<Row*, laneCount>& channels, const Splits& splits,
               CrossoverState& state, std::size_t frames) {
    for (std::size_t lane = 0; lane < laneCount; lane += width) {
        for (std::size_t t = 0; t < frames; t += width) {
            Floats x[bandCount][width];
            for (std::size_t band = 0; band < bandCount; ++band) {
                for (std::size_t i = 0; i < width; ++i) {
                    x[band][i] = load(&channels[lane + i][band][t]);
                }
                transpose(x[band]);
            }
            const std::size_t count = std::min(width, frames - t);
            CrossoverFrame f{splits, nullptr};
            float* level = &state[0][lane];
            for (std::size_t i = 0; i < count; ++i) {
                f.state = level;
                for (std::size_t band = 0; band < bandCount; band += 2) {
                    x[band][i] = f.match(band ^ 2U, f.join(band, x[band][i], x[band + 1][i]));
                }
            }
            level = f.state;
            for (std::size_t i = 0; i < count; ++i) {
                f.state = level;
                x[0][i] = f.match(4, f.join(1, x[0][i], x[2][i]));
                x[4][i] = f.match(0, f.join(5, x[4][i], x[6][i]));
            }
            level = f.state;
            for (std::size_t i = 0; i < count; ++i) {
                f.state = level;
                const Floats low = f.match(6, f.match(5, x[0][i]));
                const Floats high = f.match(2, f.match(1, x[4][i]));
                x[0][i] = f.join(3, low, high) * all(0.125F);
            }
            transpose(x[0]);
            for (std::size_t i = 0; i < width; ++i) {
                store(x[0][i], &channels[lane + i][0][t]);
            }
        }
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
            transpose(x);
            for (std::size_t i = 0; i < std::min(width, frames - t); ++i) {
                gain += gainStep;
                low += lowStep;
                high += highStep;
                const Floats y = hn::MulAdd(lowpass(x[i], lowPole, lowState), low, x[i] * gain);
                x[i] = hn::MulAdd(lowpass(y, highPole, highState) - y, high, y);
            }
            transpose(x);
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

void scatter(const LineSignals& signals, const LineSignals* added, std::size_t frames, Row* rows) {
    // A bent function's signs: what all lines have in common is spread evenly, not sent to one.
    constexpr unsigned negated = 0x7888;
    for (std::size_t t = 0; t < frames; t += width) {
        Floats x[reverbLineCount];
        for (std::size_t i = 0; i < reverbLineCount; ++i) {
            const Floats own = load(signals[i] + t);
            x[i] = (added != nullptr ? own + load((*added)[i] + t) : own) *
                   all((negated >> i & 1U) != 0 ? -0.25F : 0.25F);
        }
        hadamard<reverbLineCount>(x);
        for (std::size_t i = 0; i < reverbLineCount; ++i) {
            store(x[i], &rows[i][t]);
        }
    }
}

Kernels kernels() {
    return {clean, split, mix, addFading, glide, convolve, joinBands, absorb, scatter};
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
