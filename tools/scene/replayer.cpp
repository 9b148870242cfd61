#include "scene/replayer.h"

#include <algorithm>
#include <cassert>

namespace earshot::scene {

Replayer::Replayer(const Scene& scene, Stage& stage, EarshotWorld* world, Moment moment)
    : scene_(scene), stage_(stage), world_(world), now_(moment),
      owners_(scene.recording->tracks.size()) {
    forEachThing(scene, [&](Subject subject, size_t index, const Recorded& thing) {
        if (thing.track && thing.life) {
            owners_.at(*thing.track) = {subject, index, &thing};
        }
    });
}

void Replayer::move(const Owner& owner, const Step& step) {
    const EarshotPose& pose = owner.thing->life->poses[step.pose];
    const uint32_t flags = step.verb == Verb::Teleport ? EARSHOT_MOVE_TELEPORT : 0;
    if (owner.subject == Subject::Source) {
        check(
            earshot_sources_set_poses(world_, &stage_.sources()[owner.index], 1, &pose, 0, flags));
    } else if (owner.subject == Subject::Listener) {
        check(earshot_listener_set_pose(world_, stage_.listeners()[owner.index], &pose, flags));
    } else {
        const EarshotPose placed = stage_.meshPose(owner.index, pose);
        check(earshot_objects_set_poses(world_, &stage_.objects()[owner.index], 1, &placed, 0));
    }
}

void Replayer::makeCall(const Owner& owner) {
    const Step& step = stepAt(*owner.thing, now_);
    if (step.verb == Verb::Move || step.verb == Verb::Teleport) {
        move(owner, step);
    } else if (step.verb == Verb::Play) {
        check(earshot_sources_set_playing(world_, &stage_.sources()[owner.index], 1,
                                          step.on == true ? 1 : 0));
    } else if (step.verb == Verb::Open) {
        const float openness = step.level.value_or(0);
        check(
            earshot_objects_set_openness(world_, &stage_.objects()[owner.index], 1, &openness, 0));
    } else {
        stage_.put(scene_, owner.subject, owner.index, now_);
    }
}

void Replayer::playTo(Moment moment) {
    assert(moment.steps >= now_.steps);
    now_.time = moment.time;
    while (now_.steps < moment.steps) {
        if (const Owner& owner = owners_[scene_.recording->order[now_.steps++]]; owner.thing) {
            makeCall(owner);
        }
    }
}

void Replayer::jumpTo(Moment moment) {
    const auto putChanged = [&](bool present) {
        forEachThing(scene_, [&](Subject subject, size_t index, const Recorded& thing) {
            const Step& step = stepAt(thing, moment);
            // A source may name an object that has just come back under a new id.
            const bool stale =
                &step != &stepAt(thing, now_) || (subject == Subject::Source && step.present);
            if (thing.life && stale && step.present == present) {
                stage_.put(scene_, subject, index, moment);
            }
        });
    };
    const auto comesBack = [&](const Material& material) {
        return stepAt(material.recorded, now_).verb == Verb::Remove &&
               stepAt(material.recorded, moment).verb != Verb::Remove;
    };
    // Remove things before adding others, since a world has room for only a few listeners.
    putChanged(false);
    if (std::any_of(scene_.materials.begin(), scene_.materials.end(), comesBack)) {
        stage_.apply(scene_, moment); // the meshes that name it must be made again
    } else {
        putChanged(true);
    }
    now_ = moment;
}

} // namespace earshot::scene
