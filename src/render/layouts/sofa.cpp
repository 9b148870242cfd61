#include "render/layouts/sofa.h"

#include <complex>
#include <numbers>

#include "base/failure.h"
#include "render/layouts/sofa_file.h"

namespace earshot::detail {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

// A response's spectrum is sampled at a few frequencies round each row's own, and then at those
// that are used to find the lag between the ears.
constexpr std::size_t binsPerRow = 4;
constexpr std::size_t firstLagBin = earRowCount * binsPerRow;
constexpr std::size_t lagBins = 12;
constexpr std::size_t binCount = firstLagBin + lagBins;
constexpr int lagSteps = 200; // the lags tried on each side of 0

struct Spectrum {
    std::array<float, binCount> real{}, imaginary{};
    std::complex<float> at(std::size_t bin) const { return {real[bin], imaginary[bin]}; }
};

double binHertz(std::size_t bin) {
    if (bin >= firstLagBin) {
        return 300 + 100 * static_cast<double>(bin - firstLagBin);
    }
    // The loudspeakers that measure heads give little below 150 Hz.
    const double centre = std::max(earRowHertz[bin / binsPerRow], 150.F);
    const double octaves = centre < 3000 ? 0.8 : 0.22;
    const double place = (static_cast<double>(bin % binsPerRow) + 0.5) / binsPerRow - 0.5;
    return centre * std::exp2(octaves * place);
}

Spectrum phasorsAt(double seconds, double highestHertz) {
    Spectrum phasors;
    for (std::size_t bin = 0; bin < binCount; ++bin) {
        const double angle = -fullTurn * std::min(binHertz(bin), highestHertz) * seconds;
        phasors.real[bin] = static_cast<float>(std::cos(angle));
        phasors.imaginary[bin] = static_cast<float>(std::sin(angle));
    }
    return phasors;
}

class ResponseAnalyser {
public:
    ResponseAnalyser(std::size_t length, double rate) {
        for (std::size_t n = 0; n < std::min(length, static_cast<std::size_t>(rate / 10)); ++n) {
            perSample_.push_back(phasorsAt(static_cast<double>(n) / rate, 0.45 * rate));
        }
        for (int step = -lagSteps; step <= lagSteps; ++step) {
            perLag_.push_back(phasorsAt(lagOf(step), 0.45 * rate));
        }
    }

    EarResponse analyse(const float* left, const float* right) const {
        const std::array<Spectrum, 2> ears{transform(left), transform(right)};
        EarResponse response;
        for (std::size_t ear = 0; ear < 2; ++ear) {
            for (std::size_t bin = 0; bin < firstLagBin; ++bin) {
                response.energy[ear][bin / binsPerRow] += std::norm(ears[ear].at(bin));
            }
        }
        response.leftLag = lagBetween(ears[0], ears[1]);
        return response;
    }

private:
    static float lagOf(int step) { return longestEarLag * static_cast<float>(step) / lagSteps; }

    Spectrum transform(const float* samples) const {
        Spectrum total;
        for (const Spectrum& phasors : perSample_) {
            const float sample = *samples++;
            for (std::size_t bin = 0; bin < binCount; ++bin) {
                total.real[bin] += sample * phasors.real[bin];
                total.imaginary[bin] += sample * phasors.imaginary[bin];
            }
        }
        return total;
    }

    // The peak of the ears' correlation below 1.5 kHz, where hearing follows the waveform.
    float lagBetween(const Spectrum& left, const Spectrum& right) const {
        std::array<std::complex<float>, binCount> cross;
        for (std::size_t bin = firstLagBin; bin < binCount; ++bin) {
            cross[bin] = left.at(bin) * std::conj(right.at(bin));
            cross[bin] /= std::abs(cross[bin]) + 1e-30F;
        }
        int bestStep = 0;
        float best = 0;
        for (int step = -lagSteps; step <= lagSteps; ++step) {
            const Spectrum& phasors = perLag_[step + lagSteps];
            float match = 0;
            for (std::size_t bin = firstLagBin; bin < binCount; ++bin) {
                match += cross[bin].real() * phasors.real[bin] +
                         cross[bin].imag() * phasors.imaginary[bin];
            }
            if (match > best) {
                best = match;
                bestStep = step;
            }
        }
        return lagOf(bestStep);
    }

    Vector<Spectrum> perSample_, perLag_;
};

} // namespace

Vector<Measurement> readSofa(std::span<const char> bytes) {
    const SofaFile file = openSofa(bytes);
    const auto position = [&](std::size_t index) {
        const float* ahead = file->SourcePosition.values + 3 * index; // then left, then up
        return Vec3f(-ahead[1], ahead[2], -ahead[0]);
    };
    float farthest = 0;
    for (std::size_t index = 0; index < file->M; ++index) {
        farthest = std::max(farthest, glm::length(position(index)));
    }
    if (farthest < 1e-6F) {
        fail(EARSHOT_INVALID_ARGUMENT,
             "sofa has every source at the centre of the head: give one with their positions");
    }

    const float rate = file->DataSamplingRate.values[0];
    const ResponseAnalyser analyser(file->N, rate);
    Vector<Measurement> measurements;
    for (std::size_t index = 0; index < file->M; ++index) {
        if (glm::length(position(index)) < 0.75F * farthest) {
            continue;
        }
        const float* left = file->DataIR.values + 2 * index * file->N;
        const float* delays = file->DataDelay.values + (2 * index) % file->DataDelay.elements;
        EarResponse response = analyser.analyse(left, left + file->N);
        response.leftLag = std::clamp(response.leftLag + (delays[0] - delays[1]) / rate,
                                      -longestEarLag, longestEarLag);
        measurements.push_back({glm::normalize(position(index)), response});
    }
    return measurements;
}

} // namespace earshot::detail
