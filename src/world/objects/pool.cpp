#include "world/objects/pool.h"

namespace earshot::detail {

std::uint16_t nextWorldTag() {
    static std::atomic<std::uint16_t> worldsMade{0};
    return ++worldsMade;
}

const char* nameOf(Kind kind) {
    constexpr std::array names{"unknown",  "material",    "mesh",       "object",       "source",
                               "listener", "environment", "path query", "hearing query"};
    const auto index = static_cast<std::size_t>(kind);
    return names[index < names.size() ? index : 0];
}

void refuseId(std::uint64_t id, std::uint64_t prefix) {
    const auto kindOf = [](std::uint64_t any) { return static_cast<Kind>(any >> kindShift & 15U); };
    const char* wanted = nameOf(kindOf(prefix));
    if (id == 0) {
        fail(EARSHOT_INVALID_ID, "the %s id is 0", wanted);
    }
    if (id >> tagShift != prefix >> tagShift) {
        fail(EARSHOT_INVALID_ID, "the %s id is not from this world", wanted);
    }
    if (kindOf(id) != kindOf(prefix)) {
        fail(EARSHOT_INVALID_ID, "the %s id is of another kind: %s", wanted, nameOf(kindOf(id)));
    }
    fail(EARSHOT_INVALID_ID, "the %s was destroyed, or never made", wanted);
}

} // namespace earshot::detail
