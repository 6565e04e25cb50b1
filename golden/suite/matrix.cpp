#include "golden/suite/matrix.h"

#include "golden/suite/case_keys.h"
#include "golden/suite/names.h"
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

bool is_file_key(std::string_view key) {
    return std::ranges::count(file_keys, key) > 0;
}

std::string placeholder_of(std::string_view axis) {
    return format_text("{{{}}}", axis);
}

/// Visits each text of a case's command that may hold an {AXIS}.
void for_each_command_text(Case& item, const std::function<void(std::string&)>& visit) {
    std::ranges::for_each(item.command, visit);
    for (auto& variable : item.variables) visit(variable.second);
    visit(item.screenshots);
}

void add_file_values(Axis& axis, const Field& patterns) {
    const Document& suite = patterns.document();
    std::vector<GlobMatch> files;
    for (const Field& pattern : one_or_many(patterns)) {
        const Path path = pattern.path(); // also refuses network addresses
        const std::vector<GlobMatch> matches = is_glob(pattern.text())
                                                   ? find_files(suite.path.parent_path(), pattern.text(), suite.files)
                                                   : std::vector{GlobMatch{path, to_utf8(path.stem())}};
        if (matches.empty()) pattern.fail(format_text("no file matches '{}'", pattern.text()));
        files.insert(files.end(), matches.begin(), matches.end());
    }
    if (axis.name == "tests") label_by_stem(files, std::filesystem::absolute(suite.path).parent_path());
    for (const GlobMatch& match : files)
        axis.values.push_back({match.label, match.label, [file = match.path, key = axis.name](Case& target) {
                                   set_case_file(target, key, file);
                               }});
}

/// A list that is `for_command` gives its values to that, and not to a key of the case.
Axis read_axis(std::string_view name, const Field& field, bool for_command = false) {
    Axis axis{name};
    const std::vector<std::string_view> keys = case_keys();
    if (field.is<Json::Object>()) {
        for (const auto& [label, settings] : field.members()) {
            settings.allow_only(keys);
            axis.values.push_back({std::string(label), std::string(label),
                                   [object = settings](Case& target) { apply_case_keys(target, object); }});
        }
    } else if (is_file_key(name) && !for_command) {
        add_file_values(axis, field);
    } else if (std::ranges::count(keys, name) == 0 && !for_command) {
        field.fail(format_text("a list needs the name of a case's key, or a command with {} in it{}",
                               placeholder_of(name), suggest(name, keys)));
    } else {
        // Of a command's picture, these two can be checked.
        const bool is_key = !for_command || name == "size" || name == "bit-depth";
        for (const Field& value : field.items()) {
            const bool is_file = is_key && (name == "env" || name == "mask");
            const std::string label = is_file ? to_utf8(value.path().stem()) : typed_text(value);
            axis.values.push_back({label, format_text("{}={}", name, label), [=](Case& target) {
                                       if (is_key) apply_case_key(target, name, value);
                                   }});
        }
    }
    if (axis.values.empty()) field.fail("an axis needs at least one value");
    return axis;
}

/// Other braces are the command's own, so only a near miss of an axis that it never uses is taken for one.
void refuse_misspelling(std::string_view axis, const Field& values, std::string_view command) {
    for (const std::string_view rest : split(command, '{')) {
        const size_t end = rest.find_first_of("}\"");
        if (end == std::string_view::npos || rest[end] != '}') continue;
        if (nearest_name(rest.substr(0, end), {&axis, 1}, 1))
            values.fail(format_text("the command has {}, which is no axis; did you mean '{}'?",
                                    placeholder_of(rest.substr(0, end)), axis));
    }
}

std::vector<Axis> read_axes(const Field& entry, Case& base) {
    std::vector<Axis> axes;
    for (const std::string_view key : file_keys)
        if (const auto file = entry.find(key);
            file && !file->is<Json::Object>() && (file->is<Json::Array>() || is_glob(file->text())))
            axes.push_back(read_axis(key, *file));
    const auto matrix = entry.find("matrix");
    if (!matrix) return axes;
    std::string command = to_json_text(matrix->json(), false); // an axis may set the command too
    for_each_command_text(base, [&](const std::string& text) { command += text; });
    std::string unknown_texts = replace_all(command, "${", ""); // a shell's
    for (const auto& member : matrix->members())
        unknown_texts = replace_all(unknown_texts, placeholder_of(member.first), "");
    for (const auto& [name, values] : matrix->members()) {
        if (std::ranges::count(axes, name, &Axis::name) > 0) values.fail(format_text("'{}' is given twice", name));
        const bool for_command = command.find(placeholder_of(name)) != std::string::npos;
        if (for_command && (name == "output" || name == "output_dir"))
            values.fail(format_text("{} is where a command writes; give the axis another name", placeholder_of(name)));
        if (!for_command) refuse_misspelling(name, values, unknown_texts);
        axes.push_back(read_axis(name, values, for_command));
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
        for (const std::string_view key : file_keys) {
            const auto files = holder.find(key);
            if (!files || files->is<Json::Object>()) continue;
            CaseGlob glob{.name_prefix = name ? name->text().substr(0, name->text().find('{')) : "",
                          .has_goldens = key != "tests"};
            for (const Field& pattern : one_or_many(*files))
                if (is_glob(pattern.text())) glob.patterns.push_back(pattern.text());
            if (!glob.patterns.empty()) return glob;
        }
    return std::nullopt;
}

void expand_entry(const Case& defaults, const Field& entry, size_t room, const std::function<void(Case)>& emit) {
    std::vector<std::string_view> keys = case_keys();
    keys.insert(keys.end(), {"name", "matrix"});
    entry.allow_only(keys);
    Case base = defaults;
    apply_case_keys(base, entry);

    const std::vector<Axis> axes = read_axes(entry, base);
    std::vector<size_t> sizes(axes.size());
    std::ranges::transform(axes, sizes.begin(), [](const Axis& axis) { return axis.values.size(); });

    const auto name = entry.find("name");
    const bool has_file_axis = std::ranges::any_of(axes, is_file_key, &Axis::name);
    if (const auto input = entry.find("input"); !name && input && input->is<Json::Object>())
        entry.fail("a case whose scene is written in it needs a 'name'");
    const std::string pattern = name ? name->text() : has_file_axis ? "" : to_utf8(base.input.stem());
    const auto make_case = [&](std::span<const size_t> picks) {
        Case made = base;
        made.name = pattern;
        for (size_t index = 0; index < axes.size(); ++index) axes[index].values[picks[index]].apply(made);
        for (size_t index = 0; index < axes.size(); ++index) {
            const AxisValue& value = axes[index].values[picks[index]];
            const std::string placeholder = placeholder_of(axes[index].name);
            for_each_command_text(made, [&](std::string& text) { text = replace_all(text, placeholder, value.label); });
            if (pattern.find(placeholder) != std::string::npos)
                made.name = replace_all(made.name, placeholder, value.label);
            else
                made.name += (made.name.empty() || made.name.ends_with('/') ? "" : "-") + value.suffix;
        }
        if (!made.command.empty()) made.input = utf8_path(made.command.front());
        emit(std::move(made));
    };
    if (!for_each_combination(sizes, room, make_case)) refuse_case_count(entry);
}

} // namespace frameproof
