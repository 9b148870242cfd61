// Prints the CPU seconds that a walk has taken by the end of each frame, for table.py to set
// beside other builds' figures. Given a second file, it writes the workload there and measures
// nothing.
#include "world/game.h"
#include "world/measures.h"
#include "world/office.h"

#include <cstdio>
#include <fstream>

namespace bench {
namespace {

Workload workloadCalled(const std::string& name) {
    if (name == "walk" || name == "turned" || name == "doors") {
        return makeOffice({.turned = name == "turned", .doors = name == "doors"});
    }
    if (name == "rays") {
        return withRaysOnly(makeOffice({}));
    }
    return name == "reflections" ? withReflections(makeOffice({})) : loadWorkload(name);
}

void writeStroll(std::ostream& out, const earshot::scene::Motion& motion) {
    const EarshotVec3 from = motion.position;
    const EarshotVec3 to = motion.keyframes.empty() ? from : *motion.keyframes.back().position;
    out << "{\"from\":[" << from.x << ',' << from.y << ',' << from.z << "],\"to\":[" << to.x << ','
        << to.y << ',' << to.z << "]}";
}

// As JSON, for a benchmark that cannot link this code. It holds no object, and so no door.
void writeWorkload(const Workload& workload, const std::string& path) {
    std::ofstream out;
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out.open(path);
    out.precision(17);
    const earshot::scene::Source& first = workload.scene.sources.front();
    out << std::boolalpha << "{\"seconds\":" << walkSeconds << ",\"pathing\":" << first.pathing
        << ",\"reflections\":" << first.reflections
        << ",\"syncDistance\":" << workload.scene.settings.occlusion_max_sync_distance;
    const char* before = ",\"loss\":[";
    for (const double loss : wallLoss) {
        out << std::exchange(before, ",") << loss;
    }
    before = "],\"walls\":[";
    for (const glm::vec3& corner : workload.walls) {
        out << std::exchange(before, ",") << corner.x << ',' << corner.y << ',' << corner.z;
    }
    before = "],\"sources\":[";
    for (const earshot::scene::Source& source : workload.scene.sources) {
        writeStroll(out << std::exchange(before, ","), source);
    }
    writeStroll(out << "],\"listener\":", workload.scene.listeners.front());
    out << "}\n";
    out.close();
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    if (argc != 2 && argc != 3) {
        std::fputs("usage: bench_update walk|turned|doors|rays|reflections|FILE [WORKLOAD.json]\n",
                   stderr);
        return 2;
    }
    try {
        const bench::Workload workload = bench::workloadCalled(argv[1]);
        if (argc == 3) {
            bench::writeWorkload(workload, argv[2]);
            return 0;
        }
        for (const double total : bench::measureSteady(workload).cpuByFrame) {
            std::printf("%.6f\n", total);
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
