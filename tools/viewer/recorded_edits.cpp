#include "viewer/recorded_edits.h"

#include "scene/scene_file.h"
#include "scene/timeline.h"
#include "viewer/edits.h"

#include <algorithm>

namespace earshot::viewer {
namespace {

// The members that a step's `on` and `level` stand for.
auto membersOf(const scene::Source& /*entry*/) {
    return std::pair(&scene::Source::playing, &scene::Source::gain);
}
auto membersOf(const scene::Object& /*entry*/) {
    return std::pair(&scene::Object::enabled, &scene::Object::openness);
}

scene::KeyMask revisedKeys(const scene::Recorded& thing, const scene::Step& step) {
    return step.revision == scene::Step::none ? 0 : thing.life->revisions[step.revision].keys;
}

template <typename Entry> Entry played(const Entry& entry, double time) {
    const scene::Step& step = scene::stepAt(entry.recorded, time);
    const auto [on, level] = membersOf(entry);
    std::optional<Entry> copy;
    Entry now = scene::revised(entry, entry.recorded, step, copy);
    now.*on = step.on.value_or(now.*on);
    now.*level = step.level.value_or(now.*level);
    if (step.pose != scene::Step::none) {
        now.position = scene::positionAt(entry, time);
        now.rotation = scene::rotationAt(entry, time);
    }
    return now;
}

// `entry`, but with the values of `other` for whatever the game had changed.
template <typename Entry>
Entry withPlayedKeysOf(const Entry& other, const Entry& entry, double time) {
    const scene::Step& step = scene::stepAt(entry.recorded, time);
    const auto [on, level] = membersOf(entry);
    scene::Definition definition = entry;
    scene::copyKeys(definition, other, revisedKeys(entry.recorded, step));
    Entry mixed = std::get<Entry>(std::move(definition));
    mixed.*on = (step.on ? other : entry).*on;
    mixed.*level = (step.level ? other : entry).*level;
    if (step.pose != scene::Step::none) {
        mixed.position = other.position;
        mixed.rotation = other.rotation;
    }
    return mixed;
}

template <typename Entry>
void editPlayed(Workbench& bench, Entry& entry, const std::function<void()>& edit) {
    if (!entry.recorded.life) {
        edit();
        return;
    }
    const Entry own = entry, shown = played(entry, bench.time);
    entry = shown;
    edit();
    if (scene::formatDefinition(entry) !=
        scene::formatDefinition(withPlayedKeysOf(shown, entry, bench.time))) {
        bench.sayOnce(followsRecording);
    }
    entry = withPlayedKeysOf(own, entry, bench.time);
}

} // namespace

scene::Source asPlayed(const scene::Source& entry, double time) { return played(entry, time); }
scene::Object asPlayed(const scene::Object& entry, double time) { return played(entry, time); }

bool isRevised(const scene::Source& entry, double time, std::string_view key) {
    return (revisedKeys(entry.recorded, scene::stepAt(entry.recorded, time)) &
            scene::maskOf(scene::Subject::Source, key)) != 0;
}

bool isPlacedByRecording(const Workbench& bench, Handle handle) {
    const auto isMoved = [](const scene::Motion& motion) {
        const auto moves = [](const scene::Step& step) { return step.pose != scene::Step::none; };
        return motion.recorded.life && std::ranges::any_of(motion.recorded.life->steps, moves);
    };
    if (handle.kind == Handle::Kind::Listener) {
        return isMoved(bench.scene().listeners[handle.index]);
    }
    if (handle.kind == Handle::Kind::Object) {
        return isMoved(bench.scene().objects[handle.index]);
    }
    const scene::Source& source = bench.scene().sources[handle.index];
    return handle.kind == Handle::Kind::Probe
               ? isRevised(source, bench.time, "occlusion")
               : isMoved(source) || isRevised(source, bench.time, "area");
}

void editAsPlayed(Workbench& bench, scene::Source& entry, const std::function<void()>& edit) {
    editPlayed(bench, entry, edit);
}
void editAsPlayed(Workbench& bench, scene::Object& entry, const std::function<void()>& edit) {
    editPlayed(bench, entry, edit);
}

template <typename Entry>
void editAsPlayed(Workbench& bench, Entry& entry, const scene::Recorded& thing,
                  const std::function<void()>& edit) {
    const std::shared_ptr<const scene::Track> life = thing.life;
    if (!life || life->revisions.empty()) {
        edit();
        return;
    }
    const scene::Step& step = scene::stepAt(thing, bench.time);
    const scene::KeyMask setNow = revisedKeys(thing, step);
    scene::KeyMask setEver = 0;
    for (const scene::Revision& revision : life->revisions) {
        setEver |= revision.keys;
    }
    std::optional<Entry> copy;
    const Entry own = entry, shown = scene::revised(entry, thing, step, copy);
    entry = shown;
    edit();
    scene::Definition result = entry;
    const scene::KeyMask edited = scene::differingKeys(result, shown);
    const auto firstOf = [&](scene::KeyMask keys) {
        return std::string(scene::keysIn(life->subject, keys)[0]);
    };
    if ((edited & setNow) != 0) {
        bench.sayOnce("The recording sets " + firstOf(edited & setNow) +
                      ", so the edit is refused");
    } else if ((edited & setEver) != 0) {
        bench.sayOnce("The recording changes " + firstOf(edited & setEver) +
                      " later, and the edit holds only until then");
    }
    scene::copyKeys(result, own, setNow);
    entry = std::get<Entry>(std::move(result));
}

using Edit = const std::function<void()>&;
template void editAsPlayed(Workbench&, EarshotSettings&, const scene::Recorded&, Edit);
template void editAsPlayed(Workbench&, scene::Volume&, const scene::Recorded&, Edit);
template void editAsPlayed(Workbench&, scene::Material&, const scene::Recorded&, Edit);
template void editAsPlayed(Workbench&, scene::Environment&, const scene::Recorded&, Edit);

void takeOver(Workbench& bench, Handle handle) {
    const auto release = [&](auto& entry) {
        entry = asPlayed(entry, bench.time);
        entry.recorded = {};
        bench.say("Took over " + entry.name);
    };
    if (handle.kind == Handle::Kind::Object) {
        scene::Object& object = bench.scene().objects[handle.index];
        const std::string own = object.mesh;
        release(object);
        object.mesh = object.mesh == own ? own : pathFrom(bench.scene(), object.mesh);
    } else {
        release(bench.scene().sources[handle.index]);
    }
    bench.document.touch();
}

} // namespace earshot::viewer
