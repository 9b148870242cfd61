#pragma once

#include "cli/command.h"

namespace earshot::cli {

Command simulateCommand();
Command renderCommand();
Command infoCommand();

} // namespace earshot::cli
