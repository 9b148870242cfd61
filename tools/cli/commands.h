#pragma once

#include "cli/command.h"

namespace earshot::cli {

Command simulateCommand();
Command infoCommand();

} // namespace earshot::cli
