#pragma once

#include "cli/command.h"

namespace frameproof::cli {

/// --strict, for every command that takes it.
Argument strict_flag(bool& strict);
/// With `strict`, throws an Error with exit code 1 if warn() has been called.
void fail_on_warnings(bool strict);

} // namespace frameproof::cli
