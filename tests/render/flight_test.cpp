// Sound that takes time to arrive, from a real world's results.
#include "render/rig.h"

#include <earshot/earshot.hpp>

#include <cmath>

using namespace rig;

namespace {

// A world and a renderer, run on one thread.
struct Field {
    explicit Field(int32_t output = EARSHOT_OUTPUT_MONO) : studio(output, 48000, true) {
        earshot::Settings settings;
        settings.air_absorption = 0;
        world.set(settings);
    }

    // `move` takes the world's time. `frameSeconds` takes the frame's number.
    Heard play(
        const Signal& samples, const std::function<void(double)>& move,
        const std::function<double(int)>& frameSeconds = [](int) { return 1 / 60.0; }) {
        int frame = 0;
        double step = 0;
        double due = 0;
        double worldTime = 0;
        return studio.play(samples, block, [&](double time) {
            while (due <= time) {
                const double seconds = step * worldSpeed;
                move(worldTime += seconds);
                world.update(seconds);
                const EarshotResult result = world.result(listener, source);
                if (finished) {
                    earshot_renderer_set_listener(studio.renderer, &result);
                } else {
                    studio.set(result);
                }
                step = frameSeconds(frame++);
                due += step;
            }
        });
    }
    void place(double x, double z) { world.setPose(source, {{x, 0, z}, {}}); }
    void placeEar(double z, double turn = 0) {
        world.setPose(listener, {{0, 0, z},
                                 {0, static_cast<float>(std::sin(turn / 2)), 0,
                                  static_cast<float>(std::cos(turn / 2))}});
    }

    earshot::World world;
    EarshotListener listener = world.addListener({0, 0, 0});
    EarshotSource source = world.add(earshot::SourceDef());
    Studio studio;
    size_t block = 512;
    double worldSpeed = 1;
    bool finished = false;
};

double warbleOf(const Signal& signal, double from, double to) {
    double lowest = INFINITY;
    double highest = 0;
    for (int window = 0; from + 0.01 * (window + 1) < to; ++window) {
        const double pitch =
            pitchOf(slice(signal, from + 0.01 * window, from + 0.01 * (window + 1)));
        lowest = std::min(lowest, pitch);
        highest = std::max(highest, pitch);
    }
    return highest / lowest - 1;
}

TEST(Flight, PitchIsRightWhicheverEndMoves) {
    for (const auto& [sourceSpeed, earSpeed] :
         {std::pair{83.0, 0.0}, {-83, 0}, {0, 60}, {-40, 30}, {150, 150}, {60, 30}}) {
        Field field;
        const Heard heard =
            field.play(tone(1000, 1.2), [&, source = sourceSpeed, ear = earSpeed](double time) {
                field.place(0, 130 + source * time);
                field.placeEar(ear * time);
            });
        EXPECT_NEAR(pitchOf(slice(heard.left, 0.9, 1.2)),
                    1000 * (343 + earSpeed) / (343 + sourceSpeed), 2)
            << sourceSpeed << ", " << earSpeed;
    }
}

TEST(Flight, PitchIsSteadyAtAnyUpdateRateAndBlockSize) {
    const std::vector<std::function<double(int)>> frames{
        [](int) { return 1 / 10.0; }, [](int) { return 1 / 144.0; },
        [](int frame) { return 0.02 + 0.012 * std::sin(frame * frame); }};
    for (const size_t block : {64, 1024}) {
        for (size_t kind = 0; kind < frames.size(); ++kind) {
            Field field;
            field.block = block;
            const Heard heard = field.play(
                tone(1000, 1.6), [&](double time) { field.place(0, 10 + 30 * time); },
                frames[kind]);
            EXPECT_LT(warbleOf(heard.left, 1, 1.6), 0.004) << block << ", " << kind;
        }
    }
}

TEST(Flight, SlowMotionShiftsItByTheSpeedThatIsSeenWithinASecond) {
    for (const double speed : {0.5, 0.1}) {
        Field field;
        const Heard heard = field.play(tone(1000, 2.6), [&](double time) {
            field.place(0, 10 + 40 * time);
            field.worldSpeed = time > 1 ? speed : 1;
        });
        EXPECT_NEAR(pitchOf(slice(heard.left, 2, 2.6)), 1000 * 343 / (343 + 40 * speed), 3)
            << speed;
        EXPECT_LT(warbleOf(heard.left, 2, 2.6), 0.005) << speed;
    }
}

TEST(Flight, ALongFrameDoesNotBendThePitch) {
    Field field;
    const Heard heard = field.play(
        tone(1000, 1.6), [&](double time) { field.place(0, 10 + 30 * time); },
        [](int frame) { return frame == 60 ? 0.25 : 1 / 60.0; });
    EXPECT_LT(warbleOf(heard.left, 0.8, 1.6), 0.006);
}

TEST(Flight, ASourceThatStopsLeavesItsSoundOnItsWay) {
    Field field;
    field.place(0, 171.5);
    const Heard heard = field.play(
        impulse(0.7), [&](double time) { field.world.setPlaying(field.source, time < 0.1); });
    EXPECT_NEAR(10 * std::log10(energy(slice(heard.left, 0.49, 0.7))), -20 * std::log10(171.5),
                0.2);
}

TEST(Flight, AShotComesFromWhereItWasFiredThoughTheHeadHasTurned) {
    for (const double turn : {0.0, pi}) {
        Field field(EARSHOT_OUTPUT_STEREO);
        const Heard heard = field.play(impulse(1), [&](double time) {
            field.place(-60 + 200 * time, -200);
            field.placeEar(0, time > 0.3 ? turn : 0);
            if (time > 0.1 && !std::exchange(field.finished, true)) {
                earshot_voice_finish(field.studio.renderer, field.studio.voice);
            }
        });
        const double distance = std::hypot(60, 200);
        const double total = energy(heard.left) + energy(heard.right);
        EXPECT_NEAR(10 * std::log10(total), -20 * std::log10(distance), 1.5);
        EXPECT_NEAR(energy(heard.left) / total, 0.5 + 0.5 * std::cos(turn) * 60 / distance, 0.03);
        EXPECT_GT(energy(slice(heard.left, 0.59, 0.64)), 0.95 * energy(heard.left));
    }
}

TEST(Flight, AChangeOfGainTakesAsLongAsTheSoundEvenIfNoResultFollows) {
    Field field;
    field.place(0, 171.5);
    const Heard before = field.play(tone(1000, 0.9), [&](double time) {
        earshot::SourceDef def = field.world.def(field.source);
        def.gain = time > 0.6 ? 0.1F : 1;
        field.world.set(field.source, def);
    });
    const double far = -20 * std::log10(171.5);
    EXPECT_NEAR(level(slice(before.left, 0.8, 0.9)), far, 0.1);
    EXPECT_NEAR(level(slice(field.studio.play(tone(1000, 1.2)).left, 1, 1.2)), far - 20, 0.1);
}

TEST(Flight, AWallInFrontOfAStillSourceIsHeardAtOnce) {
    Field field;
    field.place(0, 171.5);
    earshot::SourceDef def = field.world.def(field.source);
    def.occlusion_mode = EARSHOT_OCCLUSION_SINGLE_RAY;
    field.world.set(field.source, def);
    bool built = false;
    const Heard heard = field.play(tone(1000, 1.1), [&](double time) {
        if (time > 0.6 && !std::exchange(built, true)) {
            field.world.addBox({-50, -50, 2}, {50, 50, 2.3}, field.world.addMaterial("concrete"));
        }
    });
    EXPECT_LT(level(slice(heard.left, 1, 1.1)), level(slice(heard.left, 0.52, 0.6)) - 15);
}

} // namespace
