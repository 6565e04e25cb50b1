#include "golden/run/watched_cases.h"

#include "golden/run/case_job.h"
#include "renderer/core/glob.h"
#include "renderer/jobs/watch.h"

#include <algorithm>

namespace frameproof {
namespace {

std::vector<Path> files_of(const Case& item, const Tries::Results& results, const GoldenFolder& goldens,
                           const Watch& watch) {
    std::vector<Path> files;
    // An inline scene is part of the key, so the rest of its suite does not affect it.
    const bool is_inline = !item.options.settings().scene_text.empty();
    if (item.command.empty() && !is_inline) files.push_back(item.input);
    // What a broken file of tests includes is not known.
    constexpr std::array<std::string_view, 5> headers{".hlsli", ".hlsl", ".h", ".fxh", ".inc"};
    if (item.test && item.fault)
        for (const GlobMatch& file : find_files(item.input.parent_path(), "**/*", {}, headers))
            files.push_back(file.path);
    if (item.mask) files.push_back(*item.mask);
    // Any word may name a file that the command reads, or one that it writes.
    for (const std::string& word : item.command) {
        const Path file = item.command_folder / utf8_path(word.substr(word.find('=') + 1));
        if (std::error_code absent; is_regular_file(file, absent) && !watch.was_written_in_this_run(file))
            files.push_back(file);
    }
    for (const auto& [name, result] : results) {
        for (const std::string& input : result.explanation.inputs)
            if (!is_inline || input != result.input) files.push_back(utf8_path(input));
        if (item.test) continue;
        for (const auto& [stem, part] : result.parts())
            files.push_back(goldens.path_of(stem, part->variant, part->extension));
    }
    return files;
}

} // namespace

std::string watch_key(const Case& item) {
    return to_bytes(item, item.overrides ? to_json_text(item.overrides->json()) : "");
}

std::vector<Tries::Results> kept_results(const std::vector<Case>& cases, const Watch* watch) {
    std::vector<Tries::Results> results(cases.size());
    for (size_t index = 0; watch && index < cases.size(); ++index)
        if (auto bytes = watch->result_of(watch_key(cases[index])))
            results[index] = from_bytes<Tries::Results>(std::move(*bytes));
    return results;
}

std::set<std::string> names_in(const std::vector<Tries::Results>& results) {
    std::set<std::string> names;
    for (const Tries::Results& of_case : results)
        for (const auto& [name, result] : of_case) names.insert(name);
    return names;
}

void keep_results(const std::vector<Case>& cases, const std::vector<Tries::Results>& results, const Path& goldens,
                  Watch& watch) {
    for (size_t index = 0; index < cases.size(); ++index) {
        const std::string key = watch_key(cases[index]);
        if (watch.result_of(key)) continue;
        const std::vector<Path> files = files_of(cases[index], results[index], GoldenFolder(goldens), watch);
        watch.add(files);
        // Bad input may be a file that is not there yet, which is in no list.
        const auto is_bad_input = [](const auto& entry) { return entry.second.exit_code == ExitCode::bad_input; };
        if (std::ranges::none_of(results[index], is_bad_input)) watch.record(key, to_bytes(results[index]), files);
    }
}

} // namespace frameproof
