#include "renderer/scene/options.h"

#include "renderer/core/document.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <algorithm>

namespace frameproof {
namespace {

const OptionSpec& spec_named(std::string_view name) {
    std::vector<std::string_view> names;
    for (const OptionSpec& spec : option_specs()) {
        if (spec.name == name) return spec;
        names.push_back(spec.name);
    }
    throw InputError(format_text("unknown option '{}'{}", name, suggest(name, names)));
}

/// A value in a file, as it would be written on the command line.
std::string option_text(std::string_view name, const Field& field) {
    std::string text = typed_text(field, name == "size" ? "x" : ",");
    const bool is_path =
        name == "include" || name == "confine" || (name == "env" && Settings{.env = text}.has_env_file());
    if (!is_path) return text;
    const Path path = field.path();
    // From here on it counts as named by the caller.
    blame(field, [&] { field.document().files.require_within_roots(path); });
    return to_utf8(path);
}

} // namespace

bool is_file_option(std::string_view name) {
    return name != "root" && name != "origin" && name != "scene-text";
}

FileReader reader_for(const Settings& settings) {
    std::vector<Path> named = settings.roots;
    named.insert(named.end(), settings.include_folders.begin(), settings.include_folders.end());
    if (settings.has_env_file()) named.push_back(utf8_path(settings.env));
    return FileReader::for_input(settings.origin, named, settings.confine);
}

Options::Options(std::initializer_list<Entry> entries) {
    for (const Entry& entry : entries) add(entry.name, entry.value);
}

void Options::insert(const OptionSpec& spec, std::string_view value) {
    Settings trial;
    spec.apply(trial, value);
    if (has(spec.rival)) throw InputError(format_text("cannot be used with '{}'", spec.rival));
    if (spec.kind != OptionSpec::Kind::list)
        std::erase_if(entries_, [&](const Entry& entry) { return entry.name == spec.name; });
    entries_.push_back({std::string(spec.name), std::string(value)});
}

Options& Options::add(std::string_view name, std::string_view value) {
    const OptionSpec& spec = spec_named(name);
    blame(format_text("--{}", name), [&] { insert(spec, value); });
    return *this;
}

Options& Options::add(std::string_view name, const Field& value) {
    const OptionSpec& spec = blame(value, [&]() -> const OptionSpec& { return spec_named(name); });
    if (!is_file_option(name)) value.fail("no file can widen what is read; give --root on the command line");
    const bool several = spec.kind == OptionSpec::Kind::list && value.is<Json::Array>();
    for (const Field& item : several ? value.items() : std::vector{value}) {
        const std::string text = option_text(name, item);
        blame(item, [&] { insert(spec, text); });
    }
    return *this;
}

Options Options::under(const Options& upper) const {
    Options merged = *this;
    std::erase_if(merged.entries_, [&](const Entry& entry) {
        const OptionSpec& spec = spec_named(entry.name);
        // A camera aims itself, so a target from below would only turn it away.
        if (entry.name == "target" && upper.has("camera")) return true;
        return upper.has(spec.rival) || (spec.kind != OptionSpec::Kind::list && upper.has(spec.name));
    });
    merged.entries_.insert(merged.entries_.end(), upper.entries_.begin(), upper.entries_.end());
    return merged;
}

Settings Options::settings() const {
    Settings settings;
    for (const Entry& entry : entries_) spec_named(entry.name).apply(settings, entry.value);
    return settings;
}

bool Options::has(std::string_view name) const {
    return std::ranges::find(entries_, name, &Entry::name) != entries_.end();
}

} // namespace frameproof
