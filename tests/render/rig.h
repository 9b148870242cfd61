// A renderer with one voice, and ways to measure what it gives.
#pragma once

#include <earshot/earshot.h>

#include <array>
#include <functional>
#include <gtest/gtest.h>
#include <vector>

namespace rig {

using Signal = std::vector<float>;
using Gains = std::array<float, EARSHOT_BAND_COUNT>;

inline constexpr double pi = 3.14159265358979323846;
inline constexpr std::array<double, 8> bandHertz{63, 125, 250, 500, 1000, 2000, 4000, 8000};
inline constexpr EarshotDirection ahead{0, 0, -1}, left{-1, 0, 0}, right{1, 0, 0};

struct Heard {
    Signal left, right; // the first two channels
    std::vector<Signal> channels;
};

// Binaural output gets the measured head that libmysofa ships, if the library reads such files.
EarshotRendererDef rendererDef(int32_t output, uint32_t rate = 48000);

class Studio {
public:
    explicit Studio(int32_t output = EARSHOT_OUTPUT_MONO, uint32_t rate = 48000,
                    bool delayed = false);
    explicit Studio(const EarshotRendererDef& def, bool delayed = false);
    ~Studio() { earshot_renderer_destroy(renderer); }
    Studio(const Studio&) = delete;
    Studio& operator=(const Studio&) = delete;

    void set(const EarshotResult& result);
    // `beforeBlock` takes the time in seconds.
    Heard play(const Signal& samples, size_t block = 512,
               const std::function<void(double)>& beforeBlock = {});

    EarshotRenderer* renderer = nullptr;
    EarshotVoice voice{};

private:
    uint32_t channels_ = 0;
    double rate_;
};

Gains flat(float gain);
EarshotResult drySound(const Gains& gains, EarshotDirection from = ahead, float metres = 1);
// All wet. A decay time of 0 sends it to the surroundings.
EarshotResult wetSound(float decayTime, float amount = 1);
void addArrival(EarshotResult& result, uint32_t id, const Gains& gains, EarshotDirection from,
                float metres = 1);

// No dry sound: only a reverb that starts at once.
EarshotResult ringingSound(const Gains& decayTimes, EarshotDirection from = ahead,
                           float spread = 1);
void addEcho(EarshotResult& result, uint32_t id, const Gains& gains, EarshotDirection from,
             float metres);
// Radians to the right, and up.
EarshotDirection atAzimuth(double radians, double elevation = 0);

// Of amplitude 1.
Signal tone(double hertz, double seconds, double rate = 48000);
Signal noise(double seconds);
Signal impulse(double seconds, double rate = 48000);
Signal slice(const Signal& signal, double from, double to, double rate = 48000);

double energy(const Signal& signal);
// Decibels against a tone of amplitude 1.
double level(const Signal& signal);
// Decibels of gain at one frequency, for an impulse response.
double responseAt(const Signal& response, double hertz, double rate = 48000);
// From -1 to 1, with `a` that many frames late.
double correlation(const Signal& a, const Signal& b, int lag = 0);
double pitchOf(const Signal& signal);
// From the fall of Schroeder's backward integral between -5 and -35 dB.
double decayTimeOf(const Signal& response, double rate = 48000);
// Abel and Huang's measure: the share of samples beyond one deviation, over that of Gaussian noise.
double echoDensity(const Signal& window);
// The greatest of what a tone's own recurrence leaves: 0 when steady, and a step's size at a step.
double roughness(const Signal& signal, double hertz);

} // namespace rig
