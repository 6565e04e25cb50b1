#pragma once

#include "bench/judge/budget.h"
#include "renderer/core/diagnostic.h"
#include "renderer/core/files.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof::bench {

/// Milliseconds on the run's own clock.
struct Span {
    double start = 0;
    double length = 0;

    bool operator==(const Span&) const = default;
};

struct PassSample {
    std::string name;
    Span span;

    bool operator==(const PassSample&) const = default;
};

struct FrameSample {
    /// "frame_ms", "cpu_ms", "wait_ms", "png_ms", "gpu_ms" or "pass_ms/NAME"; none when it was not measured.
    [[nodiscard]] std::optional<double> time(std::string_view measure) const;
    bool operator==(const FrameSample&) const = default;

    double frame_ms = 0; // since the frame before it was done
    Span record;
    Span submit;
    Span wait;
    Span png;
    std::optional<Span> gpu; // none when any of its timestamps was zero or reversed
    std::vector<PassSample> passes;
};

/// Named numbers, in the order in which they were set. The names are those of result files and of budgets.
class Measures {
public:
    using Entry = std::pair<std::string, double>;

    Measures() = default;
    Measures(std::initializer_list<Entry> entries) : entries_(entries) {}

    void set(std::string_view name, double value);
    void erase(const Entry& entry) { std::erase(entries_, entry); }
    [[nodiscard]] std::optional<double> find(std::string_view name) const;
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    bool operator==(const Measures&) const = default;

private:
    std::vector<Entry> entries_;
};

inline constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();

/// One measure in each frame of a run.
struct FrameTimes {
    std::string measure;
    std::vector<double> values; // any may be not_measured
};

/// One process run, which is one observation for the statistics.
struct Run {
    Measures measures;
    size_t frame_count = 0;
    // Result files keep neither of these.
    std::vector<FrameTimes> times;
    std::vector<FrameSample> timeline; // only of frames that frameproof drew
};

/// All that is left of runs that Google Benchmark reported only as aggregates.
struct Aggregates {
    size_t runs = 0;
    Measures mean;
    Measures deviation;
};

using Properties = std::map<std::string, std::string>;

/// What measured a benchmark, which decides how to get more runs or frames of it.
enum class Origin : uint8_t { google_benchmark, renderer, command, capture };

struct Benchmark {
    [[nodiscard]] bool has_failed() const { return !error.empty() && !skipped; }
    [[nodiscard]] size_t run_count() const { return runs.empty() ? aggregates.runs : runs.size(); }
    /// A measure in each run that has it.
    [[nodiscard]] std::vector<double> series(std::string_view measure) const;
    /// The overall value of a measure, or else its median over the runs.
    [[nodiscard]] std::optional<double> value(std::string_view measure) const;
    /// The names of the measures that any run has.
    [[nodiscard]] std::vector<std::string> run_measures() const;
    /// The GPU time of a pass.
    [[nodiscard]] std::optional<double> pass_ms(const std::string& pass) const {
        return value(std::string(pass_prefix) + pass);
    }
    /// In the order of the frame.
    [[nodiscard]] std::vector<std::string> pass_names() const;

    std::string name;
    Origin origin = Origin::google_benchmark;
    bool is_named = true; // otherwise it has only the name of its file, and can be paired with one of any name
    std::string input;
    Properties settings; // timings that differ in these cannot be compared
    std::string picture; // a hash of the first frame
    std::vector<Run> runs;
    Aggregates aggregates;
    Measures overall;      // of all the runs' frames together, and the counters of each pass
    std::string error;     // why it has no runs
    bool skipped = false;  // on purpose, so it counts as absent
    bool is_blank = false; // its picture shows nothing, or is all black
    // Result files keep neither of these.
    DiagnosticKind error_kind = DiagnosticKind::mismatch;
    Policy policy;
};

/// "game.exe" is "Game".
bool is_same_program(std::string_view first, std::string_view second);
/// Relative, since results are published.
std::string path_text(const Path& path);

struct Result {
    [[nodiscard]] const Benchmark* find(std::string_view name) const;
    [[nodiscard]] bool holds(Origin origin) const;
    /// Empty when the context lacks the key.
    [[nodiscard]] std::string context_value(const std::string& key) const;
    /// Whether the CPU spun while it waited for frames, which makes them shorter and steadier than sleeping does.
    [[nodiscard]] bool uses_busy_wait() const { return context_value("wait") == "busy"; }

    std::string source; // for messages
    Properties context; // Google Benchmark's, with the adapter, the driver and frameproof's version
    std::vector<Benchmark> benchmarks;
    std::vector<std::string> partial; // programs that only some captures hold, and that are left out
    std::vector<Path> files;          // all that it was read from or measured with
    bool times_frames = false;        // and not the iterations of some other Google Benchmark program
};

} // namespace frameproof::bench
