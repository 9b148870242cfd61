#include "render/rig.h"

#include <earshot/render.hpp>

TEST(Wrapper, RendersAWorldsResultAndKeepsTheFirstFailure) {
    earshot::World world;
    earshot::SourceDef radio;
    radio.pose.position = {4, 0, 0};
    const EarshotSource source = world.add(radio);
    const EarshotListener listener = world.addListener({0, 0, 0});
    world.update(0);

    earshot::Renderer renderer;
    const EarshotVoice voice = renderer.add();
    EXPECT_TRUE(renderer.set(world.surroundings(listener)));
    EXPECT_TRUE(renderer.set(voice, world.result(listener, source)));
    const rig::Signal samples = rig::tone(500, 0.2);
    const EarshotVoiceInput input{voice, samples.data()};
    rig::Signal output(2 * samples.size());
    ASSERT_TRUE(renderer.process(&input, 1, output.data(), static_cast<uint32_t>(samples.size())));
    // A quarter of the amplitude at 4 m, in one channel of the two.
    EXPECT_NEAR(rig::level(rig::slice(output, 0.2, 0.4)), -12.04 - 3.01, 0.1);

    EXPECT_TRUE(renderer.destroy(voice));
    EXPECT_FALSE(renderer.set(voice, earshot::PlainSound()));
    EXPECT_FALSE(renderer.setGains(-1, 1));
    EXPECT_EQ(renderer.takeStatus(), EARSHOT_INVALID_ID);
    EXPECT_EQ(renderer.status(), EARSHOT_OK);
}
