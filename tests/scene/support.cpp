#include "scene/support.h"

#include "scene/files.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace earshot::test {

namespace fs = std::filesystem;

namespace {

// The tests write files of every format, which scripts/fuzz collects as the fuzzers' seeds.
void keepAsSeed(const fs::path& file) {
    constexpr uintmax_t mostSeedBytes = 16384;
    const char* seeds = std::getenv("EARSHOT_FUZZ_SEEDS");
    if (seeds != nullptr && fs::is_regular_file(file) && fs::file_size(file) <= mostSeedBytes) {
        std::ostringstream bytes;
        bytes << std::ifstream(file, std::ios::binary).rdbuf();
        const std::string name = std::to_string(std::hash<std::string>()(bytes.str()));
        std::ofstream(fs::path(seeds) / (name + file.extension().string()), std::ios::binary)
            << bytes.str();
    }
}

} // namespace

Folder::Folder() : root_(testing::TempDir() + "earshot-" + std::to_string(std::random_device()())) {
    if (!fs::create_directory(root_)) {
        throw std::runtime_error(root_ + " is already there");
    }
}

Folder::~Folder() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& bytes) const {
    fs::create_directories(fs::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
    keepAsSeed(path(name));
    return path(name);
}

std::string Folder::read(const std::string& name) const {
    return scene::readFile(path(name), SIZE_MAX);
}

std::vector<std::string> Folder::names() const {
    std::vector<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(root_)) {
        names.push_back(entry.path().lexically_relative(root_).string());
    }
    std::sort(names.begin(), names.end());
    return names;
}

OwnedWorld deterministicWorld(float unitsPerMetre, int32_t up, int32_t handedness) {
    EarshotWorldDef def;
    earshot_world_def_init(&def, sizeof def);
    def.units_per_metre = unitsPerMetre;
    def.up_axis = up;
    def.handedness = handedness;
    def.deterministic = 1;
    EarshotWorld* world = nullptr;
    scene::check(earshot_world_create(&def, &world));
    return {world, earshot_world_destroy};
}

std::string errorOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const scene::Error& error) {
        return error.what();
    }
    return "(no error)";
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
    return testing::AssertionResult(text.find(part) != std::string::npos) << "\n"
                                                                          << text << "\nlacks\n"
                                                                          << part;
}

testing::AssertionResult isNear(EarshotVec3 got, EarshotVec3 wanted, double tolerance) {
    const double off = std::hypot(got.x - wanted.x, got.y - wanted.y, got.z - wanted.z);
    return testing::AssertionResult(off <= tolerance) << got.x << ", " << got.y << ", " << got.z;
}

std::string sceneWith(const std::string& sourceKeys, const std::string& sceneKeys) {
    return R"({"listeners": [{}], "sources": [{)" + sourceKeys + "}], " + sceneKeys + "}";
}

std::string writeRespawn(const Folder& folder) {
    // With a byte order mark, as an editor may save it.
    folder.write("play", "\xEF\xBB\xBF"
                         "earshot recording 1\nadd 0 settings\nadd 1 volume\nadd 2 source\n"
                         "add 3 listener\nupdate 0\nremove 3\nadd 4 listener\nupdate 0.5\n"
                         "add 5 source\nupdate 0.5\nend");
    return folder.write("respawn.json", R"({"recording": "play",
        "settings": {"air_absorption": false},
        "listeners": [{"name": "first", "position": [2, 0, 0], "track": 3},
                      {"name": "second", "position": [4, 0, 0], "track": 4}],
        "sources": [{"sound": "tone", "track": 2}, {"name": "late", "track": 5}]})");
}

} // namespace earshot::test
