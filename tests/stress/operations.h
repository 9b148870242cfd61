// Random calls on one world, valid and not, with checks that must hold whatever they were.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <earshot/earshot.hpp>

#include "stress/dice.h"

class Operations {
public:
    Operations(Dice& dice, const EarshotWorldDef& def);

    // Puts in a few things, so that even a short run of steps has something to hear.
    void furnish();
    void step();

    earshot::World world;
    std::vector<EarshotSource> sources;
    std::vector<EarshotListener> listeners;
    std::vector<EarshotResult> results; // the last that were read
    std::string fault;                  // the first promise broken, if any

private:
    // Mostly a live id, but also a dead one or none.
    template <class Id> Id pick(const std::vector<Id>& ids);
    template <class Id> void remove(std::vector<Id>& ids);
    // Adds a thing, or sets one; with `most` of them already, destroys one instead of adding.
    template <class Id, class Def> void put(std::vector<Id>& ids, const Def& def, std::size_t most);
    EarshotPose nudged(EarshotPose pose);
    earshot::Shape shape();
    earshot::SourceDef sourceDef();

    void changeMaterials();
    void changeMeshes();
    void changeObjects();
    void changeListeners();
    void changeEnvironments();
    void changeSettings();
    void moveSomething();
    void query();
    void queryHearing();
    void read();
    void check(const EarshotResult& result);
    void checkReflections(const EarshotResult& result);
    void check(const EarshotPath& path);
    void expect(bool holds, const char* promise);

    Dice& dice_;
    std::vector<EarshotMaterial> materials_;
    std::vector<EarshotMesh> meshes_;
    std::vector<EarshotObject> objects_;
    std::vector<EarshotEnvironment> environments_;
    std::vector<EarshotPathQuery> queries_;
    std::vector<EarshotHearQuery> hearQueries_;
    std::map<std::uint64_t, std::uint32_t> earCounts_; // by hear query
    std::uint64_t dead_ = 0;

    // What the last definition points to.
    earshot::Attenuation attenuation_;
    earshot::Shape area_;
    std::vector<double> corners_;
    std::vector<EarshotCurvePoint> curve_;
    std::vector<EarshotVec3> probes_;
    EarshotObject ignored_{};
};
