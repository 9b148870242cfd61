#include "scene/player.h"

#include "scene/animator.h"
#include "scene/text.h"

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
          stage(world.get(), options.warn) {}

    void restartAnimator() { animator.emplace(scene, stage, world.get(), time); }

    // A size that the scene asked for is a promise to its author, so a larger one will not do.
    void checkVoxelSize() const {
        const auto asked = scene.volume.voxelSize;
        if (!asked) {
            return; // asking for progress has the air mapped, even with no routed source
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
    double time = 0;
};

Player::Player(Scene scene, PlayerOptions options)
    : state_(std::make_unique<State>(std::move(scene), std::move(options))) {
    state_->stage.apply(state_->scene, 0);
    state_->restartAnimator();
}

Player::~Player() = default;

void Player::advanceTo(double time) {
    const double seconds = time - state_->time;
    applyKeyframes(time, seconds < 0);
    update(std::max(seconds, 0.0));
}

void Player::seek(double time) {
    applyKeyframes(time, true);
    update(0);
}

void Player::applyKeyframes(double time, bool jump) {
    within(state_->scene.path, [&] { state_->animator->moveTo(time, jump); });
    state_->time = time;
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
    try {
        state_->stage.apply(scene, state_->time);
    } catch (const Error&) {
        try {
            state_->stage.apply(state_->scene, state_->time);
        } catch (const Error&) {
            // A file of the old scene has gone bad too. Files are read before anything is placed,
            // so its things still stand, and the first error is the one to report.
        }
        throw;
    }
    state_->scene = std::move(scene);
    state_->restartAnimator();
}

const Scene& Player::scene() const { return state_->scene; }
EarshotWorld* Player::world() const { return state_->world.get(); }
double Player::time() const { return state_->time; }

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

void Player::getResults(size_t listener, std::vector<EarshotResult>& results) const {
    if (listener >= listeners().size()) {
        throw Error(scene().path + ": listeners: the scene has too few");
    }
    results.resize(sources().size());
    if (!results.empty()) {
        check(earshot_results_get(world(), listeners()[listener], sources().data(),
                                  static_cast<uint32_t>(results.size()), results.data(),
                                  sizeof(EarshotResult)));
    }
}

} // namespace earshot::scene
