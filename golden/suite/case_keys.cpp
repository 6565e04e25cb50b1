#include "golden/suite/case_keys.h"

#include "golden/compare/tolerance.h"
#include "renderer/core/limits.h"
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
    target.command.clear();
    for (const Field& word : list.items()) target.command.push_back(word.is<double>() ? typed_text(word) : word.text());
    target.command_folder = std::filesystem::absolute(list.document().path).parent_path();
    target.input = utf8_path(target.command.front());
    target.is_rendered = false;
}

/// Whether the key is one of the case's own, rather than a render option.
bool apply_own_key(Case& target, std::string_view key, const Field& value) {
    target.own_keys.emplace(key);
    if (key == "input" || key == "image") {
        target.input = value.path();
        target.is_rendered = key == "input";
        target.command.clear();
    } else if (key == "command") {
        read_command(target, value);
    } else if (key == "frame") {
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
    } else {
        return false;
    }
    return true;
}

} // namespace

std::vector<Field> one_or_many(const Field& field) {
    return field.is<Json::Array>() ? field.items() : std::vector{field};
}

std::vector<std::string_view> case_keys() {
    std::vector<std::string_view> keys{"input", "image",  "command", "layer",     "outputs",
                                       "frame", "tags",   "golden",  "tolerance", "tolerance-elsewhere",
                                       "mask",  "ignore", "expect",  "budget",    "limits"};
    for (const OptionSpec& spec : option_specs())
        if (is_file_option(spec.name)) keys.push_back(spec.name);
    return keys;
}

void apply_case_keys(Case& target, const Field& object) {
    if (object.find("input") && object.find("image")) object.fail("has both 'input' and 'image'; a case takes one");
    if (object.find("command") && (object.find("input") || object.find("image")))
        object.fail("has a 'command' beside an 'input' or an 'image'; a case takes one");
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
