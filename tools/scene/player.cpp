#include "scene/player.h"

#include "scene/animator.h"
#include "scene/replayer.h"
#include "scene/text.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace earshot::scene {
namespace {

// Holds the library's warnings, which come from any thread, for the player's own.
class WarningQueue {
public:
    static void log(void* user, int32_t level, const char* message) {
        if (level >= EARSHOT_LOG_WARNING) {
            auto& queue = *static_cast<WarningQueue*>(user);
            const std::lock_guard lock(queue.mutex_);
            queue.messages_.emplace_back(message);
        }
    }

    std::vector<std::string> take() {
        const std::lock_guard lock(mutex_);
        return std::move(messages_);
    }

private:
    std::mutex mutex_;
    std::vector<std::string> messages_;
};

using OwnedWorld = std::unique_ptr<EarshotWorld, void (*)(EarshotWorld*)>;

OwnedWorld createWorld(const PlayerOptions& options, WarningQueue& warnings) {
    EarshotWorldDef def;
    earshot_world_def_init(&def, sizeof def);
    def.threads = options.threads;
    def.deterministic = options.deterministic ? 1 : 0;
    def.user = &warnings;
    def.log = WarningQueue::log;
    EarshotWorld* world = nullptr;
    check(earshot_world_create(&def, &world));
    return {world, earshot_world_destroy};
}

template <typename Entry>
size_t indexByName(const Scene& scene, const std::vector<Entry>& entries, const std::string& name,
                   const char* noun) {
    std::vector<std::string_view> known;
    for (size_t i = 0; i < entries.size(); ++i) {
        if (entries[i].name == name) {
            return i;
        }
        known.push_back(entries[i].name);
    }
    throw Error(scene.path + ": no " + noun + " is named " + inQuotes(name) +
                suggestion(name, known));
}

} // namespace

struct Player::State {
    State(Scene first, PlayerOptions given)
        : scene(std::move(first)), options(std::move(given)), world(createWorld(options, warnings)),
          stage(world.get(), options.warn, !options.onlyPresent) {
        if (options.stampOf) {
            stage.stampMeshesBy(options.stampOf);
        }
    }

    void restartAnimator() {
        animator.emplace(scene, stage, world.get(), now.time);
        replayer.reset();
        if (scene.recording) {
            replayer = std::make_unique<Replayer>(scene, stage, world.get(), now);
        }
    }

    void moveTo(Moment moment, bool jump) {
        within(scene.path, [&] {
            const bool skips = jump || moment.steps < now.steps;
            if (replayer) {
                skips ? replayer->jumpTo(moment) : replayer->playTo(moment);
            }
            animator->moveTo(moment.time, jump);
        });
        now = moment;
    }

    // If the scene asks for a voxel size, refuse to fall back on a larger one.
    void checkVoxelSize() const {
        const auto asked = scene.volume.voxelSize;
        // Asking for progress has the air mapped, even with no routed source. A recorded game
        // took whatever size fitted.
        if (!asked || scene.recording) {
            return;
        }
        EarshotProgress progress;
        earshot_progress_init(&progress, sizeof progress);
        check(earshot_world_get_progress(world.get(), &progress));
        if (progress.voxel_size > *asked * 1.001F) {
            const double fits = std::ceil(progress.voxel_size * 1000 - 0.01) / 1000;
            throw Error(scene.path + ": volume.voxel_size: air mapped at " + numberText(*asked) +
                        " m does not fit the memory_budget of " +
                        std::to_string(scene.volume.memoryBudget) + " MB; a voxel_size of " +
                        numberText(fits) + " would fit");
        }
    }

    Scene scene;
    PlayerOptions options;
    WarningQueue warnings;
    OwnedWorld world;
    Stage stage;
    std::optional<Animator> animator;
    std::unique_ptr<Replayer> replayer;
    Moment now;
};

Player::Player(Scene scene, PlayerOptions options)
    : state_(std::make_unique<State>(std::move(scene), std::move(options))) {
    // A recording's things are made in the game's order, which the first of its steps give.
    state_->stage.apply(state_->scene, {});
    state_->restartAnimator();
    const Recording* recording = state_->scene.recording.get();
    if (recording == nullptr) {
        return;
    }
    state_->moveTo({0, recording->updates[0].steps}, false);
    if (recording->missedUpdates > 0 && state_->options.warn) {
        state_->options.warn(
            state_->scene.path + ": the recording starts after " +
            std::to_string(recording->missedUpdates) +
            " of the game's updates, so its results are near the game's, not equal to them");
    }
}

Player::~Player() = default;

void Player::advanceTo(double time) {
    const double seconds = time - state_->now.time;
    applyKeyframes(time, seconds < 0);
    update(std::max(seconds, 0.0));
}

void Player::seek(double time) {
    applyKeyframes(time, true);
    update(0);
}

void Player::playFrame(int64_t frame) {
    const Recording* recording = scene().recording.get();
    const auto index = static_cast<size_t>(frame);
    if (recording == nullptr || index >= recording->updates.size()) {
        advanceTo(timeOfFrame(scene(), frame));
        return;
    }
    const Recording::Update& next = recording->updates[index];
    state_->moveTo({next.time, next.steps}, next.steps < state_->now.steps);
    if (index == recording->mappedFrom) {
        EarshotProgress progress;
        earshot_progress_init(&progress, sizeof progress);
        check(earshot_world_get_progress(world(), &progress));
    }
    update(next.seconds);
}

void Player::applyKeyframes(double time, bool jump) {
    state_->moveTo(momentOf(scene(), time), jump);
}

void Player::update(double seconds) {
    check(earshot_world_update(world(), seconds), state_->scene.path);
    const std::vector<std::string> warnings = state_->warnings.take();
    state_->checkVoxelSize();
    for (size_t i = 0; state_->options.warn && i < warnings.size(); ++i) {
        state_->options.warn(state_->scene.path + ": " + warnings[i]);
    }
}

void Player::setScene(Scene scene) {
    const Moment moment = momentOf(scene, time());
    try {
        state_->stage.apply(scene, moment);
    } catch (const Error&) {
        try {
            state_->stage.apply(state_->scene, state_->now);
        } catch (const Error&) {
            // A file of the old scene has gone bad too. Files are read before anything is placed,
            // so its things still stand, and the first error is the one to report.
        }
        throw;
    }
    state_->scene = std::move(scene);
    state_->now = moment;
    state_->restartAnimator();
}

const Scene& Player::scene() const { return state_->scene; }
EarshotWorld* Player::world() const { return state_->world.get(); }
double Player::time() const { return state_->now.time; }

const std::vector<EarshotObject>& Player::objects() const { return state_->stage.objects(); }
const std::vector<EarshotEnvironment>& Player::environments() const {
    return state_->stage.environments();
}
const std::vector<EarshotListener>& Player::listeners() const { return state_->stage.listeners(); }
const std::vector<EarshotSource>& Player::sources() const { return state_->stage.sources(); }

const Mesh* Player::meshOf(size_t object) const { return state_->stage.meshOf(object); }

size_t Player::sourceIndex(const std::string& name) const {
    return indexByName(scene(), scene().sources, name, "source");
}
size_t Player::listenerIndex(const std::string& name) const {
    return indexByName(scene(), scene().listeners, name, "listener");
}
size_t Player::objectIndex(const std::string& name) const {
    return indexByName(scene(), scene().objects, name, "object");
}

size_t Player::presentListener(size_t last) const {
    const auto isThere = [](EarshotListener listener) { return listener.id != 0; };
    if (isThere(listeners().at(last))) {
        return last;
    }
    const auto first = std::ranges::find_if(listeners(), isThere);
    return first == listeners().end() ? last : first - listeners().begin();
}

void Player::getResults(size_t listener, std::vector<EarshotResult>& results) const {
    if (listener >= listeners().size()) {
        throw Error(scene().path + ": listeners: the scene has too few");
    }
    results.resize(sources().size());
    if (scene().recording && (state_->options.onlyPresent || listeners()[listener].id == 0)) {
        for (size_t source = 0; source < results.size(); ++source) {
            results[source] = resultOf(listener, source);
        }
    } else if (!results.empty()) {
        check(earshot_results_get(world(), listeners()[listener], sources().data(),
                                  static_cast<uint32_t>(results.size()), results.data(),
                                  sizeof(EarshotResult)));
    }
}

EarshotResult Player::resultOf(size_t listener, size_t source) const {
    EarshotResult result{};
    if (listeners().at(listener).id != 0 && sources().at(source).id != 0) {
        check(earshot_results_get(world(), listeners()[listener], &sources()[source], 1, &result,
                                  sizeof result));
    }
    return result;
}

const std::set<size_t>& Player::presentSources() const { return state_->stage.presentSources(); }

} // namespace earshot::scene
