#include "golden/run/runner.h"

#include "golden/run/case_scheduler.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

std::string relative_text(const Path& path, const Path& base) {
    std::error_code error;
    const Path relative = std::filesystem::proximate(path, std::filesystem::absolute(base, error), error);
    return to_utf8(error ? path : relative);
}

/// "a, b, c and 4 more".
std::string brief_list(const std::vector<std::string>& names) {
    constexpr size_t most = 5;
    const std::string list = join(std::span(names).first(std::min(names.size(), most)), ", ");
    return names.size() > most ? format_text("{} and {} more", list, names.size() - most) : list;
}

/// What goes unchecked in a run, and is the fault of no one case.
std::vector<std::string> warnings_of_run(const Suite& suite, const std::vector<const Case*>& cases,
                                         const std::vector<std::string>& unused_goldens, const RunOptions& options) {
    std::vector<std::string> warnings;
    std::vector<std::string> names;
    for (const Case* item : cases)
        if (item->budget && !options.ignore_budgets) names.push_back(item->name);
    if (!names.empty())
        warnings.push_back(
            format_text("'test' does not check the budget of {}; run 'frameproof bench' on the suite, and give "
                        "'test' --ignore-budgets",
                        brief_list(names)));
    std::set<std::string> reported;
    for (const CaseGlob& glob : suite.globs) {
        names.clear();
        for (const std::string& golden : unused_goldens) {
            const std::string common = golden.starts_with('@') ? golden.substr(golden.find('/') + 1) : golden;
            if (common.starts_with(glob.name_prefix) && reported.insert(golden).second) names.push_back(golden);
        }
        if (!names.empty())
            warnings.push_back(
                format_text("'{}' may have lost files, since no case uses {}; if they are gone for good, delete "
                            "those goldens",
                            glob.pattern, brief_list(names)));
    }
    return warnings;
}

} // namespace

RunResults run_suite(const Suite& suite, const RunOptions& options) {
    const double start = seconds_since_start();
    const std::vector<const Case*> chosen = select_cases(suite, options.selection);
    if (std::ranges::none_of(chosen, &Case::checks_anything))
        throw InputError(to_utf8(suite.document->path),
                         "nothing to test: each case has only a budget, which 'frameproof bench' checks");
    uint64_t selection = 0;
    for (const Case* item : chosen) selection = hash_bytes(item->name, selection);

    clear_results(options.results, options.junit);
    const std::vector<const Case*> cases = take_shard(chosen, options.shard);
    OutputBatch staged;
    RunResults run{.folder = options.results,
                   .suite = relative_text(suite.document->path, "."),
                   .suite_from_results = relative_text(suite.document->path, options.results),
                   .shard = options.shard,
                   .selection = format_text("{:016x}", selection),
                   .cases = run_cases(suite, cases, options, staged),
                   .unused_goldens = GoldenFolder(suite.goldens).unused_by(suite.cases),
                   .fail_on_unused = options.fail_on_unused,
                   .strict = options.strict};
    run.warnings = warnings_of_run(suite, cases, run.unused_goldens, options);
    for (const std::string& warning : run.warnings) warn(DiagnosticKind::unchecked, "", warning);
    run.warnings.insert(run.warnings.end(), suite.warnings.begin(), suite.warnings.end());
    run.seconds = seconds_since_start() - start;
    if (options.on_finish) options.on_finish(run, staged);
    staged.commit();
    return run;
}

} // namespace frameproof
