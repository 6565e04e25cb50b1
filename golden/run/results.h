#pragma once

#include "golden/run/goldens.h"
#include "renderer/core/error.h"

#include <algorithm>
#include <array>

namespace frameproof {

/// In the order in which reports list them.
enum class Status : uint8_t { error, failed, missing, updated, passed, skipped };
inline constexpr std::array<std::string_view, 6> status_names{"error",   "failed", "missing",
                                                              "updated", "passed", "skipped"};

/// The pictures that a results folder may keep of a case that did not pass.
enum class Picture : uint8_t { golden, candidate, diff };
inline constexpr std::array<std::string_view, 3> picture_names{"golden", "candidate", "diff"};

/// The result of a case, or of one of its outputs. A case's status and reasons cover its outputs; the rest, from
/// `tolerance` to `values`, is about its picture.
struct CaseResult { // NOLINT(misc-no-recursion): an output has no outputs
    /// Throws InputError.
    static CaseResult from_json(const Field& field);
    [[nodiscard]] Json to_json() const;

    [[nodiscard]] bool is_ok() const { return status >= Status::updated; }
    [[nodiscard]] std::string_view status_name() const { return status_names[static_cast<size_t>(status)]; }
    [[nodiscard]] bool keeps(Picture picture) const { return std::ranges::count(pictures, picture) > 0; }
    /// Itself and then its outputs, each with the name that its files go by.
    [[nodiscard]] std::vector<std::pair<std::string, const CaseResult*>> parts() const;
    /// The variant of the golden that its picture would replace. Throws InputError when there is no adapter to go by.
    [[nodiscard]] std::string variant_to_write(bool per_adapter) const;

    std::string name;
    Status status = Status::passed;
    ExitCode exit_code = ExitCode::ok;
    std::vector<std::string> reasons;
    std::string input;
    std::vector<std::string> tags;
    std::string tolerance;
    bool elsewhere = false; // "tolerance-elsewhere" took the place of the case's tolerance
    double seconds = 0;
    std::optional<AdapterRecord> adapter;
    std::string variant; // of the golden that it was, or would be, compared with
    bool approvable = false;
    Json metrics; // null when nothing was compared
    std::optional<Region> where;
    std::vector<Picture> pictures;
    std::string extension = ".png"; // of its golden
    bool is_buffer = false;
    bool needs_golden = true;       // a candidate that is kept only to be looked at is not approved
    std::vector<WrongValue> values; // the first that are wrong; without a golden, a buffer's first
    std::vector<std::string> warnings;
    std::vector<CaseResult> outputs; // named by their ids
};

/// One run of `frameproof test`.
struct RunResults {
    /// Reads the results.json of a folder, or that file itself. Throws InputError.
    static RunResults load(const Path& path);
    [[nodiscard]] Json to_json() const;
    [[nodiscard]] bool fails_for_unused() const { return fail_on_unused && !unused_goldens.empty(); }
    [[nodiscard]] bool fails_for_warnings() const { return strict && !warnings.empty(); }
    /// The most serious of the cases' codes, and of those for unused goldens and warnings.
    [[nodiscard]] ExitCode exit_code() const;

    Path folder;                    // where it is now; not stored
    std::string suite;              // relative to the run's working folder
    std::string suite_from_results; // relative to `folder`, as it was then
    Shard shard;
    std::string selection; // a hash of the names that the shards share out
    double seconds = 0;
    std::vector<CaseResult> cases;
    std::vector<std::string> unused_goldens;
    bool fail_on_unused = false;
    std::vector<std::string> warnings; // about no one case
    bool strict = false;
};

inline constexpr std::string_view results_file = "results.json";
inline constexpr std::string_view html_file = "report.html";
inline constexpr std::string_view markdown_file = "summary.md";
inline constexpr std::string_view junit_file = "junit.xml";

/// Relative to a results folder. `extension` is that of the golden; a heat map is always a PNG.
Path picture_path(std::string_view name, Picture picture, std::string_view extension);
/// Makes a results folder, and keeps other runs out of it while the result lives. Throws OutputError if one is there.
[[nodiscard]] std::shared_ptr<void> lock_results(const Path& folder);
/// Removes the reports and the pictures of an earlier run, and nothing else, so that a run which is cut off does not
/// leave their verdict standing.
void clear_results(const Path& folder, const std::optional<Path>& junit);
/// For a run that is refused: removes earlier results unless they failed, when their candidates may await approval.
void clear_passing_results(const Path& folder, const std::optional<Path>& junit);

} // namespace frameproof
