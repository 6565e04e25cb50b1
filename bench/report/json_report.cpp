#include "bench/report/report.h"

#include "bench/judge/result_file.h"

namespace frameproof::bench {
namespace {

Json number_or_null(std::optional<double> number) {
    return number ? Json(*number) : Json();
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json text_list(const std::vector<std::string>& texts) {
    return Json::Array(texts.begin(), texts.end());
}

template <class Item>
Json list_of(const std::vector<Item>& items, Json (*convert)(const Item&)) {
    Json::Array list;
    for (const Item& item : items) list.push_back(convert(item));
    return list;
}

Json value_json(const ValueChange& change) {
    return Json::Object{{"name", change.name},
                        {"baseline", number_or_null(change.baseline)},
                        {"candidate", number_or_null(change.candidate)}};
}

Json metric_json(const MetricChange& metric) {
    const auto& interval = metric.interval;
    Json json = value_json(metric.time);
    json.set("verdict", verdict_name(metric.verdict));
    json.set("ratio", interval ? Json(interval->ratio) : Json());
    json.set("interval", interval ? Json(Json::Array{interval->low, interval->high}) : Json());
    json.set("confidence", interval ? Json(metric.confidence) : Json());
    json.set("advice", text_or_null(metric.advice));
    return json;
}

Json change_json(const BenchmarkChange& change) {
    return Json::Object{{"name", change.name},
                        {"baseline_name", change.baseline_name},
                        {"verdict", verdict_name(change.verdict)},
                        {"baseline_runs", change.baseline_runs},
                        {"candidate_runs", change.candidate_runs},
                        {"metrics", list_of(change.metrics, metric_json)},
                        {"passes", list_of(change.passes, value_json)},
                        {"counters", list_of(change.counters, value_json)},
                        {"culprit", change.culprit ? Json(change.culprit->name) : Json()},
                        {"stutter", change.stutter ? metric_json(*change.stutter) : Json()},
                        {"picture_difference", text_or_null(change.picture_difference)}};
}

Json budget_json(const BudgetCheck& check) {
    return Json::Object{{"benchmark", check.benchmark},
                        {"measure", check.measure},
                        {"passed", check.passed()},
                        {"value", number_or_null(check.value)},
                        {"limit", number_or_null(check.limit)}};
}

Json verdict_json(const Outcome& outcome) {
    Json::Array failures;
    for (const Diagnostic& finding : outcome.findings)
        if (finding.fails()) failures.emplace_back(finding.text());
    Json json = Json::Object{
        {"passed", failures.empty()}, {"failures", failures}, {"findings", findings_to_json(outcome.findings)}};
    if (const auto& comparison = outcome.comparison) {
        json.set("verdict", verdict_name(comparison->verdict()));
        json.set("threshold_percent", 100 * comparison->threshold);
        json.set("baseline_source", outcome.baseline->source);
        json.set("interleaved", comparison->interleaved);
        json.set("comparisons", list_of(comparison->changes, change_json));
        json.set("only_in_baseline", text_list(comparison->only_in_baseline));
        json.set("only_in_candidate", text_list(comparison->only_in_candidate));
        json.set("differences", text_list(comparison->differences));
    }
    json.set("budgets", list_of(outcome.budgets, budget_json));
    return json;
}

} // namespace

std::string result_report(const Outcome& outcome) {
    return to_json_text(result_json(outcome.candidate));
}

std::string verdict_report(const Outcome& outcome) {
    return to_json_text(verdict_json(outcome));
}

std::string result_and_verdict_report(const Outcome& outcome) {
    Json json = verdict_json(outcome);
    Json result = result_json(outcome.candidate);
    for (auto& [key, member] : std::get<Json::Object>(result.value)) json.set(key, std::move(member));
    return to_json_text(json);
}

std::string json_report(const Trend& trend) {
    const auto time_json = [](const ValueChange& time) {
        return Json(Json::Object{{"measure", time.name},
                                 {"ratio", *time.candidate / *time.baseline},
                                 {"before", *time.baseline},
                                 {"after", *time.candidate}});
    };
    Json::Array changes;
    for (const TrendChange& change : trend.changes) {
        Json& json = changes.emplace_back(time_json(change.time));
        json.set("benchmark", trend.series[change.series].benchmark);
        json.set("file", trend.results[change.result].file);
        json.set("label", text_or_null(trend.results[change.result].label));
        json.set("series", change.series);
        json.set("parts", list_of<ValueChange>(change.parts, time_json));
    }
    Json::Array all_series;
    for (const TrendSeries& series : trend.series) {
        const TrendLine& frame = series.lines.front();
        all_series.emplace_back(Json::Object{{"benchmark", series.benchmark},
                                             {"environment", series.environment},
                                             {"file", trend.results[frame.results.front()].file},
                                             {"results", frame.results.size()},
                                             {"ratio", frame.segments.back().time / frame.segments.front().time},
                                             {"newest", frame.times.back()}});
    }
    Json::Array stopped;
    for (const StoppedBenchmark& each : trend.stopped)
        stopped.emplace_back(Json::Object{{"benchmark", each.benchmark},
                                          {"file", trend.results[each.result].file},
                                          {"kind", name_of(DiagnosticKind::missing)}});
    return to_json_text(Json::Object{{"version", 1},
                                     {"changes", std::move(changes)},
                                     {"series", std::move(all_series)},
                                     {"stopped", std::move(stopped)}});
}

} // namespace frameproof::bench
