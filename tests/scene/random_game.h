// A seeded game that makes every kind of call that a recording holds, in a small building.
#pragma once

#include "scene/conventions.h"

#include <earshot/earshot.hpp>
#include <earshot/scene.h>

#include <map>
#include <random>

namespace earshot::test {

struct GameRules {
    unsigned seed = 1;
    float unitsPerMetre = 1;
    int32_t up = EARSHOT_UP_Y, handedness = EARSHOT_RIGHT_HANDED;
    bool shiftsOrigin = false;
    bool reflections = false;
};

// Occlusion, obstruction, the dry and wet gains, and the spread: no convention changes these.
using Heard = std::vector<float>;
// By "listener,source".
using Hearing = std::map<std::string, Heard>;

Heard heardIn(const EarshotResult& result);

class RandomGame {
public:
    // The world is deterministic, and empty.
    explicit RandomGame(const GameRules& rules);

    void buildLevel();
    // Makes some calls and an update.
    Hearing playFrame();
    EarshotWorld* world() const { return world_.get(); }

private:
    template <typename Id> struct Named {
        Id id;
        std::string name;
    };

    double between(double low, double high);
    float share() { return static_cast<float>(between(0, 1)); }
    bool chance(double odds) { return between(0, 1) < odds; }
    template <typename Item> Item& anyOf(std::vector<Item>& items);
    template <typename Item> Item takeAny(std::vector<Item>& items);
    std::string nextName(const char* noun) { return noun + std::to_string(++names_); }

    // Each takes or picks the scene's metres, and gives the host's numbers.
    EarshotVec3 at(EarshotVec3 point) const;
    EarshotPose anyPose();
    EarshotPose near(EarshotPose pose);
    EarshotMesh box(EarshotVec3 min, EarshotVec3 max);
    const EarshotShape* anyShape();

    void addMaterial();
    EarshotObject addObject(EarshotMesh mesh, EarshotPose pose, bool door);
    void addListener();
    void addSource();
    void changeLevel();
    void changeProps();
    void changeSources();
    void redefine(SourceDef& def);
    void changeListeners();
    void changeWorld();

    GameRules rules_;
    std::unique_ptr<EarshotWorld, void (*)(EarshotWorld*)> world_;
    scene::Conversion toHost_;
    std::mt19937 engine_;
    EarshotVec3 origin_{};
    unsigned names_ = 0;
    EarshotObject door_{};
    std::vector<EarshotMaterial> materials_;
    std::vector<EarshotObject> props_;
    std::vector<EarshotEnvironment> environments_;
    std::vector<Named<EarshotListener>> listeners_;
    std::vector<Named<EarshotSource>> sources_;
    // What the last definition points to.
    earshot::Shape shape_;
    std::array<double, 6> corners_{};
    earshot::Attenuation attenuation_;
    std::array<EarshotCurvePoint, 2> curve_{};
    std::array<EarshotVec3, 2> probes_{};
};

} // namespace earshot::test
