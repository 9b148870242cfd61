#include "cli/scene_info.h"

#include "scene/format.h"
#include "scene/text.h"
#include "scene/timeline.h"

#include <algorithm>
#include <map>

namespace earshot::cli {
namespace {

struct Population {
    size_t all = 0, mostAtOnce = 0;
};

Population populationOf(const scene::Scene& scene, scene::Subject wanted) {
    Population population;
    int64_t present = 0;
    std::map<double, int64_t> changes; // by time
    scene::forEachThing(scene, [&](scene::Subject subject, size_t, const scene::Recorded& thing) {
        if (subject != wanted) {
            return;
        }
        ++population.all;
        ++changes[thing.life ? thing.life->steps.front().time : 0];
        if (thing.life && !thing.life->steps.back().present) {
            --changes[thing.life->steps.back().time];
        }
    });
    for (const auto& [time, change] : changes) {
        present += change;
        population.mostAtOnce = std::max(population.mostAtOnce, static_cast<size_t>(present));
    }
    return population;
}

} // namespace

std::string sceneInfo(const scene::Scene& scene, bool asJson) {
    std::string text;
    const auto add = [&](std::string name, const std::string& json, const std::string& plain) {
        if (asJson) {
            text.append(text.empty() ? "{" : ", ").append(scene::jsonString(name)).append(": ") +=
                json;
        } else {
            std::replace(name.begin(), name.end(), '_', ' ');
            name.resize(16, ' ');
            text.append(name).append(plain) += '\n';
        }
    };
    const double duration = scene::durationOf(scene);
    add("duration", scene::numberText(duration),
        scene::numberText(static_cast<float>(duration)) + " s");
    const std::string frames = std::to_string(scene::lastFrameOf(scene) + 1);
    add("frames", frames, frames);
    if (scene.recording) {
        const std::string missed = std::to_string(scene.recording->missedUpdates);
        add("missed_updates", missed, missed + " before the recording starts");
    }
    using scene::Subject;
    for (const Subject subject :
         {Subject::Object, Subject::Environment, Subject::Listener, Subject::Source}) {
        const auto [all, mostAtOnce] = populationOf(scene, subject);
        const std::string count = std::to_string(all), most = std::to_string(mostAtOnce);
        add(std::string(scene::format::subjects.at(static_cast<size_t>(subject))) + "s",
            std::string(R"({"all": )").append(count).append(R"(, "most_at_once": )").append(most) +
                "}",
            all == mostAtOnce ? count
                              : std::string(count).append(", at most ").append(most) + " at once");
    }
    return asJson ? text + "}\n" : text;
}

} // namespace earshot::cli
