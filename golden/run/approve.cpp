#include "golden/run/approve.h"

#include "golden/suite/glob.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

Path locate_suite(const RunResults& run) {
    const Path results = run.folder / results_file;
    // The first finds it when the results come from CI, the second when the working folder has changed.
    std::error_code unreadable;
    for (const Path& path : {FileReader::resolve({}, run.suite), FileReader::resolve(results, run.suite_from_results)})
        if (is_regular_file(path, unreadable)) return path;
    throw InputError(to_utf8(results),
                     format_text("cannot find its suite, {}, from here; name it with --suite", run.suite));
}

std::string_view why_not_approvable(const CaseResult& result) {
    if (result.is_ok()) return "it did not fail";
    return result.status == Status::error ? "it could not be run"
                                          : "it breaks an expectation or a limit of the suite, or --strict";
}

/// The cases that one argument names. A name wins over a glob, since names may hold * and ?.
std::vector<const CaseResult*> candidates_named(const RunResults& run, const std::string& pattern) {
    if (const auto named = std::ranges::find(run.cases, pattern, &CaseResult::name); named != run.cases.end()) {
        if (named->approvable) return {&*named};
        throw InputError(format_text("cannot approve '{}': {}", pattern, why_not_approvable(*named)));
    }
    std::vector<const CaseResult*> found;
    std::vector<std::string_view> names;
    for (const CaseResult& result : run.cases) {
        if (result.approvable) names.emplace_back(result.name);
        if (result.approvable && matches_glob(result.name, pattern)) found.push_back(&result);
    }
    if (found.empty())
        throw InputError(to_utf8(run.folder),
                         format_text("no candidate matches '{}'{}", pattern, suggest(pattern, names)));
    return found;
}

std::set<const CaseResult*> chosen_candidates(const RunResults& run, const std::vector<std::string>& patterns) {
    std::set<const CaseResult*> chosen;
    for (const std::string& pattern : patterns)
        for (const CaseResult* result : candidates_named(run, pattern)) chosen.insert(result);
    if (!patterns.empty()) return chosen;
    for (const CaseResult& result : run.cases) {
        if (result.approvable)
            chosen.insert(&result);
        else if (!result.is_ok())
            advise("", format_text("'{}' is not approved: {}", result.name, why_not_approvable(result)));
    }
    return chosen;
}

} // namespace

std::vector<Path> approve_candidates(const RunResults& run, const ApproveOptions& options) {
    const std::set<const CaseResult*> chosen = chosen_candidates(run, options.cases);
    if (chosen.empty()) return {};
    const GoldenFolder goldens(load_goldens_folder(options.suite ? *options.suite : locate_suite(run)));
    const FileReader results = FileReader::within(run.folder);
    OutputBatch batch;
    std::vector<Path> written;
    for (const CaseResult* result : chosen)
        for (const auto& [name, part] : result->parts()) {
            throw_if_interrupted();
            if (!part->keeps(Picture::candidate) || !part->needs_golden) continue;
            const Path candidate = run.folder / picture_path(name, Picture::candidate, part->extension);
            const std::string bytes = results.read(candidate);
            Operand::decode(bytes, to_utf8(candidate)); // a download can be damaged
            written.push_back(goldens.path_of(name, part->variant_to_write(options.per_adapter), part->extension));
            stage_golden(batch, written.back(), bytes);
        }
    if (options.on_staged) options.on_staged(written);
    batch.commit();
    return written;
}

} // namespace frameproof
