#include "golden/suite/matrix.h"

#include "golden/suite/case_keys.h"
#include "renderer/core/format.h"
#include "renderer/core/glob.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <algorithm>

namespace frameproof {
namespace {

struct AxisValue {
    std::string label;  // replaces {axis} in the name
    std::string suffix; // is added to a name that has no {axis}
    std::function<void(Case&)> apply;
};

struct Axis {
    std::string_view name;
    std::vector<AxisValue> values;
};

void add_file_values(Axis& axis, const Field& pattern) {
    const Path path = pattern.path(); // also refuses network addresses
    const std::vector<GlobMatch> matches =
        is_glob(pattern.text())
            ? find_files(pattern.document().path.parent_path(), pattern.text(), pattern.document().files)
            : std::vector{GlobMatch{path, to_utf8(path.stem())}};
    if (matches.empty()) pattern.fail(format_text("no file matches '{}'", pattern.text()));
    for (const GlobMatch& match : matches)
        axis.values.push_back({match.label, match.label, [file = match.path, key = axis.name](Case& target) {
                                   target.input = file;
                                   target.is_rendered = key == "input";
                                   target.command.clear();
                               }});
}

Axis read_axis(std::string_view name, const Field& field) {
    Axis axis{name};
    const std::vector<std::string_view> keys = case_keys();
    if (field.is<Json::Object>()) {
        for (const auto& [label, settings] : field.members()) {
            settings.allow_only(keys);
            axis.values.push_back({std::string(label), std::string(label),
                                   [object = settings](Case& target) { apply_case_keys(target, object); }});
        }
    } else if (name == "input" || name == "image") {
        for (const Field& pattern : one_or_many(field)) add_file_values(axis, pattern);
    } else if (std::ranges::count(keys, name) == 0) {
        field.fail(format_text("a list needs the name of a case's key, and '{}' is none{}", name, suggest(name, keys)));
    } else {
        for (const Field& value : field.items()) {
            const bool is_file = name == "env" || name == "mask";
            const std::string label = is_file ? to_utf8(value.path().stem()) : typed_text(value);
            axis.values.push_back({label, format_text("{}={}", name, label),
                                   [name, value](Case& target) { apply_case_key(target, name, value); }});
        }
    }
    if (axis.values.empty()) field.fail("an axis needs at least one value");
    return axis;
}

std::vector<Axis> read_axes(const Field& entry) {
    std::vector<Axis> axes;
    for (const std::string_view key : {"input", "image"})
        if (const auto file = entry.find(key); file && is_glob(file->text())) axes.push_back(read_axis(key, *file));
    if (const auto matrix = entry.find("matrix"))
        for (const auto& [name, values] : matrix->members()) {
            if (std::ranges::count(axes, name, &Axis::name) > 0) values.fail(format_text("'{}' is given twice", name));
            axes.push_back(read_axis(name, values));
        }
    return axes;
}

} // namespace

void refuse_case_count(const Field& entry) {
    entry.fail(format_text("this expands the suite past the limit of {} cases", limits::suite_cases));
}

std::optional<CaseGlob> glob_of(const Field& entry) {
    const auto name = entry.find("name");
    for (const Field& holder : {entry, entry.find("matrix").value_or(entry)})
        for (const std::string_view key : {"input", "image"}) {
            const auto files = holder.find(key);
            if (!files || files->is<Json::Object>()) continue;
            if (const std::string pattern = typed_text(*files, ", "); is_glob(pattern))
                return CaseGlob{pattern, name ? name->text().substr(0, name->text().find('{')) : ""};
        }
    return std::nullopt;
}

void expand_entry(const Case& defaults, const Field& entry, size_t room, const std::function<void(Case)>& emit) {
    std::vector<std::string_view> keys = case_keys();
    keys.insert(keys.end(), {"name", "matrix"});
    entry.allow_only(keys);
    Case base = defaults;
    apply_case_keys(base, entry);

    const std::vector<Axis> axes = read_axes(entry);
    std::vector<size_t> sizes(axes.size());
    std::ranges::transform(axes, sizes.begin(), [](const Axis& axis) { return axis.values.size(); });

    const auto name = entry.find("name");
    const bool has_file_axis = std::ranges::any_of(axes, [](const Axis& axis) { //
        return axis.name == "input" || axis.name == "image";
    });
    const std::string pattern = name ? name->text() : has_file_axis ? "" : to_utf8(base.input.stem());
    const auto make_case = [&](std::span<const size_t> picks) {
        Case made = base;
        made.name = pattern;
        for (size_t index = 0; index < axes.size(); ++index) {
            const AxisValue& value = axes[index].values[picks[index]];
            value.apply(made);
            const std::string placeholder = format_text("{{{}}}", axes[index].name);
            if (pattern.find(placeholder) != std::string::npos)
                made.name = replace_all(made.name, placeholder, value.label);
            else
                made.name += (made.name.empty() || made.name.ends_with('/') ? "" : "-") + value.suffix;
        }
        emit(std::move(made));
    };
    if (!for_each_combination(sizes, room, make_case)) refuse_case_count(entry);
}

} // namespace frameproof
