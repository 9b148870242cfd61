// OpenAL's own cones and Doppler shift through the adapter, against the same scene without it.
#include <earshot/earshot.hpp>

#include "loopback.h"

namespace {

using Triple = std::array<float, 3>;

// A listener who has turned `yaw` degrees to the left, and then looks `pitch` degrees up.
struct Head {
    EarshotVec3 position;
    double yaw = 0, pitch = 0;

    static double radians(double degrees) { return degrees * std::numbers::pi / 180; }

    EarshotPose pose() const {
        const auto sy = static_cast<float>(std::sin(radians(yaw) / 2));
        const auto cy = static_cast<float>(std::cos(radians(yaw) / 2));
        const auto sp = static_cast<float>(std::sin(radians(pitch) / 2));
        const auto cp = static_cast<float>(std::cos(radians(pitch) / 2));
        return {position, {cy * sp, sy * cp, -sy * sp, cy * cp}};
    }

    Triple facing(double degreesUp) const {
        const double level = std::cos(radians(degreesUp));
        return {static_cast<float>(-std::sin(radians(yaw)) * level),
                static_cast<float>(std::sin(radians(degreesUp))),
                static_cast<float>(-std::cos(radians(yaw)) * level)};
    }
};

constexpr EarshotVec3 emitter{46, 2, -22};
// The unit vector from the emitter to all of these.
constexpr Triple toListener{-0.6F, 0, -0.8F};
constexpr std::array<Head, 4> heads{
    {{{40, 2, -30}}, {{40, 2, -30}, 180}, {{40, 2, -30}, 70}, {{40, 2, -30}, -120, 50}}};

Triple towardListener(float length) {
    return {toListener[0] * length, toListener[1] * length, toListener[2] * length};
}

Triple tripleOf(EarshotVec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

class Motion : public Loopback {
protected:
    void SetUp() override {
        Loopback::SetUp();
        ASSERT_STREQ(earshot_openal_create(&adapter), nullptr);
        adapter.leave_distance = 1;
    }

    void TearDown() override {
        earshot_openal_destroy(&adapter);
        Loopback::TearDown();
    }

    static void setListener(const Head& head, double upPitch) {
        const Triple at = head.facing(head.pitch);
        const Triple up = head.facing(upPitch);
        const std::array orientation{at[0], at[1], at[2], up[0], up[1], up[2]};
        alListenerfv(AL_POSITION, tripleOf(head.position).data());
        alListenerfv(AL_ORIENTATION, orientation.data());
    }

    void placePlainly(const Head& head) {
        setListener(head, head.pitch + 90);
        alSourcei(source, AL_SOURCE_RELATIVE, AL_FALSE);
        alSourcefv(source, AL_POSITION, tripleOf(emitter).data());
    }

    void apply(const earshot::ListenerDef& def) {
        earshot::World world;
        earshot::SourceDef sound;
        sound.pose.position = emitter;
        const EarshotListener listener = world.add(def);
        const EarshotSource id = world.add(sound);
        world.update(0);
        const earshot::Result result = world.result(listener, id);
        ASSERT_STREQ(earshot_openal_apply(&adapter, source, 0, &result), nullptr);
    }

    void apply(const Head& head) {
        earshot::ListenerDef def;
        def.pose = head.pose();
        apply(def);
    }

    void aimCone(float length) {
        alSourcef(source, AL_CONE_INNER_ANGLE, 30);
        alSourcef(source, AL_CONE_OUTER_ANGLE, 90);
        alSourcef(source, AL_CONE_OUTER_GAIN, 0.05F);
        // Aimed exactly, OpenAL Soft 1.24 can take the arc cosine of a little over 1.
        Triple direction = towardListener(length);
        direction[1] += 0.02F;
        alSourcefv(source, AL_DIRECTION, direction.data());
    }

    // How many frames of its buffer the source plays for each that is rendered.
    double pitch() {
        loop(std::vector<float>(rate));
        render(rate / 2);
        ALint played = 0;
        alGetSourcei(source, AL_SAMPLE_OFFSET, &played);
        return played / (rate / 2.0);
    }

    void expectLevels(const Levels& expected) {
        const Levels heard = hear(500);
        EXPECT_NEAR(heard.left, expected.left, 0.005 * expected.both());
        EXPECT_NEAR(heard.right, expected.right, 0.005 * expected.both());
    }

    EarshotOpenAL adapter{};
};

TEST_F(Motion, AConeIsAimedInTheWorld) {
    for (const Head& head : heads) {
        SCOPED_TRACE(head.yaw);
        std::vector<double> levels;
        for (const float length : {1.F, -1.F}) {
            aimCone(length);
            placePlainly(head);
            const Levels plain = hear(500);
            apply(head);
            expectLevels(plain);
            levels.push_back(plain.both());
        }
        EXPECT_NEAR(decibels(levels[1] / levels[0]), -26, 0.1);
    }
}

TEST_F(Motion, TheSourceAndTheListenerEachShiftThePitch) {
    constexpr double speedOfSound = 343.3; // OpenAL's default, in m/s
    for (const Head& head : heads) {
        for (const auto& [ofSource, ofListener] :
             {std::pair{30.F, 0.F}, {-30.F, 0.F}, {0.F, -30.F}, {0.F, 30.F}, {30.F, 30.F}}) {
            SCOPED_TRACE(testing::Message() << head.yaw << ": " << ofSource << ", " << ofListener);
            alSourcefv(source, AL_VELOCITY, towardListener(ofSource).data());
            alListenerfv(AL_VELOCITY, towardListener(ofListener).data());
            placePlainly(head);
            const double plain = pitch();
            EXPECT_NEAR(plain, (speedOfSound - ofListener) / (speedOfSound - ofSource), 1e-3);
            apply(head);
            EXPECT_NEAR(pitch(), plain, 1e-3);
        }
    }
}

TEST_F(Motion, OpenALsListenerNeedNotBeEarshots) {
    for (const Head& head : heads) {
        for (const float speed : {0.F, 1.F}) {
            SCOPED_TRACE(testing::Message() << head.yaw << " at " << speed);
            alSource3f(source, AL_VELOCITY, 0, 0, 0);
            placePlainly(head);
            const Levels plain = hear(500);
            alSource3f(source, AL_VELOCITY, 0, speed * 1e-3F, 0);

            setListener({}, 90); // never set
            apply(head);
            expectLevels(plain);
            setListener({{-7, 300, 9}, 33, 60}, 90); // elsewhere, with `up` kept vertical
            apply(head);
            expectLevels(plain);
        }
    }
}

TEST_F(Motion, AStillSourceAllowsTheListenerToBeSetAfterwards) {
    placePlainly(heads[2]);
    const Levels plain = hear(500);
    setListener({}, 90);
    apply(heads[2]);
    setListener(heads[2], 90);
    expectLevels(plain);
}

TEST_F(Motion, AThirdPersonHearsFromTheCameraAtTheCharactersDistance) {
    // The camera is twice as far from the emitter as the character, who faces another way.
    const Head camera{{34, 2, -38}, 70};
    earshot::ListenerDef def;
    def.third_person = 1;
    def.pose = heads[1].pose();
    def.camera = camera.pose();
    aimCone(1);
    alSourcefv(source, AL_VELOCITY, towardListener(30).data());
    placePlainly(camera);
    const Levels plain = hear(500);
    const double plainPitch = pitch();
    apply(def);
    expectLevels({2 * plain.left, 2 * plain.right});
    EXPECT_NEAR(pitch(), plainPitch, 1e-3);
}

} // namespace
