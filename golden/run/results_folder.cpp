#include "golden/run/results_folder.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/os/system.h"

#include <algorithm>

namespace frameproof {
namespace {

/// The first line of a summary is "### SUITE: TALLY", unless it has benchmarks.
bool is_summary(std::string_view start) {
    for (const char* verdict : {"Tests passed (", "Tests failed (", "Benchmarks passed (", "Benchmarks failed ("})
        if (start.starts_with("### ") && start.substr(4).starts_with(verdict)) return true;
    const std::string_view line = start.substr(0, start.find('\n'));
    const std::vector<std::string_view> words = split(line.substr(line.rfind(": ") + 2), ' ');
    const auto is_status = [&](std::string_view status) { return words[1].starts_with(status); };
    return line.starts_with("### ") && words.size() >= 2 &&
           (words[1].starts_with("cases") || (parse_number(words[0]) && std::ranges::any_of(status_names, is_status)));
}

/// Whether the file is a report of the kind that goes by that name.
bool is_report(const Path& path, std::string_view kind) {
    if (std::error_code absent; !is_regular_file(symlink_status(path, absent))) return false;
    const std::string start = start_of_file(path, 16384);
    if (kind == markdown_file) return start.size() > 4 && is_summary(start);
    return start.find(kind == results_file ? R"("suite_from_results")"
                      : kind == html_file  ? "<title>frameproof</title>"
                                           : R"(<testsuites name="frameproof">)") != std::string::npos;
}

std::optional<RunResults> earlier_results(const Path& folder) {
    try {
        return RunResults::load(folder);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

bool lies_in(const Path& folder, const Path& file) {
    return to_utf8(real_path(file)).starts_with(to_utf8(real_path(folder) / ""));
}

} // namespace

std::shared_ptr<void> lock_results(const Path& folder) {
    std::error_code error;
    const bool is_new = create_directories(folder, error);
    if (error) throw OutputError(to_utf8(folder), format_text("cannot write: {}", error.message()));
    std::shared_ptr<void> lock = os::try_lock_folder(folder);
    if (!lock)
        throw OutputError(to_utf8(folder), "another run is writing its results here; give each run its own --results");
    return {nullptr, [lock = std::move(lock), folder, is_new](void*) mutable {
                lock.reset();
                std::error_code not_empty;
                if (is_new) std::filesystem::remove(folder, not_empty);
            }};
}

void refuse_foreign_reports(const Path& folder, const std::optional<Path>& junit) {
    for (const std::string_view name : {results_file, html_file, markdown_file, junit_file})
        if (std::error_code absent;
            !(junit && name == junit_file) && exists(folder / name, absent) && !is_report(folder / name, name))
            throw InputError(to_utf8(folder / name),
                             "frameproof did not write this file, and will not replace it; choose another --results");
}

void clear_results(const Path& folder, const std::optional<Path>& junit, const std::set<std::string>& kept) {
    std::error_code left; // whatever cannot be removed cannot be replaced either, and that is reported
    const RunResults earlier = earlier_results(folder).value_or(RunResults());
    for (const CaseResult& result : earlier.cases)
        for (const auto& [name, part] : result.parts())
            for (const Picture picture : part->pictures)
                if (const Path file = folder / picture_path(name, picture, part->extension);
                    !kept.contains(result.name) && lies_in(folder, file))
                    std::filesystem::remove(file, left);
    for (const std::string_view name : {results_file, html_file, markdown_file, junit_file})
        if (is_report(folder / name, name)) std::filesystem::remove(folder / name, left);
    if (junit && is_report(*junit, junit_file)) std::filesystem::remove(*junit, left);
}

void clear_passing_results(const Path& folder, const std::optional<Path>& junit) {
    if (std::error_code absent; is_directory(folder, absent) && !os::try_lock_folder(folder)) return; // another run's
    const std::optional<RunResults> earlier = earlier_results(folder);
    if (!earlier || earlier->exit_code() == ExitCode::ok) clear_results(folder, junit);
}

void stage_picture(OutputBatch& batch, const Path& folder, const Path& picture, std::string_view bytes) {
    const Path path = folder / picture;
    const auto is_ours = [&] {
        try {
            return read_golden(path).has_record;
        } catch (const InputError&) {
            return false;
        }
    };
    if (std::error_code absent; !lies_in(folder, path) || (exists(path, absent) && !is_ours()))
        throw OutputError(to_utf8(path),
                          "frameproof did not write this file, and will not replace it; choose another --results");
    batch.add(path, bytes);
}

} // namespace frameproof
