#include "stress/recording.h"

#ifdef WITH_SCENE_LIBRARY

#include <earshot/earshot.hpp>

#include "scene/support.h"

Recording::~Recording() { earshot_recorder_destroy(recorder_); }

void Recording::step(Dice& dice) {
    if (recorder_ != nullptr && dice.oneIn(100)) {
        earshot_recorder_destroy(std::exchange(recorder_, nullptr));
    } else if (recorder_ == nullptr && !dice.oneIn(2)) {
        earshot::WithDefaults<EarshotRecorderDef, earshot_recorder_def_init> def;
        def.memory_budget = 1; // so that a busy world's old play is dropped
        const EarshotStatus status = earshot_recorder_create(world_, &def, &recorder_);
        EXPECT_TRUE(status == EARSHOT_OK || status == EARSHOT_OUT_OF_MEMORY)
            << earshot_scene_last_error();
    }
}

bool Recording::saveAndOpen() {
    earshot::WithDefaults<EarshotRecorderStats, earshot_recorder_stats_init> stats;
    if (recorder_ == nullptr || earshot_recorder_get_stats(recorder_, &stats) != EARSHOT_OK ||
        stats.status == EARSHOT_OUT_OF_MEMORY || stats.updates == 0) {
        return false;
    }
    EXPECT_LE(stats.memory, 1U << 20U);
    const earshot::test::Folder folder;
    const std::string path = folder.path("stress.json");
    const earshot::World opened;
    EXPECT_TRUE(earshot_recorder_save(recorder_, path.c_str()) == EARSHOT_OK &&
                earshot_scene_load(opened.get(), path.c_str()) == EARSHOT_OK)
        << earshot_scene_last_error();
    return true;
}

#else

Recording::~Recording() = default;
void Recording::step(Dice&) {}
bool Recording::saveAndOpen() { return false; } // NOLINT(*-to-static)

#endif
