// The C++ wrapper's additions.
#include <earshot/render.hpp>

#include "client.h"

void use_wrapper() {
    earshot::WorldDef exact;
    exact.deterministic = 1;
    earshot::World world(exact);
    const EarshotVec3 ear{0, 0, 4};
    const EarshotHearQuery query = world.requestHear(earshot::SourceDef(), &ear, 1);
    earshot::Result heard;
    for (int frame = 0; frame < 600 && !world.pollHear(query, &heard, 1); ++frame) {
        world.update(1 / 60.0);
    }
    NEAR(heard.distance_gain, 1 / 4.0, 1e-6);
    CHECK(world.cancelHear(query) && !world.cancelHear(query));

    constexpr int frames = 2400;
    static float tone[frames], output[frames];
    float* const channel = output;
    fill_tone(tone, frames);
    const auto checkLevel = [&] {
        NEAR(DECIBELS(peak_of(output, frames, 1)), DECIBELS(1 / 4.0), 1.5);
        output[0] = 1e9F; // the next call must overwrite it
    };
    earshot::RendererDef mono;
    mono.output = EARSHOT_OUTPUT_MONO;
    earshot::Renderer renderer(mono);
    earshot::VoiceDef separate;
    separate.separate = 1;
    const EarshotVoice alone = renderer.add(separate);
    const EarshotVoiceInput mixed{renderer.add(), tone};
    CHECK(renderer.channelCount() == 1 && renderer.setListener(heard));
    CHECK(renderer.set(alone, heard) && renderer.set(mixed.voice, heard));

    CHECK(renderer.processVoice(alone, tone, output, frames));
    checkLevel();
    CHECK(renderer.processPlanar(&mixed, 1, &channel, frames));
    checkLevel();
    CHECK(renderer.processVoicePlanar(alone, tone, &channel, frames));
    checkLevel();
    CHECK(!renderer.isDone(mixed.voice) && renderer.finish(mixed.voice));
    for (int block = 0; block < 60 && !renderer.isDone(mixed.voice); ++block) {
        renderer.process(nullptr, 0, output, frames);
    }
    CHECK(renderer.isDone(mixed.voice));
    OK(renderer.status());
}
