// A listener: what the host last set, what the last update saw, and its state for each source.
#pragma once

#include "paths/search/listener_search.h"
#include "world/update/pair.h"

namespace earshot::detail {

class Echoing;
class Reverberation;

// The position and orientation that results are heard from.
struct Viewpoint {
    Vec3 position{0};
    glm::mat3 facing{1};
    std::optional<Vec3f> fromCamera; // the offset from a third-person camera to `position`
};

struct Listener {
    // These are as the host last set them.
    Pose pose;
    Pose camera;
    bool thirdPerson = false;
    Name name;
    bool jumped = true;

    // These are as the last update saw them.
    bool seen = false;
    std::uint64_t id = 0;
    bool moved = false;
    bool settling = false;
    double step = 0; // metres moved
    Viewpoint viewpoint;
    RayEnd rayEnd;
    float energy = 0;       // the sum of the squares of its pairs' loudness
    float energyBefore = 0; // `energy` in the previous update
    float loudReach = 0;    // metres: the longest path of a loud pair
    std::shared_ptr<ListenerSearch> search;
    std::shared_ptr<Reverberation> reverberation; // null until some source has reflections
    std::shared_ptr<Echoing> echoing;             // likewise
    Vector<Pair> pairs;                           // by the source's slot

    // The listener's position for paths. A listener inside a wall hears from its last place in the
    // air. `search` must not be null.
    Vec3 placeInAir() const { return search->origin().endpoint.place(); }
};

} // namespace earshot::detail
