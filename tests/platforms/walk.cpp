// A walk through six rooms that uses most of the library. It prints every level that it hears, for
// compare.py to set beside another platform's.
// usage: walk [SEED]
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include <earshot/earshot.hpp>
#include <earshot/render.hpp>

namespace {

constexpr int frameCount = 180;
constexpr uint32_t samplesInFrame = 800;

class Walk {
public:
    explicit Walk(unsigned seed) : dice_(seed), world_(worldDef()), renderer_(rendererDef()) {
        buildRooms();
        addSources();
        listener_ = world_.addListener({});
    }

    bool play(int frame) {
        const double share = frame / double{frameCount};
        world_.setPose(listener_, {{1.5 + 7 * share, 1.7, 2.4}, turn(2 * share)});
        world_.setPose(door_, {{5, 0, 1.9}, turn(1.6 * std::min(3 * share, 1.0))});
        world_.setPose(sources_[1], {{13.2, 1.2, 1.1 + 3 * share}, {}});
        world_.update(1.0 / 60);
        const auto count = static_cast<uint32_t>(sources_.size());
        std::vector<EarshotResult> results(count);
        world_.results(listener_, sources_.data(), count, results.data());
        renderer_.set(voices_.data(), results.data(), count);
        const std::array<double, 2> energies = render();
        if (frame % 10 == 9) {
            std::printf("%d ears %g %g\n", frame, std::sqrt(energies[0]), std::sqrt(energies[1]));
            for (uint32_t index = 0; index < count; ++index) {
                printBands(frame, "dry", index, results[index].dry);
                printBands(frame, "wet", index, results[index].wet);
            }
        }
        return world_.status() == EARSHOT_OK && renderer_.status() == EARSHOT_OK;
    }

private:
    static earshot::WorldDef worldDef() {
        earshot::WorldDef def;
        def.deterministic = 1;
        def.background_slice = 0.001F; // not every platform has threads
        return def;
    }
    static earshot::RendererDef rendererDef() {
        earshot::RendererDef def;
        def.output = EARSHOT_OUTPUT_BINAURAL;
        return def;
    }
    // About the vertical.
    static EarshotQuat turn(double radians) {
        return {0, static_cast<float>(std::sin(radians / 2)), 0,
                static_cast<float>(std::cos(radians / 2))};
    }
    static void printBands(int frame, const char* kind, uint32_t source, const float* gains) {
        std::printf("%d %s%u", frame, kind, source);
        for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
            std::printf(" %g", double{gains[band]});
        }
        std::printf("\n");
    }

    // The standard's distributions differ between libraries, but its generator does not.
    double between(double low, double high) {
        return low + (high - low) * std::ldexp(static_cast<double>(dice_()), -32);
    }

    // Along x, or with `alongZ` along z, with a doorway 1 m wide that starts at `gap`.
    void addWall(bool alongZ, double at, double from, double gap, EarshotMaterial material) {
        const auto piece = [&](double begin, double end, double bottom) {
            world_.addBox({alongZ ? at : begin, bottom, alongZ ? begin : at},
                          {alongZ ? at + 0.2 : end, 3, alongZ ? end : at + 0.2}, material);
        };
        piece(from, gap, 0);
        piece(gap, gap + 1, 2.1);
        piece(gap + 1, from + 5.2, 0);
    }

    void buildRooms() {
        const EarshotMaterial concrete = world_.addMaterial("concrete");
        const EarshotMaterial drywall = world_.addMaterial("drywall");
        world_.addBox({-6, -0.3, -6}, {21, 0, 16}, concrete);
        world_.addBox({0, 3, 0}, {15.2, 3.2, 10.2}, concrete);
        for (int column = 0; column < 4; ++column) {
            addWall(true, 5 * column, 0, 1.9, drywall);
            addWall(true, 5 * column, 5, between(5.5, 8.5), drywall);
        }
        for (int room = 0; room < 9; ++room) {
            const int from = room % 3 * 5;
            const int at = room / 3 * 5;
            addWall(false, at, from, between(from + 0.5, from + 3.5), concrete);
        }
        door_ = world_.addBox({0, 0, 0}, {0.04, 2.1, 1}, world_.addMaterial("wood_door"));
        earshot::ObjectDef leaf = world_.def(door_);
        leaf.door = 1;
        world_.set(door_, leaf);
        for (int crate = 0; crate < 6; ++crate) {
            const EarshotObject box = world_.addBox({-0.4, 0, -0.3}, {0.4, 1.9, 0.3}, drywall);
            world_.setPose(box, {{between(1, 14), 0, between(6, 9)}, turn(between(0, 3))});
        }
    }

    void addSources() {
        earshot::Shape rain;
        rain.min = {-6, 0, -6};
        rain.max = {21, 4, 16};
        for (int index = 0; index < 16; ++index) {
            earshot::SourceDef source;
            source.pose.position = {between(-2, 17), between(0.3, 2.5), between(-2, 12)};
            source.occlusion_mode = EARSHOT_OCCLUSION_MULTI_RAY;
            source.pathing = index % 4 != 3 ? 1 : 0;
            source.reflections = index % 4 == 1 || index % 4 == 2 ? 1 : 0;
            source.radius = index % 8 == 4 ? 0.5F : 0;
            source.area = index == 0 ? &rain : nullptr;
            source.outdoors = index == 0 ? 1 : 0;
            sources_.push_back(world_.add(source));
            voices_.push_back(renderer_.add());
        }
    }

    // Gives each ear's mean energy, with a noise of its own for each source.
    std::array<double, 2> render() {
        std::vector<float> noise(samplesInFrame * voices_.size());
        for (float& sample : noise) {
            sample = static_cast<float>(between(-1, 1));
        }
        std::vector<EarshotVoiceInput> inputs;
        for (const EarshotVoice voice : voices_) {
            inputs.push_back({voice, &noise[samplesInFrame * inputs.size()]});
        }
        std::vector<float> heard(2 * samplesInFrame);
        renderer_.process(inputs.data(), static_cast<uint32_t>(inputs.size()), heard.data(),
                          samplesInFrame);
        std::array<double, 2> energies{};
        for (size_t index = 0; index < heard.size(); ++index) {
            energies[index % 2] += double{heard[index]} * heard[index] / samplesInFrame;
        }
        return energies;
    }

    std::mt19937 dice_;
    earshot::World world_;
    earshot::Renderer renderer_;
    EarshotListener listener_{};
    EarshotObject door_{};
    std::vector<EarshotSource> sources_;
    std::vector<EarshotVoice> voices_;
};

} // namespace

int main(int argc, char** argv) {
    Walk walk(argc > 1 ? static_cast<unsigned>(std::stoi(argv[1])) : 1);
    for (int frame = 0; frame < frameCount; ++frame) {
        if (!walk.play(frame)) {
            std::fprintf(stderr, "%s\n", earshot_last_error());
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
