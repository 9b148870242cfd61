#pragma once

#include "cli/command.h"

namespace earshot::cli {

Command simulateCommand();
Command renderCommand();
Command mapCommand();
Command plotCommand();
Command viewCommand();
Command infoCommand();

} // namespace earshot::cli
