#include "golden/suite/case_keys.h"

#include "golden/compare/tolerance.h"
#include "renderer/core/format.h"
#include "renderer/core/glob.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <algorithm>

namespace frameproof {
namespace {

void note_adjustment(CaseTolerance& tolerance, const std::string& key, std::string_view value) {
    adjust_tolerance(tolerance.adjustments, key, value);
    if (value == "none")
        tolerance.lifted.insert(key);
    else
        tolerance.lifted.erase(key);
}

CaseTolerance read_tolerance(const Field& field) {
    CaseTolerance read;
    if (!field.is<Json::Object>()) {
        const std::string& text = field.text();
        read.whole = blame(field, [&] { return Tolerance::parse(text); });
        for (const std::string_view part : split(text, ','))
            if (const auto sides = split(part, '='); sides.size() == 2)
                note_adjustment(read, to_lower(trim(sides[0])), to_lower(trim(sides[1])));
        return read;
    }
    if (const auto preset = field.find("preset")) read = read_tolerance(*preset);
    for (const auto& member : field.members()) {
        if (member.first == "preset") continue;
        const std::string text = typed_text(member.second);
        blame(member.second, [&] { adjust_tolerance(read.whole, member.first, text); });
        note_adjustment(read, std::string(member.first), text);
    }
    return read;
}

void read_command(Case& target, const Field& list) {
    if (!list.is<Json::Array>() || list.items().empty())
        list.fail(R"(expected the program and its arguments as a list, such as ["./engine", "--shot", "{output}"])");
    const auto word_of = [](const Field& word) { return word.is<double>() ? typed_text(word) : word.text(); };
    set_case_file(target, "command", utf8_path(word_of(list.items().front())));
    for (const Field& word : list.items()) target.command.push_back(word_of(word));
    target.command_folder = std::filesystem::absolute(list.document().path).parent_path();
}

void read_variables(Case& target, const Field& object) {
    for (const auto& [name, value] : object.members()) {
        const std::string text = value.is<double>() ? typed_text(value) : value.text();
        if (name.empty() || name.find('=') != std::string_view::npos ||
            std::string(name).append(text).find('\0') != std::string::npos)
            value.fail("no environment can hold this variable");
        if (to_lower(name) == "frameproof_output" || to_lower(name) == "frameproof_output_dir")
            value.fail("frameproof sets this variable");
        target.variables[std::string(name)] = text;
    }
}

/// Only what judges a picture or a test, since all of a case's are made together.
void read_overrides(Case& target, const Field& object) {
    for (const auto& [glob, keys] : object.members()) {
        keys.allow_only({"tolerance", "tolerance-elsewhere", "mask", "ignore", "expect", "golden", "layer", "limits",
                         "size", "bit-depth", "allow", "allow-blank", "known-failure"});
        Case trial;
        apply_case_keys(trial, keys);
    }
    target.overrides = object;
}

/// Whether the key says what makes the case's picture.
bool apply_source_key(Case& target, std::string_view key, const Field& value) {
    if (key == "input" && value.is<Json::Object>()) {
        set_case_file(target, key, value.document().path);
        target.options.add("scene-text", to_json_text(value.json(), false));
    } else if (key == "tests" && value.is<Json::Array>()) {
        set_case_file(target, key, {}); // each file is a value of an axis
    } else if (std::ranges::count(file_keys, key) > 0) {
        set_case_file(target, key, value.path());
    } else if (key == "command") {
        read_command(target, value);
    } else if (key == "variables") {
        read_variables(target, value);
    } else if (key == "screenshots") {
        (void)value.path(); // refuses network addresses
        target.screenshots = value.text();
    } else {
        return false;
    }
    return true;
}

/// Whether the key is one of the case's own, rather than a render option.
bool apply_own_key(Case& target, std::string_view key, const Field& value) {
    target.own_keys.emplace(key);
    if (key == "frame") {
        target.frame = static_cast<int>(value.integer(0, limits::frames - 1));
    } else if (key == "tags") {
        for (const Field& tag : one_or_many(value))
            if (std::ranges::count(target.tags, tag.text()) == 0) target.tags.push_back(tag.text());
    } else if (key == "golden") {
        target.has_golden = value.boolean();
    } else if (key == "tolerance") {
        target.tolerance = read_tolerance(value);
    } else if (key == "tolerance-elsewhere") {
        target.tolerance_elsewhere = read_tolerance(value);
    } else if (key == "mask") {
        target.mask = value.path();
    } else if (key == "ignore") {
        for (const Field& region : value.items()) target.ignore.push_back(read_region(region));
    } else if (key == "expect") {
        for (const Field& item : one_or_many(value)) target.expectations.push_back(read_expectation(item));
    } else if (key == "outputs") {
        for (const Field& id : one_or_many(value))
            if (std::ranges::count(target.outputs, id.text()) == 0) target.outputs.push_back(id.text());
    } else if (key == "layer") {
        target.layer = value.text();
    } else if (key == "limits") {
        read_asset_limits(value, target.limits);
    } else if (key == "budget") {
        target.budget = value;
    } else if (key == "overrides") {
        read_overrides(target, value);
    } else if (key == "known-failure") {
        if (!value.is<std::string>() || trim(value.text()).empty()) value.fail("expected the reason, as text");
        target.known_failure = value.text();
    } else {
        return apply_source_key(target, key, value);
    }
    return true;
}

} // namespace

std::vector<Field> one_or_many(const Field& field) {
    return field.is<Json::Array>() ? field.items() : std::vector{field};
}

void set_case_file(Case& target, std::string_view key, Path file) {
    target.input = std::move(file);
    target.is_rendered = key == "input";
    target.test = key == "tests" ? std::optional<std::string>("") : std::nullopt;
    target.command.clear();
    if (target.options.has("scene-text")) target.options.add("scene-text", "");
}

Case Case::part(std::string_view part_name) const {
    Case made = *this;
    made.name = format_text("{}/{}", name, part_name);
    if (overrides)
        for (const auto& [glob, keys] : overrides->members())
            if (matches_glob(part_name, glob)) apply_case_keys(made, keys);
    return made;
}

void Case::check_overrides(const std::vector<std::string>& part_names) const {
    if (!overrides) return;
    for (const auto& member : overrides->members())
        if (std::ranges::none_of(part_names, [&](const std::string& one) { return matches_glob(one, member.first); }))
            warn(DiagnosticKind::unchecked, member.second.where(),
                 format_text(
                     "there is no such {}{}", test ? "test" : "picture",
                     suggest(member.first, std::vector<std::string_view>(part_names.begin(), part_names.end()))));
}

std::vector<std::string_view> case_keys() {
    std::vector<std::string_view> keys{
        "input", "image",   "tests",  "command", "variables", "screenshots",  "overrides",
        "layer", "outputs", "frame",  "tags",    "golden",    "tolerance",    "tolerance-elsewhere",
        "mask",  "ignore",  "expect", "budget",  "limits",    "known-failure"};
    for (const OptionSpec& spec : option_specs())
        if (is_file_option(spec.name)) keys.push_back(spec.name);
    return keys;
}

void apply_case_keys(Case& target, const Field& object) {
    std::vector<std::string> sources;
    for (const char* key : {"input", "image", "tests", "command"})
        if (object.find(key)) sources.emplace_back(key);
    if (sources.size() > 1)
        object.fail(format_text("has both '{}' and '{}'; a case takes one", sources[0], sources[1]));
    Options layer;
    for (const auto& [key, value] : object.members())
        if (key != "name" && key != "matrix" && !apply_own_key(target, key, value)) layer.add(key, value);
    target.options = target.options.under(layer);
}

void apply_case_key(Case& target, std::string_view key, const Field& value) {
    if (!apply_own_key(target, key, value)) target.options = target.options.under(Options().add(key, value));
}

Tolerance CaseTolerance::under(const std::optional<Tolerance>& preset) const {
    if (!preset) return whole;
    Tolerance merged = *preset;
    merged.levels = std::max(preset->levels, adjustments.levels);
    merged.edges = preset->edges || adjustments.edges;
    merged.specks = std::max(preset->specks, adjustments.specks);
    merged.pixels = std::max(preset->pixels, adjustments.pixels);
    // A case that bounds a metric leans on that bound to fail, so it stays even where the preset has none.
    merged.drift = std::max(preset->drift, adjustments.drift);
    merged.flip = std::max(preset->flip, adjustments.flip);
    if (adjustments.ssim) merged.ssim = std::min(*adjustments.ssim, preset->ssim.value_or(1));
    if (adjustments.psnr) merged.psnr = std::min(*adjustments.psnr, preset->psnr.value_or(*adjustments.psnr));
    if (merged.alpha == Tolerance::Alpha::unstated) merged.alpha = adjustments.alpha;
    if (has_float_limit(adjustments)) {
        merged = with_float_limits(merged);
        merged.absolute = std::max(merged.absolute, adjustments.absolute);
        merged.relative = std::max(merged.relative, adjustments.relative);
        merged.ulps = std::max(merged.ulps, adjustments.ulps);
    }
    for (const std::string& key : lifted) adjust_tolerance(merged, key, "none");
    return merged;
}

} // namespace frameproof
