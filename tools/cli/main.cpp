#include "cli/commands.h"
#include "scene/output_file.h"

#include <csignal>
#include <cstdio>
#include <new>

namespace {

extern "C" void stopOnSignal(int signal) {
    earshot::scene::OutputFile::removeUnfinished();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void cleanUpOn(std::initializer_list<int> signals) {
    for (const int signal : signals) {
        if (std::signal(signal, stopOnSignal) == SIG_IGN) {
            std::signal(signal, SIG_IGN); // as under nohup
        }
    }
}

void handleSignals() {
    cleanUpOn({SIGINT, SIGTERM, SIGABRT});
#ifndef _WIN32
    cleanUpOn({SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU});
    // A write past the limit on file size then fails with a message, as on a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
}

} // namespace

int main(int argc, char** argv) {
    using namespace earshot::cli;
    handleSignals();
    try {
        const std::vector<Command> commands{
            simulateCommand(), renderCommand(), mapCommand(),
            plotCommand(),     viewCommand(),   infoCommand(),
        };
        return runCommandLine(commands, argc, argv);
    } catch (const std::bad_alloc&) {
        std::fputs("earshot: there is not enough memory\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "earshot: %s\n", error.what());
    }
    return 1;
}
