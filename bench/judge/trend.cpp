#include "bench/judge/trend.h"

#include "bench/judge/csv.h"
#include "bench/judge/outcome.h"
#include "bench/judge/result_file.h"
#include "bench/judge/statistics.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <limits>
#include <numbers>

namespace frameproof::bench {
namespace {

constexpr double outlier_deviations = 3.5;

/// The standard deviation of the noise, from the differences of neighbours, of which a step disturbs only one.
double noise_deviation(std::span<const double> logs) {
    constexpr double least = 1e-4; // times that were rounded can be exactly alike
    constexpr double normal_mad = 0.6745;
    std::vector<double> differences;
    for (size_t index = 1; index < logs.size(); ++index) differences.push_back(logs[index] - logs[index - 1]);
    const double slope = median(differences);
    for (double& difference : differences) difference = std::abs(difference - slope);
    // The median alone is robust but imprecise, so it only says which differences to leave out.
    const double largest = outlier_deviations * median(differences) / normal_mad;
    std::erase_if(differences, [&](double difference) { return difference > largest; });
    for (double& difference : differences) difference *= difference;
    return std::max(least, std::sqrt(mean(differences)) / std::numbers::sqrt2);
}

/// A Hampel filter: a value far from the running median of five is replaced by that median.
void replace_outliers(std::vector<double>& logs, double deviation) {
    const size_t last = logs.size() - 1;
    std::vector<double> smooth = logs;
    for (size_t index = 1; index < last; ++index) {
        const size_t reach = std::min({size_t{2}, index, last - index});
        smooth[index] = median(std::span(logs).subspan(index - reach, 2 * reach + 1));
    }
    // Tukey's rule for the ends, which keeps a steady slope.
    const auto end_value = [](double end, double next, double after) {
        return median(std::array{end, next, 3 * next - 2 * after});
    };
    smooth.front() = end_value(logs.front(), smooth[1], smooth[2]);
    smooth.back() = end_value(logs.back(), smooth[last - 1], smooth[last - 2]);
    for (size_t index = 0; index <= last; ++index)
        if (std::abs(logs[index] - smooth[index]) > outlier_deviations * deviation) logs[index] = smooth[index];
}

/// The starts of the segments that minimise the squared error plus `penalty` for each segment.
std::vector<size_t> optimal_starts(std::span<const double> values, double penalty) {
    struct Candidate {
        size_t start = 0;
        double cost_before = 0;
        double sum = 0;
        double cost = 0; // less the sum of squares, which is the same for every partition
    };
    std::vector<Candidate> candidates(1);
    std::vector<size_t> last_start(values.size() + 1);
    for (size_t end = 1; end <= values.size(); ++end) {
        double best = std::numeric_limits<double>::max();
        for (Candidate& candidate : candidates) {
            candidate.sum += values[end - 1] - values.front();
            candidate.cost =
                candidate.cost_before - candidate.sum * candidate.sum / static_cast<double>(end - candidate.start);
            if (candidate.cost >= best) continue;
            best = candidate.cost;
            last_start[end] = candidate.start;
        }
        std::erase_if(candidates, [&](const Candidate& candidate) { return candidate.cost > best + penalty; });
        candidates.push_back({end, best + penalty});
    }
    std::vector<size_t> starts;
    for (size_t end = values.size(); end > 0; end = last_start[end]) starts.push_back(last_start[end]);
    std::ranges::reverse(starts);
    return starts;
}

std::string describe_environment(const Result& result, const Benchmark& benchmark) {
    std::vector<std::string> parts;
    for (const std::string key : device_keys)
        if (result.context.contains(key)) parts.push_back(format_text("{} {}", key, result.context.at(key)));
    if (result.uses_busy_wait()) parts.emplace_back("busy wait");
    for (const auto& [key, value] : benchmark.settings) parts.push_back(format_text("{} {}", key, value));
    return join(parts, "; ");
}

std::vector<TrendSeries> group_series(const std::vector<TrendResult>& results) {
    std::vector<TrendSeries> all;
    std::map<std::pair<std::string_view, std::string_view>, size_t> index_of;
    for (size_t result = 0; result < results.size(); ++result)
        for (const auto& [benchmark, environment, times] : results[result].entries) {
            const auto [known, is_new] = index_of.try_emplace({benchmark, environment}, all.size());
            if (is_new) all.push_back({benchmark, environment});
            std::vector<TrendLine>& lines = all[known->second].lines;
            for (const auto& [measure, time] : times.entries()) {
                auto line = std::ranges::find(lines, measure, &TrendLine::measure);
                if (line == lines.end()) line = lines.insert(line, {measure});
                line->results.push_back(result);
                line->times.push_back(time);
            }
        }
    return all;
}

std::vector<StoppedBenchmark> find_stopped(const std::vector<TrendResult>& results) {
    struct Presence {
        size_t last = 0;
        size_t longest_step = 1; // suites that take turns in one history are absent from each other's results
    };
    std::map<std::string, Presence> presences;
    for (size_t result = 0; result < results.size(); ++result)
        for (const TrendResult::Entry& entry : results[result].entries) {
            Presence& presence = presences.try_emplace(entry.benchmark, Presence{result}).first->second;
            presence = {result, std::max(presence.longest_step, result - presence.last)};
        }
    std::vector<StoppedBenchmark> stopped;
    for (const auto& [benchmark, presence] : presences)
        if (presence.last + presence.longest_step < results.size()) stopped.push_back({benchmark, presence.last});
    return stopped;
}

/// ISO 8601, as Google Benchmark writes it: with or without an offset from UTC.
std::optional<std::chrono::sys_seconds> parse_date(std::string_view text) {
    const auto field = [&](size_t at, size_t digits) {
        return static_cast<int>(parse_number(text.substr(std::min(at, text.size()), digits)).value_or(0));
    };
    using namespace std::chrono;
    const year_month_day day = year(field(0, 4)) / field(5, 2) / field(8, 2);
    if (text.size() < 10 || text[4] != '-' || !day.ok()) return std::nullopt;
    sys_seconds time = sys_days(day) + hours(field(11, 2)) + minutes(field(14, 2)) + seconds(field(17, 2));
    if (const size_t sign = text.find_first_of("+-", 19); sign != std::string_view::npos)
        time -= (hours(field(sign + 1, 2)) + minutes(sign + 3 < text.size() ? field(text.size() - 2, 2) : 0)) *
                (text[sign] == '+' ? 1 : -1);
    return time;
}

/// A shell lists "build-*.json" with build-10 before build-2. Such a list stands for its folder.
bool is_misordered_glob(std::span<const Path> paths) {
    const auto letters = [](const Path& path) { return heading_key(to_utf8(path)); };
    std::vector<Path> natural(paths.begin(), paths.end());
    sort_naturally(natural);
    return (std::ranges::is_sorted(paths) || std::ranges::is_sorted(paths, {}, letters)) &&
           !std::ranges::equal(paths, natural);
}

/// A step shows in the frame, the GPU and a pass at about the same result, and is one change.
void add_changes(std::vector<TrendChange>& changes, size_t index, const TrendSeries& series, double threshold) {
    constexpr std::ptrdiff_t same_step = 2; // results apart
    const TrendLine& frame = series.lines.front();
    const auto position = [&](size_t result) { return std::ranges::lower_bound(frame.results, result); };
    const auto earlier = std::ssize(changes);
    for (const TrendLine& line : series.lines) {
        const auto of_other_lines = std::ssize(changes);
        for (size_t next = 1; next < line.segments.size(); ++next) {
            const size_t result = line.results[line.segments[next].first];
            const ValueChange time{line.measure, line.segments[next - 1].time, line.segments[next].time};
            const double frame_time = frame.times[position(result) - frame.results.begin()];
            if (line.measure.starts_with(pass_prefix) && std::abs(time.added()) < threshold * frame_time) continue;

            const auto apart = [&](const TrendChange& other) {
                return std::abs(position(other.result) - position(result));
            };
            const auto others = std::span(changes.begin() + earlier, changes.begin() + of_other_lines);
            const auto nearest = std::ranges::min_element(others, {}, apart);
            if (nearest != others.end() && apart(*nearest) <= same_step)
                nearest->parts.push_back(time);
            else
                changes.push_back({index, result, time});
        }
    }
}

} // namespace

std::vector<Segment> find_segments(std::span<const double> times, double risk, double threshold) {
    std::vector<double> logs(times.begin(), times.end());
    for (double& value : logs) value = std::log(value);
    if (logs.size() < fewest_trend_results) return {{0, std::exp(median(logs))}};

    const double deviation = noise_deviation(logs);
    replace_outliers(logs, deviation);
    // A cut lowers the squared error by t squared times the variance, so this penalty shares the risk among the places
    // for a cut (Bonferroni). Differences overlap, and so have two thirds of the degrees of freedom.
    const auto places = static_cast<double>(logs.size() - 1);
    const double t = student_t_critical(risk / 2 / places, 2 * places / 3);
    std::vector<size_t> starts = optimal_starts(logs, t * t * deviation * deviation);

    starts.push_back(logs.size());
    std::vector<Segment> segments;
    for (size_t index = 0; index + 1 < starts.size(); ++index) {
        const double level = mean(std::span(logs).subspan(starts[index], starts[index + 1] - starts[index]));
        if (segments.empty() || std::abs(level - std::log(segments.back().time)) >= std::log1p(threshold))
            segments.push_back({starts[index], std::exp(level)});
    }
    return segments;
}

TrendResult to_trend_result(const Result& result) {
    TrendResult kept{result.source, result.context_value("label"), result.context_value("date")};
    for (const Benchmark& benchmark : result.benchmarks) {
        if (!(benchmark.value("frame_ms") > 0.0)) continue;
        std::vector<std::string> measures{"frame_ms", "gpu_ms"};
        for (const std::string& pass : benchmark.pass_names()) measures.push_back(std::string(pass_prefix) + pass);
        Measures times;
        for (const std::string& measure : measures)
            if (const auto time = benchmark.value(measure); time > 0.0) times.set(measure, *time);
        kept.entries.push_back({benchmark.name, describe_environment(result, benchmark), std::move(times)});
    }
    return kept;
}

std::vector<TrendResult> read_history(std::span<const Path> paths) {
    std::vector<Path> files;
    std::vector<std::pair<size_t, size_t>> folders; // the first of each one's files, and their number
    for (const Path& path : paths) {
        std::error_code absent;
        const std::vector<Path> more = is_directory(path, absent) ? files_in(path, {".json"}) : std::vector{path};
        if (more.empty()) throw InputError(to_utf8(path), "the folder holds no .json file");
        folders.emplace_back(files.size(), more.size());
        files.insert(files.end(), more.begin(), more.end());
    }
    if (std::ranges::equal(paths, files) && is_misordered_glob(paths)) {
        sort_naturally(files);
        folders = {{0, files.size()}};
    }
    if (files.size() > limits::trend_results)
        throw InputError(format_text("there are {} results; the limit is {}", files.size(), limits::trend_results));
    std::vector<TrendResult> results(files.size());
    parallel_for(files.size(), [&](size_t index) {
        throw_if_interrupted();
        results[index] = to_trend_result(parse_result(read_text(files[index]), files[index]));
        results[index].path = files[index];
    });
    const auto date_of = [](const TrendResult& result) { return parse_date(result.date); };
    for (const auto& [first, count] : folders) {
        const auto folder = std::span(results).subspan(first, count);
        if (std::ranges::all_of(folder, [&](const TrendResult& result) { return date_of(result).has_value(); }))
            std::ranges::stable_sort(folder, {}, date_of);
    }
    if (const auto late = std::ranges::adjacent_find(
            results,
            [&](const auto& first, const auto& next) { return date_of(next) && date_of(first) > date_of(next); });
        late != results.end())
        advise(late->file, "it is newer than the result after it; give their folder to have them ordered by date");
    if (std::ranges::all_of(results, [](const TrendResult& result) { return result.entries.empty(); }))
        throw InputError("no result holds a benchmark that was measured");
    return results;
}

Trend find_trend(std::vector<TrendResult> results, double threshold) {
    Trend trend{.results = std::move(results)};
    trend.stopped = find_stopped(trend.results);
    trend.series = group_series(trend.results);
    std::vector<TrendLine*> lines;
    for (TrendSeries& series : trend.series)
        for (TrendLine& line : series.lines) lines.push_back(&line);
    const double risk = false_change_risk / static_cast<double>(lines.size());
    parallel_for(lines.size(),
                 [&](size_t index) { lines[index]->segments = find_segments(lines[index]->times, risk, threshold); });
    for (size_t index = 0; index < trend.series.size(); ++index)
        add_changes(trend.changes, index, trend.series[index], threshold);
    std::ranges::stable_sort(trend.changes, {}, &TrendChange::result);
    return trend;
}

} // namespace frameproof::bench
