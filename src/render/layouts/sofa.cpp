#include "render/layouts/sofa.h"

#include <complex>
#include <numbers>
#include <string_view>

#include <mysofa.h>

#include "base/failure.h"

namespace earshot::detail {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

// A response is sampled at a few frequencies round each row's, then at those that tell the lag.
constexpr std::size_t binsPerRow = 4;
constexpr std::size_t firstLagBin = earRowCount * binsPerRow;
constexpr std::size_t lagBins = 12;
constexpr std::size_t binCount = firstLagBin + lagBins;
constexpr int lagSteps = 200; // each way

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

using SofaFile = std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)>;

bool holdsNumbers(const MYSOFA_ARRAY& array, std::uint64_t count) {
    return array.elements == count && count > 0 && array.values != nullptr &&
           std::all_of(array.values, array.values + count,
                       [](float value) { return std::abs(value) < 1e9F; });
}

// libmysofa 1.3.1 overruns its stack on a file that is cut short, so the length that the HDF5
// superblock gives is checked first.
void requireWholeFile(std::span<const char> bytes) {
    constexpr std::string_view signature = "\x89HDF\r\n\x1A\n";
    if (bytes.size() < 96 || std::string_view(bytes.data(), signature.size()) != signature) {
        fail(EARSHOT_INVALID_ARGUMENT, "sofa is not a SOFA file: it has no HDF5 header");
    }
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
    const std::size_t version = byte(8);
    const std::size_t addressSize = std::min<std::size_t>(byte(version < 2 ? 13 : 9), 8);
    const std::size_t at = (version < 2 ? 24 + 4 * version : 12) + 2 * addressSize;
    std::uint64_t length = 0;
    for (std::size_t i = 0; i < addressSize; ++i) {
        length |= std::uint64_t{byte(at + i)} << (8 * i);
    }
    if (length > bytes.size()) {
        fail(EARSHOT_INVALID_ARGUMENT, "sofa is a SOFA file cut short, at %.0f of %.0f bytes",
             static_cast<double>(bytes.size()), static_cast<double>(length));
    }
}

SofaFile openSofa(std::span<const char> bytes) {
    requireWholeFile(bytes);
    int error = MYSOFA_OK;
    SofaFile file(mysofa_load_data(bytes.data(), bytes.size(), &error), mysofa_free);
    if (error == MYSOFA_NO_MEMORY) {
        fail(EARSHOT_OUT_OF_MEMORY, "sofa does not fit in memory, or is damaged");
    }
    if (file == nullptr || error != MYSOFA_OK) {
        fail(EARSHOT_INVALID_ARGUMENT, "sofa is not a readable SOFA file (libmysofa error %d)",
             error);
    }
    error = mysofa_check(file.get());
    if (error != MYSOFA_OK) {
        fail(EARSHOT_INVALID_ARGUMENT,
             "sofa does not follow the SimpleFreeFieldHRIR convention (libmysofa error %d)", error);
    }
    const std::uint64_t count = file->M;
    if (!holdsNumbers(file->DataIR, count * 2 * file->N) ||
        !holdsNumbers(file->SourcePosition, count * 3) ||
        !(holdsNumbers(file->DataDelay, 2) || holdsNumbers(file->DataDelay, count * 2)) ||
        !holdsNumbers(file->DataSamplingRate, 1) || file->DataSamplingRate.values[0] < 8000 ||
        file->DataSamplingRate.values[0] > 768000) {
        fail(EARSHOT_INVALID_ARGUMENT,
             "sofa lacks finite responses, positions, delays or a sample rate for two ears");
    }
    mysofa_tocartesian(file.get());
    return file;
}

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
        fail(EARSHOT_INVALID_ARGUMENT, "sofa has every source at the centre of the head");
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
