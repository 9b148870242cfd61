// Random calls on one world, valid and not, with checks that must hold whatever they were.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <earshot/earshot.hpp>

#include "stress/dice.h"
#include "stress/host.h"

// What one world is put through. Each world gets only some of it, since a rare state is reached
// sooner when the calls that would end it are left out.
struct Workload {
    bool reflections = true;
    bool solidsMove = true; // or else only doors do, and other objects just come and go
    bool vehicle = false;   // a cabin that moves in every update, with passengers
    bool journeys = false;  // far jumps, which evict the maps
    bool failingAllocations = false;
    // How many times more often sources are moved and read. At 1, every fifth call is an update,
    // and a game makes hundreds of such calls between two.
    std::uint32_t busyness = 1;
};

struct OperationCounts {
    long all = 0;
    long updates = 0;
    long levelEdits = 0;
    long queries = 0;
    long refused = 0;
    long outOfMemory = 0;
};

class Operations {
public:
    // `def` has the hooks of `host`, if any.
    Operations(Dice& dice, Host& host, const EarshotWorldDef& def, const Workload& workload);
    ~Operations() { host_.runJobs(); } // destroying a world waits for its jobs
    Operations(const Operations&) = delete;
    Operations& operator=(const Operations&) = delete;

    // Puts in a few things, so that even a short run of steps has something to hear.
    void furnish();
    void step();

    earshot::World world;
    EarshotVec3 origin{};               // the sum of its shifts
    std::vector<EarshotResult> results; // the last that were read
    OperationCounts counts;
    std::string fault; // the first promise broken, if any

private:
    // Mostly a live id, but also a dead one or none.
    template <class Id> Id pick(const std::vector<Id>& ids);
    template <class Id> void remove(std::vector<Id>& ids);
    // With `most` of them already, it never adds.
    template <class Id, class Def>
    void addOrRemove(std::vector<Id>& ids, const Def& def, std::size_t most);
    // The same, or else it sets one.
    template <class Id, class Def> void put(std::vector<Id>& ids, const Def& def, std::size_t most);
    // Somewhere within a few metres of centre_.
    EarshotVec3 place();
    EarshotPose pose();
    EarshotPose nudged(EarshotPose from);

    // operations.cpp
    void update();
    void changeSettings();
    void starve();
    void journey();

    // level_operations.cpp
    void changeMaterials();
    void changeMeshes();
    void changeObjects();
    void moveObject();
    void addVehicle();
    void steerVehicle();
    void driveVehicle(double seconds);

    // sound_operations.cpp
    earshot::Shape shape();
    earshot::SourceDef sourceDef();
    void changeSources();
    void changeListeners();
    void changeEnvironments();
    void moveSound();

    // query_operations.cpp
    void readAll();
    void readOne();
    void query();
    void queryHearing();
    void draw();

    // promises.cpp
    void check(const EarshotResult& result);
    void checkReflections(const EarshotResult& result);
    void check(const EarshotPath& path);
    void checkLists();
    void expect(bool holds, const char* promise);

    Dice& dice_;
    Host& host_;
    const Workload workload_;
    EarshotVec3 centre_{};

    std::vector<EarshotSource> sources_;
    std::vector<EarshotListener> listeners_;
    std::vector<EarshotMaterial> materials_;
    std::vector<EarshotMesh> meshes_;
    std::vector<EarshotObject> objects_;
    std::vector<EarshotEnvironment> environments_;
    std::vector<EarshotPathQuery> queries_;
    std::vector<EarshotHearQuery> hearQueries_;
    std::map<std::uint64_t, std::uint32_t> earCounts_; // by hear query
    std::uint64_t dead_ = 0;

    struct Vehicle {
        EarshotObject object{};
        EarshotVec3 position{};
        EarshotVec3 velocity{};
        double heading = 0; // radians
        double turnRate = 0;
        // Passengers, with their places in the cabin.
        std::vector<std::pair<EarshotSource, EarshotVec3>> sources;
        std::vector<std::pair<EarshotListener, EarshotVec3>> listeners;
    } vehicle_;

    // What the last definition points to.
    earshot::Attenuation attenuation_;
    earshot::Shape area_;
    std::vector<double> corners_;
    std::vector<EarshotCurvePoint> curve_;
    std::vector<EarshotVec3> probes_;
    EarshotObject ignored_{};
};

template <class Id> Id Operations::pick(const std::vector<Id>& ids) {
    if (ids.empty() || dice_.oneIn(40)) {
        return {dead_};
    }
    return ids[dice_.below(static_cast<std::uint32_t>(ids.size()))];
}

template <class Id> void Operations::remove(std::vector<Id>& ids) {
    const Id id = pick(ids);
    const bool held = std::erase_if(ids, [&](Id other) { return other.id == id.id; }) > 0;
    expect(world.destroy(id) == held, "what is alive can be destroyed, and nothing else");
    dead_ = id.id;
}

template <class Id, class Def>
void Operations::addOrRemove(std::vector<Id>& ids, const Def& def, std::size_t most) {
    if (ids.size() >= most || dice_.oneIn(4)) {
        remove(ids);
    } else if (const Id id = world.add(def); id.id != 0) {
        ids.push_back(id);
    }
}

template <class Id, class Def>
void Operations::put(std::vector<Id>& ids, const Def& def, std::size_t most) {
    if (dice_.oneIn(4)) {
        world.set(pick(ids), def);
    } else {
        addOrRemove(ids, def, most);
    }
}
