#include "stress/operations.h"

#include <array>
#include <cmath>

namespace {

constexpr double reach = 5; // metres from the centre

} // namespace

Operations::Operations(Dice& dice, Host& host, const EarshotWorldDef& def, const Workload& workload)
    : world(def), dice_(dice), host_(host), workload_(workload) {
    listeners_.push_back(world.addListener({0, 0, 0}));
    if (workload.vehicle) {
        addVehicle();
    }
}

EarshotVec3 Operations::place() {
    const EarshotVec3 offset = dice_.point(reach);
    return {centre_.x + offset.x, offset.y, centre_.z + offset.z};
}

EarshotPose Operations::pose() { return {place(), dice_.rotation()}; }

// The busier a world, the smaller its steps, so that things move as far between two updates.
EarshotPose Operations::nudged(EarshotPose from) {
    const EarshotVec3 step = dice_.point(0.1 / std::sqrt(workload_.busyness));
    from.position = {from.position.x + step.x, from.position.y + step.y, from.position.z + step.z};
    return dice_.oneIn(8 * workload_.busyness) ? pose() : from;
}

void Operations::update() {
    const double seconds = dice_.about(0, 0.05);
    if (workload_.vehicle) {
        driveVehicle(seconds);
    }
    world.update(seconds);
    host_.runJobs(dice_.below(4));
}

void Operations::changeSettings() {
    if (dice_.oneIn(8)) {
        if (const EarshotVec3 to = dice_.point(0.5); world.shiftOrigin(to)) {
            origin = {origin.x + to.x, origin.y + to.y, origin.z + to.z};
        }
    } else if (dice_.oneIn(8)) {
        earshot::Volume volume;
        volume.bounded = dice_.choice(2);
        volume.min = {centre_.x + dice_.about(-9, -4), -4, centre_.z - 9};
        volume.max = {centre_.x + 9, dice_.about(1, 4), centre_.z + 9};
        volume.voxel_size = dice_.number(0.2, 0.5);
        volume.memory_budget = 1 + dice_.below(16);
        world.set(volume);
    } else {
        earshot::Settings settings;
        settings.occlusion_max_distance = dice_.number(5, 50);
        settings.occlusion_max_sync_distance = dice_.number(0, 10);
        settings.full_obstruction_max_distance = dice_.number(0, 10);
        settings.smoothing_time = dice_.oneIn(2) ? 0 : dice_.number(0, 0.15);
        settings.path_interval = dice_.number(0, 0.4);
        settings.path_max_length = dice_.number(5, 50);
        settings.path_layers = dice_.oneIn(4) ? 1 : EARSHOT_ALL_LAYERS;
        settings.diffraction_strength = dice_.number(0, 2);
        settings.surface_depth = dice_.oneIn(2) ? EARSHOT_DEFAULT : dice_.number(0, 0.5);
        settings.wet_rolloff = dice_.number(0, 2);
        settings.humidity = dice_.number(0, 100);
        settings.ray_budget = dice_.oneIn(3) ? dice_.below(30) : 0;
        settings.search_budget = dice_.oneIn(3) ? dice_.below(4) : 0;
        settings.echo_sources = dice_.oneIn(2) ? dice_.below(4) : 32;
        world.set(settings);
    }
}

// Most calls allocate a few times, and an update or a background job thousands of times.
void Operations::starve() {
    const long spared = dice_.below(2U << dice_.below(12));
    host_.failAllocations(spared, dice_.oneIn(4) ? 50 : 1);
}

// The listeners jump to one of a few far places, and what happens next happens there.
void Operations::journey() {
    centre_ = {300.0 * dice_.below(3), 0, -70.0 * dice_.below(2)};
    for (const EarshotListener listener : listeners_) {
        world.setPose(listener, pose(), dice_.oneIn(2) ? EARSHOT_MOVE_TELEPORT : 0);
    }
}

void Operations::furnish() {
    changeMeshes();
    for (int count = 0; count < 2; ++count) {
        changeObjects();
        changeSources();
    }
}

void Operations::step() {
    struct Choice {
        std::uint32_t weight;
        void (Operations::*call)();
        long* count = nullptr;
    };
    const std::uint32_t busyness = workload_.busyness;
    const auto choices = std::to_array<Choice>({
        {18 * busyness, &Operations::moveSound},
        {4 * busyness, &Operations::readOne},
        {14, &Operations::update, &counts.updates},
        {9, &Operations::changeSources},
        {4, &Operations::readAll},
        {4, &Operations::changeObjects, &counts.levelEdits},
        {2, &Operations::moveObject, &counts.levelEdits},
        {2, &Operations::query, &counts.queries},
        {2, &Operations::queryHearing, &counts.queries},
        {1, &Operations::changeMeshes},
        {1, &Operations::changeMaterials, &counts.levelEdits},
        {1, &Operations::changeListeners},
        {1, &Operations::changeEnvironments},
        {1, &Operations::changeSettings},
        {1, &Operations::draw},
        {workload_.vehicle ? 2U : 0U, &Operations::steerVehicle},
        {workload_.failingAllocations ? 2U : 0U, &Operations::starve},
        {workload_.journeys && dice_.oneIn(4) ? 1U : 0U, &Operations::journey},
    });
    std::uint32_t total = 0;
    for (const Choice& choice : choices) {
        total += choice.weight;
    }
    const Choice* chosen = choices.data();
    for (std::uint32_t roll = dice_.below(total); roll >= chosen->weight; ++chosen) {
        roll -= chosen->weight;
    }

    (this->*chosen->call)();
    ++counts.all;
    if (chosen->count != nullptr) {
        ++*chosen->count;
    }
    const EarshotStatus status = world.takeStatus();
    if (status == EARSHOT_OK) {
        return;
    }
    ++counts.refused;
    expect(status != EARSHOT_INTERNAL_ERROR, earshot_last_error());
    if (status == EARSHOT_OUT_OF_MEMORY) {
        ++counts.outOfMemory;
        expect(host_.failedAllocations() > 0, "memory runs out only when the host has none");
    }
    checkLists();
}
