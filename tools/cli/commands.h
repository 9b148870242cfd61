#pragma once

#include "cli/command.h"

namespace earshot::cli {

Command simulateCommand();
Command renderCommand();
Command mapCommand();
Command plotCommand();
Command infoCommand();

} // namespace earshot::cli
