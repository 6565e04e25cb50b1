#include "cli/strict.h"

#include "renderer/core/format.h"
#include "renderer/core/warning_log.h"

namespace frameproof::cli {

Argument strict_flag(bool& strict) {
    return flag("--strict", strict, "Exit 1 on a warning that something went unchecked or was guessed");
}

void fail_on_warnings(bool strict) {
    if (const size_t count = WarningLog::total(); strict && count > 0)
        throw Error(ExitCode::check_failed,
                    format_text("--strict: failing for {} {} above", count, count == 1 ? "warning" : "warnings"));
}

} // namespace frameproof::cli
