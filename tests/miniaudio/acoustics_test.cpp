// What the level does to a one-shot, against textbook formulas.
#include "game.h"

namespace {

constexpr double speedOfSound = 343;

class MiniaudioInALevel : public Miniaudio {
protected:
    EarshotMaterial surface(float absorption, float scattering) {
        earshot::MaterialDef material;
        std::fill_n(material.absorption, EARSHOT_BAND_COUNT, absorption);
        material.scattering = scattering;
        return world.add(material);
    }

    // 6 by 4 by 5 m, about the listener.
    void addRoom(float absorption) {
        const EarshotMaterial walls = surface(absorption, 1);
        for (const double side : {-1, 1}) {
            const auto slab = [&](double half) { return side * (half + 0.1); };
            world.addBox({slab(3) - 0.1, -2.2, -2.7}, {slab(3) + 0.1, 2.2, 2.7}, walls);
            world.addBox({-3.2, slab(2) - 0.1, -2.7}, {3.2, slab(2) + 0.1, 2.7}, walls);
            world.addBox({-3.2, -2.2, slab(2.5) - 0.1}, {3.2, 2.2, slab(2.5) + 0.1}, walls);
        }
    }
    static constexpr double roomVolume = 120, roomArea = 148;

    void muteReverb() { earshot_renderer_set_gains(earshot_miniaudio_get_renderer(node), 1, 0); }

    // Seconds to fall 60 dB, from the energy that is left at two times.
    double decayTime() const {
        return 60 * 0.3 / decibelsOfEnergy(energy(0.1, 9) / energy(0.4, 9));
    }

    // A click with the energy of 1 ms of the tone, spread evenly over all frequencies.
    const char* click() { return load("click", {std::sqrt(0.125F * rate / 1000)}); }
    static constexpr double clickEnergy = tonePower / 1000;
};

TEST_F(MiniaudioInALevel, AWallTakesOffItsLoss) {
    world.addBox({-12, -12, -1.1}, {12, 12, -1}, world.addMaterial("hollow_door"));
    open();
    muteReverb();
    // The manual's table gives a hollow door 16 dB at 1 kHz and 24 at 4 kHz. Distance takes 6.
    play(load("low", tone(1000, 0.2)), {0, 0, -2});
    run(0.3);
    play(load("high", tone(4000, 0.2)), {0, 0, -2});
    run(0.3);
    EXPECT_NEAR(level(0.05, 0.15), -22, 0.5);
    EXPECT_NEAR(level(0.35, 0.45), -30, 0.5);
}

TEST_F(MiniaudioInALevel, ASoundComesRoundTheCorner) {
    // The wall hides a source 4 m ahead, and ends 2 m to the left.
    world.addBox({-2, -12, -2.01}, {12, 12, -1.99});
    def.voice = &delayed;
    open();
    muteReverb();
    play(load("tone", tone(1000, 0.2)), {0, 0, -4});
    run(0.3);

    // Maekawa's loss at an edge, from the Fresnel number of the detour.
    const double route = 2 * std::hypot(2, 2);
    const double fresnel = 2 * (route - 4) * 1000 / speedOfSound;
    EXPECT_NEAR(level(0.05, 0.15), -20 * std::log10(route) - 10 * std::log10(3 + 20 * fresnel), 2);
    EXPECT_GT(leftOverRight(0.05, 0.15), 6);
    const double arrival = route / speedOfSound;
    EXPECT_LT(level(0, arrival - 0.001), level(0.05, 0.15) - 60);
    EXPECT_NEAR(level(arrival + 0.003, arrival + 0.006), level(0.05, 0.15), 1);
}

TEST_F(MiniaudioInALevel, TheRoomRingsOnAfterTheSoundIsGone) {
    const double absorption = 0.15;
    addRoom(static_cast<float>(absorption));
    open();
    play(click(), {2, 0, 0});
    run(0.05);
    EXPECT_EQ(sourceCount(), 1U);
    run(1.2);
    const double eyring = 0.161 * roomVolume / (-roomArea * std::log(1 - absorption));
    EXPECT_NEAR(decayTime(), eyring, 0.15 * eyring);
    const double diffuse = 16 * pi * (1 - absorption) / (roomArea * absorption);
    EXPECT_NEAR(decibelsOfEnergy(energy(0, 9) / clickEnergy), decibelsOfEnergy(0.25 + diffuse),
                1.5);
}

TEST_F(MiniaudioInALevel, ASoundWithoutReflectionsRingsInTheSurroundings) {
    addRoom(0.15F);
    const earshot::SourceDef plain;
    def.source = &plain;
    open();
    play(load("burst", tone(700, 0.003)), {2, 0, 0});
    run(1.2);
    const double eyring = 0.161 * roomVolume / (-roomArea * std::log(0.85));
    EXPECT_NEAR(decayTime(), eyring, 0.2 * eyring);
}

TEST_F(MiniaudioInALevel, TheLevelIsMappedBeforeTheFirstSound) {
    addRoom(0.15F);
    open();
    run(0.02);
    EXPECT_GT(world.stats().reverb_zones, 0U);
    EXPECT_EQ(world.stats().playing_sources, 0U);
}

TEST_F(MiniaudioInALevel, AnEchoOutlivesItsSoundAndTurnsWithTheHead) {
    // A cliff 30 m to the left. The source's image in it is 59 m away.
    world.addBox({-31, -20, -20}, {-30, 20, 20}, surface(0.1F, 0));
    open();
    const double late = (59 - 1) / speedOfSound;
    for (const bool stopsAndTurns : {false, true}) {
        mix.clear();
        sound.file = stopsAndTurns ? load("long", tone(2000, 1)) : load("short", tone(2000, 0.03));
        sound.position = {-1, 0, 0};
        const EarshotSource source = start();
        run(0.03);
        if (stopsAndTurns) {
            earshot_miniaudio_stop(node, source);
        }
        run(0.03);
        EXPECT_FALSE(earshot_miniaudio_is_playing(node, source));
        if (stopsAndTurns) {
            world.setPose(def.listener, {{0, 0, 0}, {0, 1, 0, 0}});
        }
        run(0.5);
        EXPECT_NEAR(level(late + 0.005, late + 0.025), decibelsOfEnergy(0.9 / (59 * 59)), 1.5);
        EXPECT_GT(leftOverRight(late, late + 0.03) * (stopsAndTurns ? -1 : 1), 10);
    }
}

} // namespace
