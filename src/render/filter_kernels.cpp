// The recursive filters and the reverbs' matrix.
// Highway includes this file once for each instruction set, so it stays out of unity builds.
#include "render/kernels.h"

#include <cassert>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/filter_kernels.cpp"
#include <hwy/foreach_target.h>

#include "render/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace earshot::detail::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)
namespace {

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

// Joins as many pairs of rows as fit in one SIMD vector, starting at `lane`.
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
        V state[JoinFilters::statesWith(Matches)];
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
                    sum[t] = allpass(filters_.matches[match], sum[t],
                                     &state[JoinFilters::statesWith(match)]);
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

    // Reads half the sum and half the difference of each pair, transposed so that each vector holds
    // one frame.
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

FilterKernels filterKernels() { return {join, absorb, scatter}; }

} // namespace
} // namespace earshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earshot::detail {

FilterKernels fastestFilterKernels() { return EARSHOT_FASTEST(filterKernels)(); }

} // namespace earshot::detail
#endif
