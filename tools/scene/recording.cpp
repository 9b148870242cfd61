#include "scene/recording.h"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace earshot::scene {
namespace {

template <typename Taken> const Step& lastStep(const Recorded& thing, Taken isTaken) {
    static constexpr Step notYet, always = [] {
        Step step;
        step.present = true;
        return step;
    }();
    if (!thing.life) {
        return always;
    }
    const std::vector<Step>& steps = thing.life->steps;
    const auto next = std::partition_point(steps.begin(), steps.end(), isTaken);
    return next == steps.begin() ? notYet : next[-1];
}

// For numbers, and for structs of them with no padding.
template <typename Value> bool sameValue(const Value& a, const Value& b) {
    static_assert(std::is_trivially_copyable_v<Value>);
    return std::memcmp(&a, &b, sizeof a) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
}
bool sameValue(const std::string& a, const std::string& b) { return a == b; }
bool sameValue(const MeshFrame& a, const MeshFrame& b);
bool sameValue(const Shape& a, const Shape& b);
bool sameValue(const Attenuation& a, const Attenuation& b);
bool sameValue(const Occlusion& a, const Occlusion& b);

template <typename Value>
bool sameValue(const std::optional<Value>& a, const std::optional<Value>& b) {
    return a && b ? sameValue(*a, *b) : !a && !b;
}
template <typename Item> bool sameValue(const std::vector<Item>& a, const std::vector<Item>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const Item& x, const Item& y) { return sameValue(x, y); });
}

template <auto... Members, typename Struct> bool sameIn(const Struct& a, const Struct& b) {
    return (sameValue(a.*Members, b.*Members) && ...);
}
bool sameValue(const MeshFrame& a, const MeshFrame& b) {
    return a.metresPerUnit == b.metresPerUnit && a.upAxis == b.upAxis;
}
bool sameValue(const Shape& a, const Shape& b) {
    return sameIn<&Shape::kind, &Shape::box, &Shape::center, &Shape::radius, &Shape::points,
                  &Shape::bottom, &Shape::top, &Shape::fadeDistance>(a, b);
}
bool sameValue(const Attenuation& a, const Attenuation& b) {
    return sameIn<&Attenuation::model, &Attenuation::beyondMax, &Attenuation::minDistance,
                  &Attenuation::maxDistance, &Attenuation::rolloff, &Attenuation::points>(a, b);
}
bool sameValue(const Occlusion& a, const Occlusion& b) {
    return sameIn<&Occlusion::mode, &Occlusion::layers, &Occlusion::ignore, &Occlusion::maxHits,
                  &Occlusion::probes, &Occlusion::sensitivity, &Occlusion::anchor>(a, b);
}

// A key of the scene file, and the members that hold it.
struct RevisableKey {
    std::string_view name;
    bool (*same)(const Definition&, const Definition&);
    void (*copy)(Definition&, const Definition&);
};

template <typename Entry, auto... Members> RevisableKey keyFor(std::string_view name) {
    return {name,
            [](const Definition& a, const Definition& b) {
                return sameIn<Members...>(std::get<Entry>(a), std::get<Entry>(b));
            },
            [](Definition& to, const Definition& from) {
                ((std::get<Entry>(to).*Members = std::get<Entry>(from).*Members), ...);
            }};
}

const std::vector<RevisableKey>& keyTable(size_t subject) {
    using S = EarshotSettings;
    static const std::array<std::vector<RevisableKey>, std::variant_size_v<Definition>> tables{{
        {keyFor<S, &S::occlusion_max_distance>("occlusion_max_distance"),
         keyFor<S, &S::occlusion_max_sync_distance>("occlusion_max_sync_distance"),
         keyFor<S, &S::full_obstruction_max_distance>("full_obstruction_max_distance"),
         keyFor<S, &S::smoothing_time>("smoothing_time"),
         keyFor<S, &S::path_interval>("path_interval"),
         keyFor<S, &S::path_max_length>("path_max_length"),
         keyFor<S, &S::path_layers>("path_layers"), keyFor<S, &S::surface_depth>("surface_depth"),
         keyFor<S, &S::diffraction_strength>("diffraction_strength"),
         keyFor<S, &S::wet_rolloff>("wet_rolloff"), keyFor<S, &S::air_absorption>("air_absorption"),
         keyFor<S, &S::temperature>("temperature"), keyFor<S, &S::humidity>("humidity"),
         keyFor<S, &S::ray_budget>("ray_budget"), keyFor<S, &S::search_budget>("search_budget"),
         keyFor<S, &S::echo_sources>("echo_sources")},
        {keyFor<Volume, &Volume::bounds>("bounds"),
         keyFor<Volume, &Volume::voxelSize>("voxel_size"),
         keyFor<Volume, &Volume::memoryBudget>("memory_budget")},
        {keyFor<Material, &Material::obstruction>("obstruction"),
         keyFor<Material, &Material::transmissionLoss>("transmission_loss"),
         keyFor<Material, &Material::absorption>("absorption"),
         keyFor<Material, &Material::scattering>("scattering"),
         keyFor<Material, &Material::thickness>("thickness"),
         keyFor<Material, &Material::passable>("passable")},
        {keyFor<Object, &Object::mesh, &Object::frame, &Object::box>("mesh"),
         keyFor<Object, &Object::material>("material"),
         keyFor<Object, &Object::obstruction>("obstruction"),
         keyFor<Object, &Object::scale>("scale"), keyFor<Object, &Object::layer>("layer"),
         keyFor<Object, &Object::door>("door"), keyFor<Object, &Object::raysOnly>("rays_only")},
        {keyFor<Environment, &Environment::shape>("shape"),
         keyFor<Environment, &Environment::decayTime>("decay_time"),
         keyFor<Environment, &Environment::priority>("priority")},
        {},
        {keyFor<Source, &Source::wetGain>("wet_gain"),
         keyFor<Source, &Source::priority>("priority"), keyFor<Source, &Source::radius>("radius"),
         keyFor<Source, &Source::diffractionScale>("diffraction_scale"),
         keyFor<Source, &Source::attenuation>("attenuation"), keyFor<Source, &Source::cone>("cone"),
         keyFor<Source, &Source::occlusion>("occlusion"),
         keyFor<Source, &Source::pathing>("pathing"),
         keyFor<Source, &Source::reflections>("reflections"),
         keyFor<Source, &Source::area, &Source::outdoors>("area")},
    }};
    return tables.at(subject);
}

} // namespace

size_t Recording::stepsBy(double time) const {
    const auto next = std::partition_point(updates.begin() + 1, updates.end(),
                                           [&](const Update& each) { return each.time <= time; });
    return next[-1].steps;
}

const Step& stepAt(const Recorded& thing, double time) {
    return lastStep(thing, [&](const Step& step) { return step.time <= std::max(time, 0.0); });
}

const Step& stepAt(const Recorded& thing, Moment moment) {
    return lastStep(thing, [&](const Step& step) { return step.order < moment.steps; });
}

std::vector<std::string_view> keysIn(Subject subject, KeyMask keys) {
    std::vector<std::string_view> names;
    for (const RevisableKey& key : keyTable(static_cast<size_t>(subject))) {
        if ((keys & 1) != 0) {
            names.push_back(key.name);
        }
        keys >>= 1;
    }
    return names;
}

KeyMask maskOf(Subject subject, std::string_view key) {
    const auto& table = keyTable(static_cast<size_t>(subject));
    const auto found = std::find_if(table.begin(), table.end(),
                                    [&](const RevisableKey& each) { return each.name == key; });
    return found == table.end() ? 0 : KeyMask{1} << (found - table.begin());
}

KeyMask differingKeys(const Definition& a, const Definition& b) {
    assert(a.index() == b.index());
    const auto& table = keyTable(a.index());
    KeyMask keys = 0;
    for (size_t bit = 0; bit < table.size(); ++bit) {
        keys |= table[bit].same(a, b) ? 0 : KeyMask{1} << bit;
    }
    return keys;
}

void copyKeys(Definition& to, const Definition& from, KeyMask keys) {
    assert(to.index() == from.index());
    const auto& table = keyTable(to.index());
    for (size_t bit = 0; bit < table.size(); ++bit) {
        if ((keys >> bit & 1) != 0) {
            table[bit].copy(to, from);
        }
    }
}

Definition blankDefinition(Subject subject) {
    static const std::array<Definition, std::variant_size_v<Definition>> blanks{
        defaultSettings(), Volume(), Material(), Object(), Environment(), Listener(), Source()};
    return blanks.at(static_cast<size_t>(subject));
}

} // namespace earshot::scene
