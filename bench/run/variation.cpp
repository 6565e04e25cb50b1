#include "bench/run/variation.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <algorithm>
#include <set>

namespace frameproof::bench {
namespace {

std::string_view assigned_name(std::string_view assignment) {
    return assignment.substr(0, assignment.find('='));
}

void add_assignment(Options& options, std::string_view assignment) {
    const std::string_view name = assigned_name(assignment);
    // No option has a capital, and nearly every macro does.
    if (name.find('.') == std::string_view::npos && name != to_lower(name))
        throw InputError(format_text("unknown option '{0}'; for a shader's macro, write define={0}=...", name));
    if (name.find('.') != std::string_view::npos)
        options.add("set", assignment);
    else
        options.add(name, name == assignment ? "true" : assignment.substr(name.size() + 1));
}

std::vector<Variation> points_of(std::string_view sweep) {
    const size_t equals = sweep.rfind('=');
    if (equals == std::string_view::npos) throw InputError("expected NAME=VALUE,VALUE...");
    const std::string_view target = sweep.substr(0, equals);
    const std::string_view list = sweep.substr(equals + 1);
    std::vector<Variation> points;
    for (const std::string_view item : split(list, list.find(';') != std::string_view::npos ? ';' : ',')) {
        const std::string_view value = trim(item);
        if (value.empty()) throw InputError("a value is empty");
        Variation point{format_text("/{}:{}", split(target, '=').back(), value)};
        if (std::ranges::find(points, point.suffix, &Variation::suffix) != points.end())
            throw InputError(format_text("'{}' is given twice", value));
        add_assignment(point.options, format_text("{}={}", target, value));
        points.push_back(std::move(point));
    }
    return points;
}

} // namespace

std::vector<Variation> expand_sweeps(std::span<const std::string> sweeps) {
    std::set<std::string> targets;
    std::vector<std::vector<Variation>> axes;
    std::vector<size_t> sizes;
    for (const std::string& sweep : sweeps)
        blame("--sweep " + sweep, [&] {
            if (!targets.insert(sweep.substr(0, sweep.rfind('='))).second) throw InputError("that is already swept");
            sizes.push_back(axes.emplace_back(points_of(sweep)).size());
        });
    std::vector<Variation> variations;
    const auto add = [&](std::span<const size_t> picks) {
        Variation& all = variations.emplace_back();
        for (size_t axis = 0; axis < axes.size(); ++axis) {
            const Variation& point = axes[axis][picks[axis]];
            all = {all.suffix + point.suffix, overlay(all.options, point.options)};
        }
    };
    if (!for_each_combination(sizes, limits::sweep_points, add))
        throw InputError(format_text("--sweep: there are more than {} combinations", limits::sweep_points));
    return variations;
}

Options parse_assignments(std::span<const std::string> assignments) {
    Options options;
    for (const std::string& assignment : assignments)
        blame("--against-option " + assignment, [&] { add_assignment(options, assignment); });
    return options;
}

Options overlay(const Options& lower, const Options& upper) {
    Options kept;
    for (const Options::Entry& entry : lower.entries()) {
        const auto replaces = [&](const Options::Entry& other) {
            return other.name == entry.name && assigned_name(other.value) == assigned_name(entry.value);
        };
        if (std::ranges::none_of(upper.entries(), replaces)) kept.add(entry.name, entry.value);
    }
    return kept.under(upper);
}

} // namespace frameproof::bench
