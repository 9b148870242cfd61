// Mixing and delays.
// Highway includes this file once for each instruction set, so it stays out of unity builds.
#include "render/kernels.h"

#include <cmath>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/kernels.cpp"
#include <hwy/foreach_target.h>

#include "render/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace earshot::detail::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)
namespace {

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

// Computes a tile of the matrix product, four rows by two vectors, in registers.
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

// Interpolates frames `t` to `end`, whose delays all lie between the same two whole frames.
HWY_INLINE void glideWithinFrame(const float* x, float back, float step, std::size_t t,
                                 std::size_t end, Row& out) {
    Floats backs = hn::MulAdd(counting(), all(step), all(back));
    // Do two vectors at once, because each is a long chain of dependent instructions.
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

// For a slowly changing delay: does one run of whole vectors for each whole frame that the delay
// passes. What a run writes past its own end, the next run overwrites.
void glideSlowly(const History::View& past, double first, double step, std::size_t frames,
                 Row& out) {
    const double framesPerRun = step != 0 ? 1 / std::abs(step) : chunkFrames;
    auto whole = static_cast<std::int64_t>(first);
    const double fraction = first - static_cast<double>(whole);
    double crossing = (step > 0 ? 1 - fraction : step < 0 ? fraction : 1) * framesPerRun;
    const int onward = step > 0 ? 1 : -1;
    for (std::size_t t = 0; t < frames; crossing += framesPerRun, whole += onward) {
        const auto end = static_cast<std::size_t>(
            static_cast<std::int64_t>(std::min(crossing + 1, static_cast<double>(frames))));
        const double back = first - static_cast<double>(whole) + step * static_cast<double>(t);
        glideWithinFrame(past.delayed(static_cast<std::size_t>(whole) + 2),
                         static_cast<float>(back), static_cast<float>(step), t, end, out);
        t = end;
    }
}

// For a faster change: does one vector at a time. The delays within a vector must span under a
// frame, so that every lane's four samples are among the same five.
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
    // A run of fewer frames than this costs more to start than it saves.
    constexpr double shortestRun = 3 * width;
    if (std::abs(step) * shortestRun < 1) {
        glideSlowly(history.view(), from + step, step, frames, out);
    } else if (std::abs(step) * width < 1) {
        glideBy(tag, history.view(), from, step, frames, out);
    } else {
        glideBy(hn::CappedTag<float, 1>(), history.view(), from, step, frames, out);
    }
    // Later kernels read up to the end of the tile, so clear the padding.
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

Kernels kernels() {
    return {fastestFilterKernels(), clean, energy, applyRamp, mix, addFading, glide, convolve};
}

} // namespace
} // namespace earshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earshot::detail {

Kernels fastestKernels() { return EARSHOT_FASTEST(kernels)(); }

} // namespace earshot::detail
#endif
