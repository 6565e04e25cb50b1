#include "bench/judge/result_file.h"

#include "bench/judge/statistics.h"
#include "renderer/core/document.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof::bench {
namespace {

/// Google Benchmark writes NaN and Infinity as bare words, which are not JSON. They become null.
std::string without_non_finite_words(std::string_view text) {
    constexpr std::array<std::string_view, 4> words{"NaN", "-NaN", "Infinity", "-Infinity"};
    if (text.find("NaN") == std::string_view::npos && text.find("Infinity") == std::string_view::npos)
        return std::string(text);
    std::string json;
    bool quoted = false;
    while (!text.empty()) {
        const auto word = std::ranges::find_if(words, [&](auto each) { return !quoted && text.starts_with(each); });
        if (word != words.end()) {
            json += "null";
            text.remove_prefix(word->size());
            continue;
        }
        if (text.front() == '"') quoted = !quoted;
        const std::string_view letter = text.substr(0, quoted && text.front() == '\\' ? 2 : 1);
        json += letter;
        text.remove_prefix(letter.size());
    }
    return json;
}

std::string text_or(const Field& object, std::string_view key, const std::string& otherwise) {
    const auto member = object.find(key);
    return member ? member->text() : otherwise;
}

double milliseconds_per_unit(const Field& entry) {
    constexpr std::array<std::string_view, 4> units{"ns", "us", "ms", "s"};
    constexpr std::array factors{1e-6, 1e-3, 1.0, 1e3};
    const auto unit = entry.find("time_unit");
    return factors.at(unit ? unit->choice(units) : 0);
}

/// The two times of an entry, and its counters. A NaN is left out.
Measures read_entry_measures(const Field& entry) {
    constexpr std::array<std::string_view, 8> not_counters{"family_index", "per_family_instance_index",
                                                           "repetitions",  "repetition_index",
                                                           "threads",      "iterations",
                                                           "real_time",    "cpu_time"};
    Measures measures;
    const auto read_time = [&](std::string_view name, const Field& time) {
        if (!time.is<std::monostate>()) measures.set(name, time.number(0, 1e30) * milliseconds_per_unit(entry));
    };
    read_time("frame_ms", entry.at("real_time"));
    if (const auto time = entry.find("cpu_time")) read_time("cpu_ms", *time);
    for (const auto& [key, member] : entry.members())
        if (member.is<double>() && std::ranges::find(not_counters, key) == not_counters.end() && !measures.find(key))
            measures.set(key, member.number());
    return measures;
}

size_t count_or_zero(const Field& entry, std::string_view key) {
    const auto count = entry.find(key);
    return count ? static_cast<size_t>(count->integer(0, INT64_MAX)) : 0;
}

bool is_set(const Field& entry, std::string_view key) {
    const auto flag = entry.find(key);
    return flag && flag->boolean();
}

void read_entry(Benchmark& benchmark, const Field& entry) {
    const std::string aggregate = text_or(entry, "aggregate_name", "");
    if (is_set(entry, "error_occurred")) {
        benchmark.error = text_or(entry, "error_message", "");
        if (benchmark.error.empty()) benchmark.error = "an error with no message";
    } else if (is_set(entry, "skipped")) {
        benchmark.error = "skipped: " + text_or(entry, "skip_message", "no message");
        benchmark.skipped = true;
    } else if (text_or(entry, "run_type", "iteration") != "aggregate") {
        benchmark.runs.push_back({read_entry_measures(entry), count_or_zero(entry, "iterations")});
    } else if (aggregate == "mean") {
        benchmark.aggregates.runs = count_or_zero(entry, "repetitions");
        benchmark.aggregates.mean = read_entry_measures(entry);
    } else if (aggregate == "stddev") {
        benchmark.aggregates.deviation = read_entry_measures(entry);
    }
}

std::vector<Benchmark> read_benchmarks(const Field& list) {
    std::vector<Benchmark> benchmarks;
    std::map<std::string, size_t> index_of;
    for (const Field& entry : list.items()) {
        if (entry.find("big_o") || entry.find("rms")) continue; // the complexity fit of a family has no time
        const std::string name = text_or(entry, "run_name", entry.at("name").text());
        const auto [known, is_new] = index_of.emplace(name, benchmarks.size());
        if (is_new) benchmarks.push_back({.name = name});
        read_entry(benchmarks[known->second], entry);
    }
    if (benchmarks.empty()) list.fail("holds no benchmarks");
    // The repetitions that survived a failure are no fair sample.
    for (Benchmark& benchmark : benchmarks)
        if (!benchmark.error.empty())
            benchmark = {.name = benchmark.name, .error = benchmark.error, .skipped = benchmark.skipped};
    return benchmarks;
}

void read_details(Benchmark& benchmark, const Field& details) {
    benchmark.origin = details.find("command") ? Origin::command : Origin::renderer;
    benchmark.input = details.at("input").text();
    benchmark.settings = read_properties(details.at("settings"));
    benchmark.picture = details.at("picture").text();
    benchmark.overall = read_measures(details.at("overall"));
    benchmark.is_blank = is_set(details, "blank");
    const std::string stem = to_utf8(utf8_path(benchmark.input).stem());
    benchmark.is_named = details.find("named")
                             ? is_set(details, "named")
                             : benchmark.origin == Origin::renderer && !(benchmark.name + '/').starts_with(stem + '/');
    if (const auto fps = benchmark.overall.find("fps"); fps > 0.0 && !benchmark.value("mean_ms"))
        benchmark.overall.set("mean_ms", 1000 / *fps);
    // The format requires a CPU time, so a command that reported none has a zero.
    for (Run& run : benchmark.runs) run.measures.erase({"cpu_ms", 0});
}

struct AggregateKind {
    const char* name;
    const char* unit;
    double (*of)(std::span<const double>);
};

constexpr AggregateKind aggregate_kinds[] = {{"mean", "time", mean},
                                             {"median", "time", median},
                                             {"stddev", "time", standard_deviation},
                                             {"cv", "percentage", relative_deviation}};

Json entry_heading(const Benchmark& benchmark, size_t family, const char* run_type) {
    return Json::Object{{"name", benchmark.name},
                        {"family_index", family},
                        {"per_family_instance_index", 0},
                        {"run_name", benchmark.name},
                        {"run_type", run_type},
                        {"repetitions", benchmark.runs.size()},
                        {"threads", 1}};
}

void add_times(Json& entry, size_t iterations, const Measures& measures) {
    entry.set("iterations", iterations);
    entry.set("real_time", measures.find("frame_ms").value_or(0));
    entry.set("cpu_time", measures.find("cpu_ms").value_or(0));
    entry.set("time_unit", "ms");
    for (const auto& [name, value] : measures.entries())
        if (name != "frame_ms" && name != "cpu_ms") entry.set(name, value);
}

void add_entries(Json::Array& entries, const Benchmark& benchmark, size_t family) {
    if (!benchmark.error.empty()) {
        Json& entry = entries.emplace_back(entry_heading(benchmark, family, "iteration"));
        entry.set("error_occurred", true);
        entry.set("error_message", benchmark.error);
        add_times(entry, 0, {});
    }
    for (const Run& run : benchmark.runs) {
        Json& entry = entries.emplace_back(entry_heading(benchmark, family, "iteration"));
        entry.set("repetition_index", &run - benchmark.runs.data());
        add_times(entry, run.frame_count, run.measures);
    }
    if (benchmark.runs.size() < 2) return;
    for (const AggregateKind& kind : aggregate_kinds) {
        Json& entry = entries.emplace_back(entry_heading(benchmark, family, "aggregate"));
        entry.set("name", format_text("{}_{}", benchmark.name, kind.name));
        entry.set("aggregate_name", kind.name);
        entry.set("aggregate_unit", kind.unit);
        Measures measures;
        for (const std::string& name : benchmark.run_measures()) measures.set(name, kind.of(benchmark.series(name)));
        add_times(entry, benchmark.runs.size(), measures);
    }
}

} // namespace

Properties read_properties(const Field& object) {
    Properties properties;
    for (const auto& [key, member] : object.members()) {
        if (member.is<std::string>()) properties.emplace(key, member.text());
        if (member.is<double>()) properties.emplace(key, format_text("{}", member.number()));
    }
    return properties;
}

Measures read_measures(const Field& object) {
    Measures measures;
    for (const auto& [name, value] : object.members()) measures.set(name, value.number());
    return measures;
}

void sort_naturally(std::vector<Path>& files) {
    const auto key = [](const Path& file) {
        constexpr size_t widest_number = 20;
        const std::string name = to_utf8(file);
        std::string padded;
        for (size_t at = 0; at < name.size();) {
            const size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
            if (digits > 0) padded.append(widest_number - std::min(digits, widest_number), '0');
            padded += name.substr(at, std::max<size_t>(digits, 1));
            at += std::max<size_t>(digits, 1);
        }
        return std::pair(padded, name);
    };
    std::ranges::sort(files, {}, key);
}

std::vector<Path> files_in(const Path& folder, std::initializer_list<std::string_view> extensions) {
    std::error_code error;
    std::vector<Path> files;
    for (const Path& file : std::filesystem::directory_iterator(folder, error))
        if (std::ranges::count(extensions, lower_extension(file)) > 0 && !to_utf8(file.filename()).starts_with('.'))
            files.push_back(file);
    if (error) throw InputError(format_text("{}: {}", to_utf8(folder), error.message()));
    sort_naturally(files);
    return files;
}

Result read_result(const Document& document) {
    const Field root = document.root();
    const auto additions = root.find("frameproof");
    if (additions) additions->at("version").format_version(result_format_version);
    if (!root.find("benchmarks")) root.fail("this is no benchmark result: it has no 'benchmarks' list");

    Result result{.source = path_text(document.path),
                  .benchmarks = read_benchmarks(root.at("benchmarks")),
                  .files = {document.path}};
    result.times_frames = additions.has_value();
    if (const auto context = root.find("context")) result.context = read_properties(*context);
    if (additions)
        for (Benchmark& benchmark : result.benchmarks)
            if (const auto details = additions->at("benchmarks").find(benchmark.name))
                read_details(benchmark, *details);
    return result;
}

Result parse_result(std::string_view text, const Path& path) {
    return read_result({path, parse_json(without_non_finite_words(text), to_utf8(path))});
}

Json properties_json(const Properties& properties) {
    return Json::Object(properties.begin(), properties.end());
}

Json measures_json(const Measures& measures) {
    return Json::Object(measures.entries().begin(), measures.entries().end());
}

Json result_json(const Result& result) {
    Json context = properties_json(result.context);
    if (const auto cores = result.context.find("num_cpus"); cores != result.context.end())
        context.set("num_cpus", parse_number(cores->second).value_or(0));

    Json::Array entries;
    Json::Object details;
    for (const Benchmark& benchmark : result.benchmarks) {
        add_entries(entries, benchmark, details.size());
        details.emplace_back(benchmark.name, Json::Object{{"input", benchmark.input},
                                                          {"named", benchmark.is_named},
                                                          {"settings", properties_json(benchmark.settings)},
                                                          {"picture", benchmark.picture},
                                                          {"overall", measures_json(benchmark.overall)}});
        if (benchmark.origin == Origin::command) details.back().second.set("command", true);
        if (benchmark.is_blank) details.back().second.set("blank", true);
    }
    return Json::Object{{"context", context},
                        {"frameproof", Json::Object{{"version", result_format_version}, {"benchmarks", details}}},
                        {"benchmarks", entries}};
}

} // namespace frameproof::bench
