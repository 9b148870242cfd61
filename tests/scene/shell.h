// Runs the built tool from a POSIX shell, in a temporary folder.
#pragma once

#include "scene/support.h"

#include <cstdlib>
#include <sys/wait.h>

namespace earshot::test {

class Shell {
public:
    // Runs a script in the folder, with the tool as `$earshot`, and returns its exit code.
    int run(const std::string& script) {
        const std::string command = "cd '" + folder.path("") +
                                    "' && earshot='" EARSHOT_TOOL "' && { " + script + "\n} >'" +
                                    logs_.path("out") + "' 2>'" + logs_.path("err") + "'";
        const int status = std::system(command.c_str());
        out = logs_.read("out");
        err = logs_.read("err");
        return WEXITSTATUS(status);
    }

    Folder folder;
    std::string out, err;

private:
    Folder logs_;
};

} // namespace earshot::test
