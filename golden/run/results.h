#pragma once

#include "golden/run/goldens.h"
#include "renderer/core/error.h"

#include <array>

namespace frameproof {

/// In the order in which reports list them.
enum class Status : uint8_t { error, failed, missing, updated, passed, skipped };
inline constexpr std::array<std::string_view, 6> status_names{"error",   "failed", "missing",
                                                              "updated", "passed", "skipped"};

/// The pictures that a results folder may keep of a case that did not pass.
enum class Picture : uint8_t { golden, candidate, diff };
inline constexpr std::array<std::string_view, 3> picture_names{"golden", "candidate", "diff"};

struct CaseResult {
    [[nodiscard]] bool is_ok() const { return status >= Status::updated; }
    [[nodiscard]] std::string_view status_name() const { return status_names[static_cast<size_t>(status)]; }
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
};

/// One run of `frameproof test`.
struct RunResults {
    /// Reads the results.json of a folder, or that file itself. Throws InputError.
    static RunResults load(const Path& path);
    [[nodiscard]] Json to_json() const;
    [[nodiscard]] bool fails_for_unused() const { return fail_on_unused && !unused_goldens.empty(); }
    /// The most serious of the cases' codes, and of that for unused goldens.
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
};

inline constexpr std::string_view results_file = "results.json";
inline constexpr std::string_view html_file = "report.html";
inline constexpr std::string_view markdown_file = "summary.md";
inline constexpr std::string_view junit_file = "junit.xml";

/// Relative to a results folder.
Path picture_path(std::string_view case_name, Picture picture);
/// Removes the reports and the pictures of an earlier run, and nothing else, so that a run which is cut off does not
/// leave their verdict standing.
void clear_results(const Path& folder, const std::optional<Path>& junit);

} // namespace frameproof
