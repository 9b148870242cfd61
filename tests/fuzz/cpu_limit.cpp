// libFuzzer's own limit is on wall time, which says little on a busy machine. This makes it stop
// cleanly at the limit on CPU time that `ulimit -S -t` sets.
#include <csignal>

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
    return 0;
}
