#include "bench/run/plan.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

namespace frameproof::bench {
namespace {

/// Throws InputError for a stored result, which is easily given in place of an input.
bool is_suite(const Path& input) {
    if (lower_extension(input) != ".json") return false;
    const Document document = Document::load(input);
    if (document.json.find("benchmarks"))
        throw InputError(format_text(
            "{}: this is a benchmark result, not something to render; give it to --baseline or to bench-compare",
            to_utf8(input)));
    return document.json.find("cases") != nullptr;
}

std::vector<Workload> suite_workloads(const Path& path, const Options& options, const Selection& selection) {
    const Suite suite = load_suite(path, options);
    std::vector<Workload> workloads;
    for (const Case* each : select_cases(suite, selection))
        if (each->is_rendered || !each->command.empty())
            workloads.push_back({each->name, each->input, overlay(each->options, options), each->frame,
                                 each->budget ? read_budgets(*each->budget) : std::vector<Budget>{}, each->command,
                                 each->command_folder, true, each->variables});
    if (workloads.empty())
        throw InputError(format_text("{}: nothing to time: each case is an image or a test in HLSL", to_utf8(path)));
    return workloads;
}

Workload command_workload(const std::vector<std::string>& command, const Options& options) {
    constexpr std::array<std::string_view, 9> kept{"allow",   "allow-blank", "lenient", "strict", "root",
                                                   "timeout", "confine",     "adapter", "warp"};
    for (const auto& [name, value] : options.entries())
        if (std::ranges::count(kept, name) == 0)
            throw InputError(format_text("--{} is for what frameproof renders, and cannot change a command", name));
    return {.options = options, .command = command};
}

std::vector<Workload> plain_workloads(const Subject& subject, const Options& options, const Selection& selection) {
    const Path input = utf8_path(path_text(subject.input)); // so that the messages in results are relative too
    if (subject.command.empty() && is_suite(input)) return suite_workloads(input, options, selection);
    if (!selection.filters.empty() || !selection.tags.empty() || !selection.skipped_tags.empty())
        throw InputError(
            format_text("{}: filters and tags choose among a suite's cases, and this is no suite", subject.text()));
    if (!subject.command.empty()) return {command_workload(subject.command, options)};
    return {{to_utf8(input.stem()), input, options}};
}

} // namespace

std::vector<Workload> plan_workloads(const Subject& subject, const Options& options,
                                     std::span<const Variation> variations, const Selection& selection) {
    std::vector<Workload> workloads;
    for (const Workload& plain : plain_workloads(subject, options, selection))
        for (const Variation& variation : variations) {
            if (!plain.command.empty() && !variation.suffix.empty())
                throw InputError(format_text("--sweep cannot change the command {}", plain.command.front()));
            Workload& workload = workloads.emplace_back(plain);
            workload.name += variation.suffix;
            workload.options = overlay(plain.options, variation.options);
        }
    return workloads;
}

} // namespace frameproof::bench
