// A soak in the mode that games use: the level streams past a travelling listener while one-shots
// and queries come and go. EARSHOT_STRESS_SECONDS sets the game time, and EARSHOT_STRESS_SEED the
// seed.
#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <deque>
#include <fstream>
#include <numeric>
#include <random>
#include <vector>

#include <earshot/render.hpp>
#include <gtest/gtest.h>

#include "stress/host.h"
#include "stress/twin.h"

namespace streaming {
namespace {

constexpr long framesPerSecond = 20;
constexpr double speed = 6;           // m/s, along X
constexpr double chunkLength = 12;    // m
constexpr double shiftDistance = 30;  // m from the origin, at which the origin moves
constexpr std::uint32_t budget = 1;   // MB: less than the maps of the loaded chunks need
constexpr std::uint32_t rate = 24000; // Hz

// A yard or a room, with a door in a wall across it, crates, a cart that rolls, and a sound.
struct Chunk {
    double start = 0; // m from where the listener set out
    EarshotMaterial material{};
    EarshotEnvironment environment{};
    EarshotSource source{};
    EarshotObject door{}, cart{};
    std::vector<EarshotObject> objects;
};

struct Shot {
    EarshotSource source{};
    EarshotVoice voice{};
    long endFrame = 0;
};

class Game {
public:
    Game(Host& host, Host& audio, long seed)
        : world(worldDef(host)), host_(host), renderer_(rendererDef(audio)),
          random_(static_cast<std::uint32_t>(seed)) {
        earshot::Volume volume;
        volume.memory_budget = budget;
        world.set(volume);
    }
    ~Game() { host_.runJobs(); }

    // All that the game does before an update.
    void act(long frame) {
        travelled_ = speed * static_cast<double>(frame) / framesPerSecond;
        if (travelled_ - origin_ > shiftDistance) {
            const double shift = between(20, 40);
            world.shiftOrigin({shift, 0, 0});
            origin_ += shift;
        }
        stream();
        world.setPose(listener_, {place(travelled_, 1.7, 0.2 * std::sin(travelled_)), {}});
        shoot(frame);
        ask();
    }

    // Renders what the update gave.
    void listen() {
        std::vector<EarshotVoiceInput> inputs;
        for (const Shot& shot : shots_) {
            const earshot::Result heard = world.result(listener_, shot.source);
            routedResults += heard.path_status == EARSHOT_PATH_FOUND && heard.wet[3] > 0 ? 1 : 0;
            renderer_.set(shot.voice, heard);
            inputs.push_back({shot.voice, samples_.data()});
        }
        const earshot::Result nearest = world.result(listener_, chunks_[2].source);
        silentFrames += nearest.dry[0] > 0 ? 0 : 1;
        renderer_.setListener(nearest);
        ASSERT_TRUE(renderer_.process(inputs.data(), static_cast<std::uint32_t>(inputs.size()),
                                      output_.data(), block));
        ASSERT_TRUE(std::isfinite(output_.front() + output_.back()));
        ASSERT_EQ(renderer_.status(), EARSHOT_OK) << earshot_last_error();
    }

    EarshotVec3 origin() const { return {origin_, 0, 0}; }

    earshot::World world;
    long chunkCount = 0, shotCount = 0, queryCount = 0, answers = 0;
    long routedResults = 0, silentFrames = 0;

private:
    static constexpr std::uint32_t block = rate / framesPerSecond;

    static earshot::WorldDef worldDef(Host& host) {
        earshot::WorldDef def;
        host.lendAllocator(def);
        def = host.serving(def);
        return def;
    }
    static earshot::RendererDef rendererDef(Host& host) {
        earshot::RendererDef def;
        host.lendAllocator(def);
        def.sample_rate = rate;
        def.max_voices = 64;
        return def;
    }

    double between(double least, double greatest) {
        return least + (greatest - least) * static_cast<double>(random_()) / 0x1p32;
    }
    bool oneIn(std::uint32_t count) { return random_() % count == 0; }
    EarshotVec3 place(double along, double y, double z) const { return {along - origin_, y, z}; }
    EarshotVec3 nearby() {
        return {travelled_ + between(-20, 20) - origin_, between(1.3, 2.5), between(-3.5, 3.5)};
    }

    EarshotObject addBox(Chunk& chunk, EarshotVec3 min, EarshotVec3 max, bool door = false) {
        earshot::ObjectDef def;
        EXPECT_EQ(earshot_mesh_create_box(world.get(), min, max, &def.mesh), EARSHOT_OK);
        def.pose.position = place(chunk.start, 0, 0);
        def.material = chunk.material;
        def.door = door ? 1 : 0;
        chunk.objects.push_back(world.add(def));
        world.destroy(def.mesh);
        return chunk.objects.back();
    }

    // No two chunks are alike, so that a cache with any kind of key would grow.
    Chunk load(long index) {
        Chunk chunk;
        chunk.start = static_cast<double>(index - 2) * chunkLength;
        earshot::MaterialDef material;
        std::ranges::fill(material.transmission_loss, static_cast<float>(between(25, 50)));
        std::ranges::fill(material.absorption, static_cast<float>(between(0.15, 0.4)));
        chunk.material = world.add(material);

        const double wall = between(4, 5);
        addBox(chunk, {0, -0.2, -4}, {chunkLength, 0, 4});
        addBox(chunk, {0, 0, -4.2}, {chunkLength, 3, -4});
        addBox(chunk, {0, 0, 4}, {chunkLength, 3, 4.2});
        if (index % 2 == 0) {
            addBox(chunk, {0, 3, -4}, {chunkLength, 3.2, 4});
        }
        addBox(chunk, {wall, 0, -4}, {wall + 0.2, 3, -0.6});
        addBox(chunk, {wall, 0, 0.6}, {wall + 0.2, 3, 2});
        addBox(chunk, {wall, 0, 3}, {wall + 0.2, 3, 4});
        chunk.door = addBox(chunk, {wall + 0.08, 0, 2}, {wall + 0.12, 3, 3}, true);
        for (const double x : {between(0.5, 2.5), between(9, 11)}) {
            addBox(chunk, {x, 0, 1.5}, {x + 0.9, between(0.6, 1.2), 2.4});
        }
        chunk.cart = addBox(chunk, {7, 0.1, -3}, {between(8, 9), 1.1, -2});

        earshot::Shape room;
        room.min = place(chunk.start, 0, -4);
        room.max = place(chunk.start + chunkLength, 3, 4);
        earshot::EnvironmentDef environment;
        environment.shape = &room;
        environment.decay_time = static_cast<float>(between(0.3, 2));
        chunk.environment = world.add(environment);

        earshot::SourceDef source;
        source.pose.position = place(chunk.start + wall + 0.7, 1.5, -1.5);
        source.occlusion_mode = EARSHOT_OCCLUSION_MULTI_RAY;
        source.pathing = 1;
        source.area = index % 4 == 1 ? &room : nullptr;
        chunk.source = world.add(source);
        return chunk;
    }

    void stream() {
        for (; static_cast<double>(chunkCount - 4) * chunkLength <= travelled_; ++chunkCount) {
            chunks_.push_back(load(chunkCount));
        }
        for (; chunks_.size() > 5; chunks_.pop_front()) {
            for (const EarshotObject object : chunks_.front().objects) {
                world.destroy(object);
            }
            world.destroy(chunks_.front().material);
            world.destroy(chunks_.front().environment);
            world.destroy(chunks_.front().source);
        }
        // The door ahead opens, and the cart rolls while the listener is in its chunk.
        const double share = (travelled_ - chunks_[2].start) / chunkLength;
        world.setOpenness(chunks_[3].door, static_cast<float>(std::clamp(share, 0.0, 1.0)));
        world.setPose(chunks_[2].cart, {place(chunks_[2].start + share, 0, 0), {}});
    }

    // Ten one-shots a second, of up to a second each. Half are cut off, and half ring out.
    void shoot(long frame) {
        std::erase_if(shots_, [&](const Shot& shot) {
            return shot.endFrame == frame && world.destroy(shot.source) &&
                   (oneIn(2) ? renderer_.finish(shot.voice) : renderer_.destroy(shot.voice));
        });
        if (frame % 2 == 0) {
            earshot::SourceDef source;
            source.pose.position = nearby();
            source.reflections = 1;
            source.radius = oneIn(4) ? 0.3F : 0;
            source.name = "a one-shot whose name is too long to be stored in place";
            earshot::VoiceDef voice;
            voice.propagation_delay = oneIn(2) ? 1 : 0;
            const auto frames = static_cast<long>(between(1, framesPerSecond));
            shots_.push_back({world.add(source), renderer_.add(voice), frame + frames});
            ++shotCount;
        }
    }

    // Some queries are answered, and some are cancelled before they begin.
    void ask() {
        if (oneIn(8)) {
            answers += route_.id != 0 && world.poll(route_).point_count > 0 ? 1 : 0;
            EXPECT_TRUE(route_.id == 0 || world.cancel(route_));
            const EarshotVec3 from = nearby();
            route_ = world.requestPath(from, nearby());
            ++queryCount;
        }
        if (oneIn(16)) {
            earshot::SourceDef sound;
            sound.pose.position = nearby();
            sound.pathing = 1;
            sound.reflections = oneIn(2) ? 1 : 0;
            const std::array ears{nearby(), nearby()};
            std::array<EarshotResult, 2> heard{};
            answers += hearing_.id != 0 && world.pollHear(hearing_, heard.data(), 2) ? 1 : 0;
            EXPECT_TRUE(hearing_.id == 0 || world.cancelHear(hearing_));
            hearing_ = world.requestHear(sound, ears.data(), 2);
            if (oneIn(3)) {
                world.cancelHear(std::exchange(hearing_, {}));
            }
            ++queryCount;
        }
    }

    Host& host_;
    earshot::Renderer renderer_;
    std::mt19937 random_;
    EarshotListener listener_ = world.addListener({0, 1.7, 0});
    double travelled_ = 0, origin_ = 0; // m from where the listener set out
    std::deque<Chunk> chunks_;
    std::vector<Shot> shots_;
    EarshotPathQuery route_{};
    EarshotHearQuery hearing_{};
    std::vector<float> samples_ = std::vector<float>(block, 0.1F);
    std::vector<float> output_ = std::vector<float>(2 * std::size_t{block});
};

// Means over one part of the run.
struct Usage {
    double hostBytes = 0, hostBlocks = 0, statsBytes = 0, audioBytes = 0, residentPages = 0;
    double updateSeconds = 0, backgroundSeconds = 0; // of the processor
};

// Only Linux tells. Elsewhere this is 0.
double residentPages() {
    double mapped = 0;
    double resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident;
}

double processorSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

using Parts = std::array<Usage, 6>;

void soak(Host& host, Host& audio, long seconds, Parts& parts) {
    Game game(host, audio, numberFromEnvironment("EARSHOT_STRESS_SEED", 1));
    const long frames = seconds * framesPerSecond;
    const double weight = static_cast<double>(parts.size()) / static_cast<double>(frames);
    long framesOverBudget = 0;
    for (long frame = 0; frame < frames; ++frame) {
        Usage& part = parts[parts.size() * frame / frames];
        game.act(frame);
        const double began = processorSeconds();
        game.world.update(1.0 / framesPerSecond);
        const double updated = processorSeconds();
        host.runJobs();
        part.updateSeconds += weight * (updated - began);
        part.backgroundSeconds += weight * (processorSeconds() - updated);
        ASSERT_NO_FATAL_FAILURE(game.listen()) << "frame " << frame;
        const earshot::Stats stats = game.world.stats();
        ASSERT_EQ(game.world.status(), EARSHOT_OK) << earshot_last_error();
        framesOverBudget += stats.omitted_reverb_tiles > 0 && stats.cut_graphs > 0 ? 1 : 0;
        part.hostBytes += weight * static_cast<double>(host.liveBytes());
        part.hostBlocks += weight * static_cast<double>(host.liveBlocks());
        part.statsBytes += weight * static_cast<double>(stats.memory);
        part.audioBytes += weight * static_cast<double>(audio.liveBytes());
        part.residentPages += weight * residentPages();
    }
    std::printf("%ld chunks, %ld one-shots with %ld routed results, %ld queries with %ld answers; "
                "%ld of %ld frames over the budget\n",
                game.chunkCount, game.shotCount, game.routedResults, game.queryCount, game.answers,
                framesOverBudget, frames);
    EXPECT_EQ(game.silentFrames, 0);
    EXPECT_GT(game.routedResults, frames);
    EXPECT_GT(game.answers, game.queryCount / 2);
    EXPECT_GT(framesOverBudget, frames / 2);

    EXPECT_GE(compareWithFresh(game.world, {game.origin(), true, [&] { host.runJobs(); }}), 5U);
}

TEST(Stress, StreamingAndOneShotsKeepMemoryFlatAndResultsFresh) {
    const long seconds = numberFromEnvironment("EARSHOT_STRESS_SECONDS", 15);
    Host host;
    Host audio;
    Parts parts;
    ASSERT_NO_FATAL_FAILURE(soak(host, audio, seconds, parts));
    std::printf("host bytes  host blocks  stats bytes  audio bytes  resident pages  update us  "
                "background us\n");
    for (const Usage& part : parts) {
        std::printf("%10.0f %12.0f %12.0f %12.0f %15.0f %10.0f %14.0f\n", part.hostBytes,
                    part.hostBlocks, part.statsBytes, part.audioBytes, part.residentPages,
                    1e6 * part.updateSeconds, 1e6 * part.backgroundSeconds);
    }
    EXPECT_EQ(host.liveBytes() + audio.liveBytes(), 0U);

    // The first third is for warming up. A short run's means are of only a few chunks each.
    const bool isLong = seconds >= 1200;
    const double allowed = isLong ? 1.02 : 1.1;
    const auto growth = [&](double Usage::*measure) {
        return (parts[4].*measure + parts[5].*measure) / (parts[2].*measure + parts[3].*measure);
    };
    EXPECT_LT(growth(&Usage::hostBytes), allowed);
    EXPECT_LT(growth(&Usage::hostBlocks), allowed);
    EXPECT_LT(growth(&Usage::statsBytes), allowed);
    EXPECT_LT(growth(&Usage::audioBytes), allowed);
    if (isLong && parts[0].residentPages > 0) {
        EXPECT_LT(growth(&Usage::residentPages), allowed);
    }
}

} // namespace
} // namespace streaming
