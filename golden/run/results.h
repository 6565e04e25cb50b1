#pragma once

#include "golden/run/explanation.h"
#include "golden/run/goldens.h"
#include "renderer/core/error.h"

#include <algorithm>
#include <array>

namespace frameproof {

/// In the order in which reports list them. A flaky case passed on a later try, and a known one failed as it says.
enum class Status : uint8_t { error, failed, missing, updated, flaky, known, passed, skipped };
inline constexpr std::array<std::string_view, 8> status_names{"error", "failed",        "missing", "updated",
                                                              "flaky", "known-failure", "passed",  "skipped"};

/// The pictures that a results folder may keep of a case that did not pass.
enum class Picture : uint8_t { golden, candidate, diff, ids };
inline constexpr std::array<std::string_view, 4> picture_names{"golden", "candidate", "diff", "ids"};

/// The result of a case, or of one of its outputs. A case's status and reasons cover its outputs; the rest, from
/// `tolerance` to `values`, is about its picture.
struct CaseResult { // NOLINT(misc-no-recursion): an output has no outputs
    /// The case with nothing known of it yet.
    static CaseResult of(const Case& item);
    /// Throws InputError.
    static CaseResult from_json(const Field& field);
    [[nodiscard]] Json to_json() const;

    /// Puts the reasons before its others.
    void fail(const std::vector<std::string>& why, ExitCode code);
    /// An error, or a finding that fails, becomes a reason. Any other finding becomes a warning.
    void add_diagnostics(const std::vector<Diagnostic>& diagnostics);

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
    std::vector<Diagnostic> findings;
    std::string golden_hash;         // of the file that it was compared with
    std::string candidate_hash;      // of the file that is kept
    std::vector<CaseResult> outputs; // named by their ids
    Explanation explanation;
    int tries = 1;
    std::string known_failure; // the suite's reason, if it expects the case to fail
};

/// That which a case's command recorded, if any.
std::optional<AdapterRecord> adapter_of(const Case& item);

/// One run of `frameproof test`.
struct RunResults {
    /// Reads the results.json of a folder, or that file itself. Throws InputError.
    static RunResults load(const Path& path);
    [[nodiscard]] Json to_json() const;
    /// The texts of `findings`, but for the one that `unused_goldens` spells out.
    [[nodiscard]] std::vector<std::string> warnings() const;
    /// The most serious of the cases' codes, and of the findings'.
    [[nodiscard]] ExitCode exit_code() const;

    Path folder;                    // where it is now; not stored
    std::string id;                 // tells it from every other run
    std::string suite;              // relative to the run's working folder
    std::string suite_from_results; // relative to `folder`, as it was then
    std::string suite_hash;
    std::string against; // the suite whose pictures took the place of goldens, if any
    Shard shard;
    std::string selection; // a hash of the names that the shards share out
    double seconds = 0;
    std::vector<CaseResult> cases;
    std::vector<std::string> unused_goldens;
    bool fail_on_unused = false;
    bool strict = false;
    std::vector<Diagnostic> findings; // about no one case
};

inline constexpr std::string_view results_file = "results.json";
inline constexpr std::string_view html_file = "report.html";
inline constexpr std::string_view markdown_file = "summary.md";
inline constexpr std::string_view junit_file = "junit.xml";

/// Relative to a results folder. `extension` is that of the golden; a heat map and ids are always a PNG.
Path picture_path(std::string_view name, Picture picture, std::string_view extension);

} // namespace frameproof
