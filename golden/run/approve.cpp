#include "golden/run/approve.h"

#include "renderer/core/format.h"
#include "renderer/core/glob.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

Document read_suite_file(const Path& path, const ApproveOptions& options) {
    return Document::load(path, FileReader::for_input(path, options.roots));
}

/// Results may be a stranger's, so the suite that they name must lie where the user works or keeps them, and not among
/// them.
Document locate_suite(const RunResults& run, const ApproveOptions& options) {
    if (options.suite) return read_suite_file(*options.suite, options);
    const Path results = run.folder / results_file;
    const std::string inside = to_utf8(real_path(run.folder) / "");
    const FileReader files = FileReader::for_input(real_path(run.folder).parent_path(), options.roots);
    std::vector<Document> found;
    // The first finds it when the results come from CI, the second when the working folder has changed.
    for (const Path& path :
         {FileReader::resolve({}, run.suite), FileReader::resolve(results, run.suite_from_results)}) {
        std::error_code unreadable;
        if (!is_regular_file(path, unreadable) || (!found.empty() && equivalent(path, found[0].path, unreadable)))
            continue;
        if (to_utf8(real_path(path)).starts_with(inside) && !to_utf8(real_path(".") / "").starts_with(inside)) continue;
        if (files.is_within_roots(path) || FileReader::for_input(".").is_within_roots(path))
            found.push_back(read_suite_file(path, options));
    }
    if (found.size() == 2 && (hash_of_suite(found[0]) == run.suite_hash) != (hash_of_suite(found[1]) == run.suite_hash))
        std::erase_if(found, [&](const Document& suite) { return hash_of_suite(suite) != run.suite_hash; });
    if (found.size() == 1) return std::move(found.front());
    throw InputError(to_utf8(results),
                     found.empty()
                         ? format_text("cannot find its suite, {}, from here; name it with --suite", run.suite)
                         : format_text("its suite may be {} or {}; name it with --suite", to_utf8(found[0].path),
                                       to_utf8(found[1].path.lexically_normal())));
}

std::string_view why_not_approvable(const CaseResult& result) {
    if (result.status == Status::known) return "it is a known failure";
    if (result.is_ok()) return result.status == Status::flaky ? "it passed on a later try" : "it did not fail";
    if (result.status != Status::error && result.pictures.empty() && result.outputs.empty())
        return "it has no candidate";
    return result.status == Status::error ? "it could not be run"
                                          : "it breaks an expectation or a limit, or has a finding that fails";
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
    if (chosen.empty() && run.exit_code() != ExitCode::ok)
        throw InputError(to_utf8(run.folder), "the run failed, and has no candidate that can be approved");
    return chosen;
}

/// Why the golden here is not the one that the run compared with; empty if it is.
std::string_view golden_change(const RunResults& run, const std::string& name, const CaseResult& part,
                               const Path& golden, bool is_same_suite) {
    const bool had_golden = part.keeps(Picture::golden);
    if (!exists(golden) && !part.golden_hash.empty()) return "the run compared with a golden that is not here";
    if (!exists(golden)) return is_same_suite ? "" : "the run was of another suite, or of another version of this one";
    if (!had_golden) return "this golden has been made since the run";
    const Golden now = read_golden(golden);
    // Results without hashes still hold the golden's values.
    const auto has_same_values = [&] {
        const Path kept = run.folder / picture_path(name, Picture::golden, part.extension);
        return Operand::decode(FileReader::within(run.folder).read(kept), to_utf8(kept)).numbers() ==
               now.values.numbers();
    };
    return (part.golden_hash.empty() ? has_same_values() : part.golden_hash == now.hash)
               ? ""
               : "this golden has changed since the run, or the results are another project's";
}

} // namespace

std::vector<Path> approve_candidates(const RunResults& run, const ApproveOptions& options) {
    if (!options.run.empty() && options.run != run.id)
        throw InputError(to_utf8(run.folder), format_text("these results are not those of the run {}; download that "
                                                          "run's results, and name their folder",
                                                          options.run));
    if (!run.against.empty())
        throw InputError(to_utf8(run.folder), "this run compared with a base, and has no goldens");
    const std::set<const CaseResult*> chosen = chosen_candidates(run, options.cases);
    if (chosen.empty()) return {};
    const Document suite = locate_suite(run, options);
    const bool is_same_suite = run.suite_hash.empty() || run.suite_hash == hash_of_suite(suite);
    const GoldenFolder goldens(goldens_folder_of(suite), suite.files);
    OutputBatch batch;
    std::vector<Path> written;
    for (const CaseResult* result : chosen)
        for (const auto& [name, part] : result->parts()) {
            throw_if_interrupted();
            if (!part->keeps(Picture::candidate) || !part->needs_golden) continue;
            const Path candidate = run.folder / picture_path(name, Picture::candidate, part->extension);
            const std::string bytes = FileReader::within(run.folder).read(candidate);
            Operand::decode(bytes, to_utf8(candidate)); // a download can be damaged
            if (!options.force && !part->candidate_hash.empty() && part->candidate_hash != file_hash(bytes))
                throw InputError(to_utf8(candidate),
                                 "this is not the picture that the run made; give each run's results a "
                                 "folder of its own, or give --force");
            const Path& path = written.emplace_back(
                goldens.path_of(name, part->variant_to_write(options.per_adapter), part->extension));
            const Path compared = goldens.path_of(name, part->variant, part->extension);
            if (!options.force && !(exists(path) && read_file(path) == bytes)) {
                const std::string_view change = path != compared && exists(path)
                                                    ? "this golden has been made since the run"
                                                    : golden_change(run, name, *part, compared, is_same_suite);
                if (!change.empty())
                    throw InputError(to_utf8(path.lexically_normal()),
                                     format_text("{}; run the test again, or give --force", change));
            }
            stage_golden(batch, path, bytes);
        }
    if (options.on_staged) options.on_staged(written.size());
    batch.commit();
    return written;
}

} // namespace frameproof
