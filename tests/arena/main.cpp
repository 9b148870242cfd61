// Walks through Quake 3 maps with 64 sources that have reflections: once among the brushes, and
// once among the surfaces that are drawn. checks.h says what must hold.
#include <cstdio>
#include <filesystem>

#include "arena/walk.h"

namespace {

void print(const std::string& name, const Tally& tally) {
    std::printf("%s: %ld triangles, %ld frames, %ld results (%ld audible, %ld sealed), %ld routes; "
                "worst steps %.1f dB dry and %.1f dB wet, and %ld through walls\n",
                name.c_str(), tally.triangles, tally.frames, tally.results, tally.audibleResults,
                tally.sealedResults, tally.routes, tally.worstDryStep, tally.worstWetStep,
                tally.excusedSteps);
    if (tally.failures() > 0) {
        std::printf("FAILED %s: %ld not finite, %ld crossings, %ld leaks, %ld dry steps, %ld wet "
                    "steps\n",
                    name.c_str(), tally.notFinite, tally.crossings, tally.leaks, tally.drySteps,
                    tally.wetSteps);
    }
    std::fflush(stdout);
}

// A ray test that saw nothing would pass every route.
void checkRayTest() {
    const RayTest square(
        {{{{0, 0, 0}, {64, 0, 0}, {64, 64, 0}}}, {{{0, 0, 0}, {64, 64, 0}, {0, 64, 0}}}});
    const auto passesAt = [&](double x, double y) {
        return square.passesThrough({x, y, -9}, {x, y, 9});
    };
    const bool shallow = square.passesThrough({1, 9, -0.01}, {63, 9, 0.01});
    if (!shallow || !passesAt(40, 9) || !passesAt(32, 32) || !passesAt(63.99, 9) ||
        passesAt(64, 9)) {
        throw std::logic_error("the test's own ray test is wrong");
    }
}

void walkMap(const std::string& path, int seconds, unsigned seed, Tally& total) {
    checkRayTest();
    const Bsp map(path);
    const Mesh drawn = drawnMesh(map);
    const Mesh collision = collisionMesh(map);
    const Plan plan(map, drawn, collision, seconds * framesPerSecond, seed);
    for (const Surfaces surfaces : {Surfaces::collision, Surfaces::drawn}) {
        const bool isDrawn = surfaces == Surfaces::drawn;
        const Tally tally = walk(map, isDrawn ? drawn : collision, surfaces, plan);
        print(std::filesystem::path(path).stem().string() + (isDrawn ? ", drawn" : ", brushes"),
              tally);
        // Silence everywhere would pass every other check.
        if (tally.audibleResults < plan.frames || tally.routes < plan.frames) {
            throw std::runtime_error("next to nothing was heard");
        }
        total.add(tally);
    }
}

} // namespace

int main(int count, char** arguments) {
    if (count < 4) {
        std::fputs("usage: arena_walk SECONDS SEED MAP.bsp...\n", stderr);
        return 2;
    }
    Tally total;
    for (int index = 3; index < count; ++index) {
        try {
            walkMap(arguments[index], std::max(1, std::stoi(arguments[1])),
                    static_cast<unsigned>(std::stoul(arguments[2])), total);
        } catch (const std::exception& error) {
            std::fprintf(stderr, "%s: %s\n", arguments[index], error.what());
            return 2;
        }
    }
    print("all", total);
    return total.failures() > 0 ? 1 : 0;
}
