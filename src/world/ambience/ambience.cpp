// Finds and follows an Ambience's parts. ambience_hearing.cpp works out how they sound.
#include "world/ambience/ambience.h"

namespace earshot::detail {
namespace {

// The usual cost of following the parts, and the least cost of a search, in units of about one ray.
constexpr std::uint32_t usualAreaFollow = 4;
constexpr std::uint32_t leastSearchWork = 50;

// The least and the most metres that a listener walks between searches. Within those limits,
// searches cost `searchWorkPerMetre`, so that an intricate level costs no more than a plain one.
constexpr double leastSearchSpacing = 0.4;
constexpr double mostSearchSpacing = 2;
constexpr double searchWorkPerMetre = 500;
// The least seconds between searches, and the seconds between them while the listener walks. A
// listener that has not moved for `leastSearchInterval` counts as stopped.
constexpr double leastSearchInterval = 0.1;
constexpr double walkingSearchInterval = 0.25;
// A part is lost if its loudness falls below this share of its last value, which is 1 dB less.
constexpr float keptShare = 0.8F;
// A part with at least this share of the energy that it would have in the open, 3 dB less, is at
// the edge of a shadow.
constexpr float nearlyInSight = 0.5F;
// Metres. A part that is found this near to an old one takes over the old one's paths.
constexpr double samePartWithin = 3;
// Metres. A buried part that was lifted onto its floor may lie outside the shape by surface_depth
// plus this.
constexpr double liftMargin = 0.02;

Vec3 placeOf(const Ambience::Scene& scene) {
    return scene.origin != nullptr ? scene.origin->endpoint.place() : scene.ear;
}

std::uint64_t graphRevisionOf(const Ambience::Scene& scene) {
    const EdgeGraph* graph = scene.context.nav.graph.get();
    return scene.origin != nullptr && graph != nullptr ? graph->history.revision() : 0;
}

// The nearest point, if no solid or door hides it.
std::optional<Vec3> nearestInSight(const Ambience::Scene& scene, AreaView& view) {
    if (scene.at.distance == 0 && !scene.traits.outdoors) {
        return scene.at.position;
    }
    const std::optional<Vec3> point = view.inSight(view.ear(), view.nearest());
    return point && view.passed(view.ear(), *point) == 1 ? point : std::nullopt;
}

} // namespace

RoutedSource Ambience::routedFrom(const SourceTraits& traits, const Part& part) {
    RoutedSource source;
    source.position = part.place.world;
    source.attenuation = &traits.attenuation;
    source.ignored = traits.ignored;
    source.diffractionScale = traits.diffractionScale;
    return source;
}

void Ambience::reset(std::uint32_t turn) {
    turn_ = turn;
    areaNodes_.forget();
    openings_.forget();
    resettle();
}

void Ambience::resettle() {
    fresh_ = behind_ = true;
    serial_ = 0;
    lastSearch_ = {};
    changedAt_ = earMovedAt_ = -infinity;
    for (Part& part : parts_) {
        part.live = false;
    }
    smoother_.settle();
}

void Ambience::noteReshaped(double shift) {
    areaNodes_.forget();
    openings_.forget();
    lastSearch_.valid = false;
    moved_ += static_cast<float>(shift);
    behind_ = true;
}

void Ambience::noteBehind() {
    behind_ = true;
    for (Part& part : parts_) {
        part.tracker.noteBehind();
    }
}

// Whether the level has had a change that the last search may not have seen.
bool Ambience::hasLevelChanged(const Scene& scene) const {
    const SearchOrigin* origin = scene.origin;
    return origin != nullptr ? origin->changedAt > lastSearch_.time - origin->searchPeriod
                             : lastSearch_.levelVersion != scene.context.level->version();
}

// Whether another search might find different parts.
bool Ambience::isStale(const Scene& scene) const {
    const PathContext& context = scene.context;
    if (fresh_ || inSight_) {
        return fresh_;
    }
    const Bounds range = Bounds{scene.ear, scene.ear}.grown(scene.traits.area->fadeDistance);
    return !lastSearch_.valid || lastSearch_.ear != scene.ear ||
           lastSearch_.settingsVersion != context.settingsVersion ||
           (scene.origin != nullptr && lastSearch_.originSearches != scene.origin->searches) ||
           (lastSearch_.levelVersion != context.level->version() &&
            context.level->changes().touch(range, lastSearch_.levelVersion, ChangeKind::obstacle));
}

bool Ambience::isSearchDue(const Scene& scene) const {
    const double time = scene.context.time;
    const double since = time - lastSearch_.time;
    if (fresh_ || since < leastSearchInterval || !isStale(scene)) {
        return fresh_;
    }
    const SearchOrigin* origin = scene.origin;
    const bool news = origin != nullptr && lastSearch_.originSearches != origin->searches;
    if (!lastSearch_.valid || (hasLevelChanged(scene) && (news || origin == nullptr))) {
        return true;
    }
    if (time - earMovedAt_ >= leastSearchInterval) {
        return news || since >= walkingSearchInterval;
    }
    const double spacing =
        std::clamp(lastSearch_.work / searchWorkPerMetre, leastSearchSpacing, mostSearchSpacing);
    return glm::distance(lastSearch_.ear, scene.ear) > spacing && since >= walkingSearchInterval;
}

PathTracker::Demand Ambience::demand(const Scene& scene, bool sourceChanged) {
    if (scene.ear != ear_ && !fresh_) {
        earMovedAt_ = scene.context.time;
        behind_ = true;
    }
    behind_ = behind_ || sourceChanged || levelVersion_ != scene.context.level->version() ||
              graphRevision_ != graphRevisionOf(scene);
    PathTracker::Demand all{.follow = behind_ ? usualAreaFollow : 0, .first = fresh_};
    if (isSearchDue(scene)) {
        all.search = std::max(lastSearch_.work, leastSearchWork);
        all.final = scene.origin != nullptr && scene.origin->upToDate;
        all.rough = !lastSearch_.valid;
    }
    for (Part& part : parts_) {
        if (!part.live) {
            continue;
        }
        part.demand = part.tracker.demand(scene.context, *scene.origin,
                                          routedFrom(scene.traits, part), sourceChanged);
        all.follow += part.demand.follow;
        all.search += part.demand.search;
        all.first = all.first || part.demand.first;
        all.final = all.final || part.demand.final;
        all.rough = all.rough || part.demand.rough;
    }
    all.behindDoors = !inSight_ && scene.context.level->hasPassableFaces();
    return all;
}

void Ambience::start(const Scene& scene, Part& part) {
    part.live = true;
    part.heard = {};
    part.unpaid = {};
    part.serial = serial_++;
    part.tracker.reset(turn_, scene.context.time);
}

// Moves the parts with the listener.
void Ambience::follow(const Scene& scene, AreaView& view, const std::optional<Vec3>& inSight) {
    if (inSight) {
        straight_.clear();
        lastSearch_.valid = false;
        const PartFinder::Found nearest{{*inSight}, {}};
        takeParts(scene, view, {&nearest, 1});
        return;
    }
    const float before = straight_.line() ? straight_.line()->loudness : 0;
    straight_.follow(view);
    const float after = straight_.line() ? straight_.line()->loudness : 0;
    lastSearch_.valid = lastSearch_.valid && after >= keptShare * before;
    for (Part& part : parts_) {
        if (!part.live) {
            continue;
        }
        Vec3 point = part.place.in(view.level());
        if (part.edge) {
            const std::optional<AreaPart> next = part.edge->part(view, keptShare * part.loudness);
            if (next) {
                point = next->point;
                part.loudness = next->loudness;
            } else {
                part.edge.reset();
                lastSearch_.valid = false;
            }
        } else if (!lastSearch_.valid) {
            const Vec3 inside = view.shape().nearest(point); // the area may have moved
            point = glm::distance(inside, point) > scene.context.settings.surfaceDepth + liftMargin
                        ? inside
                        : point;
        }
        part.demand.follow += point != part.place.world ? 1 : 0;
        part.place.world = point;
    }
}

void Ambience::takeParts(const Scene& scene, AreaView& view,
                         std::span<const PartFinder::Found> found) {
    if (scene.origin == nullptr) {
        return;
    }
    // Each found part takes over from the nearest old part, if it can.
    const auto gap = [&](const Part& part, std::size_t index) {
        return part.live && index < found.size()
                   ? std::min(samePartWithin,
                              glm::distance(part.place.world, found[index].part.point))
                   : samePartWithin;
    };
    const bool crosswise =
        gap(parts_[1], 0) + gap(parts_[0], 1) < gap(parts_[0], 0) + gap(parts_[1], 1);
    const Body* carrier = view.level().find(scene.origin->endpoint.carried().carrier);
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        Part& part = parts_[crosswise ? 1 - index : index];
        if (index >= found.size()) {
            part.live = false;
            continue;
        }
        const auto& [next, edge] = found[index];
        const bool straightOn =
            inSight_ && part.live && part.tracker.status() == EARSHOT_PATH_DIRECT;
        if (!straightOn &&
            (gap(part, index) >= samePartWithin || !view.inSight(part.place.world, next.point))) {
            start(scene, part);
        }
        part.demand.follow += next.point != part.place.world ? 1 : 0;
        part.place = CarriedPoint::on(carrier, next.point);
        part.loudness = next.loudness;
        part.edge = carrier == nullptr ? edge : std::nullopt;
    }
    loudest_ = crosswise ? 1 : 0;
}

void Ambience::findParts(const Scene& scene, AreaView& view, PartFinder& finder,
                         bool levelChanged) {
    const SearchOrigin& origin = *scene.origin;
    std::array<PartFinder::Found, 2> found;
    std::size_t count = 0;
    // A listener's search from before something moved may lack an edge that is still valid, so
    // offer the current parts as candidates. An up-to-date search decides alone, so that the result
    // does not depend on how the listener got here.
    for (const Part& part : parts_) {
        const Vec3& point = part.place.world;
        if (!origin.upToDate && part.live && part.heard.loudness > 0 &&
            view.sounds(point, view.ear())) {
            // A part that is slipping out of sight yields to any other that is about as loud.
            const bool slipping =
                !part.edge && part.heard.loudness > nearlyInSight * view.loudness(point, 0);
            const float loudness = part.heard.loudness * (slipping ? keptShare : 1);
            found[count++] = {{point, loudness, part.heard.arrival}, part.edge};
        }
    }
    const PartFinder::Found proven = *std::ranges::max_element(
        found, {}, [](const PartFinder::Found& known) { return known.part.loudness; });
    const PartFinder::Result result = finder.find(view, origin.snapshot.get(), areaNodes_,
                                                  std::span(found).first(count), scene.hurried);
    lastSearch_.valid = result.complete;
    count = result.parts.size();
    std::ranges::copy(result.parts, found.begin());
    // A hidden part's loudness is a guess until it has a path, and a poor guess beside a moving
    // door. So the part that it would replace stays too, and the louder of the two is heard.
    if (count == 1 && proven.part.loudness > 0 && !found[0].edge &&
        found[0].part.point != proven.part.point && levelChanged) {
        found[count++] = proven;
    }

    // Where the graph finds nothing, the voxels may still have a path to a nearby part.
    const EdgeGraph::Coverage* coverage =
        origin.snapshot ? &origin.snapshot->graph().fixed().coverage : nullptr;
    const bool gaps = coverage == nullptr || coverage->hills || !coverage->linked;
    if (count == 0 || (count == 1 && gaps && !found[0].edge)) {
        const std::optional<StraightPart::Line>& line = straight_.line();
        const bool byLine = line && (!nearestSounds_ || !line->through.crossesSolid);
        if (const Part* old = loudestPart(); count == 0 && old != nullptr && !origin.upToDate &&
                                             scene.traits.outdoors &&
                                             old->tracker.status() == EARSHOT_PATH_UNREACHABLE) {
            // The room is still sealed. Keeping the old part saves the search that would prove this
            // again.
            found[count++] = {{old->place.world}, {}};
        } else if (byLine || nearestSounds_) {
            found[count++] = {{byLine ? line->point : view.nearest()}, {}};
        }
    }
    takeParts(scene, view, std::span(found).first(count));
}

void Ambience::search(const Scene& scene, AreaView& view, PartFinder& finder) {
    const PathContext& context = scene.context;
    const SearchOrigin* origin = scene.origin;
    const bool levelChanged = !fresh_ && hasLevelChanged(scene);
    changedAt_ = levelChanged ? context.time : changedAt_;
    lastSearch_ = {scene.ear,
                   context.time,
                   origin != nullptr ? origin->searches : 0,
                   context.level->version(),
                   context.settingsVersion,
                   true};
    straight_.find(view);
    if (origin != nullptr) {
        findParts(scene, view, finder, levelChanged);
    }
    view.work += leastSearchWork;
    lastSearch_.work = view.work;
}

PathTracker::Outcome Ambience::track(const Scene& scene, AreaView& view, PathTracker::Plan plan,
                                     PairScratch& scratch) {
    PathTracker::Outcome all;
    for (Part& part : parts_) {
        if (!part.live) {
            continue;
        }
        PathTracker::Plan own = plan;
        if (part.tracker.status() == EARSHOT_PATH_OFF) {
            own.service = Service::full;
        } else if (!part.demand.any()) {
            own = {Service::coast, false, false};
        }
        const PathTracker::Outcome outcome = part.tracker.update(
            scene.context, *scene.origin, routedFrom(scene.traits, part), own, scratch.paths);
        if (inSight_) {
            part.unpaid = {};
        } else if (plan.service != Service::coast || own.service != Service::coast) {
            measureOpenings(scene, view, part, scratch.route);
        }
        all.followWork += outcome.followWork;
        all.searchWork += outcome.searchWork;
        all.searched = all.searched || outcome.searched;
        all.needsMapping = all.needsMapping || outcome.needsMapping;
    }
    return all;
}

PathTracker::Outcome Ambience::update(const Scene& scene, PathTracker::Plan plan,
                                      PairScratch& scratch) {
    const bool searches = fresh_ || (plan.search && isSearchDue(scene));
    routed_ = scene.origin != nullptr;
    moved_ += fresh_ ? 0 : static_cast<float>(glm::distance(ear_, scene.ear));
    ear_ = scene.ear;

    AreaView view(scene.context, scene.traits, placeOf(scene));
    if (std::exchange(settingsVersion_, scene.context.settingsVersion) !=
        scene.context.settingsVersion) {
        areaNodes_.forget();
        openings_.forget();
    }
    if (routed_) {
        view.countOpenings(openings_, scratch.paths.shortener.openings);
    }
    std::uint32_t followWork = 0;
    if (searches || (behind_ && plan.service != Service::coast)) {
        std::optional<Vec3> inSight = nearestInSight(scene, view);
        nearestSounds_ = view.sounds(inSight.value_or(view.nearest()), view.ear());
        nearestKept_ = inSight ? view.keptFrom(*inSight) : 1;
        inSight = nearestSounds_ && nearestKept_ == 1 ? inSight : std::nullopt;
        const bool wasInSight = std::exchange(inSight_, inSight.has_value());
        if (inSight_ || !fresh_) {
            follow(scene, view, inSight);
        }
        followWork = std::exchange(view.work, 0);
        // When the nearest point goes out of sight, search without waiting for a turn, because the
        // loss may be sudden.
        if (!inSight_ && (searches || (wasInSight && scene.context.time - lastSearch_.time >=
                                                         leastSearchInterval))) {
            changedAt_ = wasInSight && moved_ == 0 ? scene.context.time : changedAt_;
            search(scene, view, scratch.parts);
        } else if (inSight_ && !wasInSight && moved_ == 0) {
            changedAt_ = scene.context.time;
        }
        fresh_ = behind_ = false;
        levelVersion_ = scene.context.level->version();
        graphRevision_ = graphRevisionOf(scene);
    } else if (Part& part = parts_[loudest_]; behind_ && inSight_ && part.live) {
        part.place.world = view.nearest(); // assumed to stay in sight until the next test
    }
    const std::uint32_t searchWork = std::exchange(view.work, 0);
    PathTracker::Outcome outcome = track(scene, view, plan, scratch);
    outcome.followWork += followWork + view.work;
    outcome.searchWork += searchWork;
    return outcome;
}

bool Ambience::steady() const {
    return smoother_.steady() && std::ranges::all_of(parts_, [](const Part& part) {
               return !part.live || part.tracker.steady();
           });
}

bool Ambience::atRest(const Scene& scene) const {
    return smoother_.steady() && !behind_ && !isStale(scene) &&
           std::ranges::all_of(parts_, [&](const Part& part) {
               return !part.live || part.tracker.atRest(*scene.origin);
           });
}

std::int32_t Ambience::status() const {
    if (const Part* part = loudestPart()) {
        return part->tracker.status();
    }
    return routed_ ? EARSHOT_PATH_UNREACHABLE : EARSHOT_PATH_OFF;
}

} // namespace earshot::detail
