#include "golden/run/command_cases.h"

#include "bench/judge/capture.h"
#include "golden/run/program_picture.h"
#include "golden/suite/names.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"
#include "renderer/core/values.h"

#include <algorithm>

namespace frameproof {
namespace {

/// With some that cannot be read, so that those are refused, and not passed over.
constexpr std::array<std::string_view, 17> picture_extensions{".png", ".exr", ".dds",  ".npy",  ".jpg", ".jpeg",
                                                              ".bmp", ".tga", ".webp", ".ktx2", ".hdr", ".tiff",
                                                              ".tif", ".gif", ".ppm",  ".pfm",  ".qoi"};

std::vector<GlobMatch> screenshots_of(const Case& item, const FileReader& files, const GoldenFolder& goldens) {
    if (item.screenshots.empty()) return {};
    std::vector<GlobMatch> found = find_files(item.command_folder, item.screenshots, files, picture_extensions);
    for (const auto& [path, label] : found)
        if (std::error_code absent; equivalent(
                path, goldens.path_of(format_text("{}/{}", item.name, label), "", lower_extension(path)), absent))
            throw InputError(to_utf8(relative_path(path)),
                             "this screenshot is its own golden, which the command would replace; keep the 'goldens' "
                             "in another folder");
    return found;
}

os::UserCommand command_of(const Case& item) {
    const Settings settings = item.options.settings();
    return {item.command, item.command_folder, settings.device.timeout, settings.confine.has_value(), item.variables};
}

/// Counters come with frame times, and so take a launch of their own.
Case budget_case(const Case& item) {
    const std::string name = "the output of " + item.command.front();
    const std::string text = decode_text(os::run_user_command(command_of(item), ".csv").bytes, name);
    CaseValues counted;
    for (const bench::NamedRun& program : bench::parse_capture(text, name, {})) {
        Json counters = Json::Object{};
        for (const auto& [measure, value] : program.run.measures.entries()) counters.set(measure, value);
        hold_to_limits(item.counter_limits, counters, "budget", counted);
    }
    Case made = item;
    made.name += "/budget";
    made.known_failure.clear(); // which is about its pictures
    if (!counted.broken_limits.empty())
        made.fault = Policy().judge(DiagnosticKind::mismatch, "", join(counted.broken_limits, "; "));
    return made;
}

/// Each name must be able to have a golden of its own.
void check_names(const std::vector<Case>& cases, const Case& item, const std::vector<Case>& others) {
    if (cases.size() > limits::suite_cases)
        throw InputError(format_text("it left {} pictures, and the limit is {}", cases.size(), limits::suite_cases));
    const std::string prefix = to_lower(item.name) + '/';
    std::set<std::string> stems;
    for (const Case& other : others)
        if (to_lower(other.name).starts_with(prefix)) stems.insert(to_lower(file_stem_of(other.name)));
    for (const Case& made : cases)
        if (!stems.insert(to_lower(file_stem_of(made.name))).second)
            throw InputError(
                format_text("another case or picture is already named '{}' (letter case does not count)", made.name));
}

} // namespace

PictureGoldens take_picture_goldens(const std::vector<Case>& cases, std::vector<std::string>& unused) {
    PictureGoldens goldens;
    for (const Case& item : cases)
        if (!item.command.empty()) goldens[item.name];
    std::erase_if(unused, [&](const std::string& file) {
        const std::string name = name_of_golden(file);
        for (std::string owner = name; owner.find('/') != std::string::npos;) {
            owner.erase(owner.rfind('/'));
            if (!goldens.contains(owner)) continue;
            goldens[owner].insert(name);
            return true;
        }
        return false;
    });
    return goldens;
}

CommandCases::CommandCases(const Case& item, const std::vector<Case>& others, const CheckOptions& checks,
                           const std::set<std::string>& expected) {
    try {
        Case pictured = item;
        pictured.counter_limits.clear();
        if (pictured.checks_anything()) add_absent(collect(pictured, GoldenFolder(checks.goldens)), checks, expected);
        std::vector<std::string> names;
        for (const Case& made : cases)
            if (made.name != item.name) names.push_back(made.name.substr(item.name.size() + 1));
        item.check_overrides(names);
        if (!item.counter_limits.empty()) cases.push_back(budget_case(item));
        check_names(cases, item, others);
    } catch (const InputError& error) {
        cases = {item};
        cases.front().fault = error.diagnostic();
        has_failed = true;
    }
}

Case CommandCases::collect(const Case& item, const GoldenFolder& goldens) {
    const FileReader files = reader_for(item.options.settings());
    std::map<Path, FileStamp> before;
    for (const GlobMatch& file : screenshots_of(item, files, goldens)) before.emplace(file.path, file.path);
    const auto start = std::filesystem::file_time_type::clock::now();
    const os::CommandRun& run = run_.emplace(command_of(item), ".png");

    Case common = item;
    if (const auto adapter = run.adapter()) common.adapter = AdapterRecord(*adapter).to_json();
    if (run.has_output()) cases.emplace_back(common).picture = run.output();
    for (const GlobMatch& file : find_files(run.output_dir(), "**/*", {}, picture_extensions))
        cases.emplace_back(common.part(file.label)).picture = file.path;
    add_screenshots(common, files, screenshots_of(item, files, goldens), before, start);
    if (cases.empty())
        run.fail(
            "wrote nothing to the .png file that {output} and FRAMEPROOF_OUTPUT name, and no picture to {output_dir}" +
            (item.screenshots.empty() ? "" : format_text(" or '{}'", item.screenshots)));
    return common;
}

void CommandCases::add_absent(const Case& item, const CheckOptions& checks, std::set<std::string> expected) {
    const GoldenFolder goldens(checks.goldens);
    expected.insert(item.name);
    for (const Case& made : cases) expected.erase(made.name);
    for (const std::string& name : expected) {
        const auto has_golden = [&](std::string_view extension) {
            std::error_code unreadable;
            return exists(goldens.path_of(name, goldens.variant_for(name, adapter_of(item), extension), extension),
                          unreadable);
        };
        Case lost = name == item.name ? item : item.part(name.substr(item.name.size() + 1));
        if (!lost.has_golden || std::ranges::none_of(golden_extensions, has_golden)) continue;
        lost.fault = checks.is_base
                         ? lost.options.settings().policy().judge(
                               DiagnosticKind::missing, "", "the base draws this picture, and the change does not")
                         : Policy().judge(DiagnosticKind::mismatch, "",
                                          "it has a golden, but the command left no such picture; if that is gone for "
                                          "good, delete the golden");
        cases.push_back(std::move(lost));
    }
}

void CommandCases::add_screenshots(const Case& item, const FileReader& files, const std::vector<GlobMatch>& found,
                                   const std::map<Path, FileStamp>& before, std::filesystem::file_time_type start) {
    constexpr std::chrono::seconds coarsest_clock{2}; // that of FAT
    for (const GlobMatch& file : found) {
        Case& made = cases.emplace_back(item.part(file.label));
        const FileStamp stamp(file.path);
        const auto earlier = before.find(file.path);
        if (stamp.changed < start - coarsest_clock || (earlier != before.end() && earlier->second == stamp)) {
            made.fault = Policy().judge(DiagnosticKind::input, to_utf8(relative_path(file.path)),
                                        "this picture is older than the run, so the command did not write it");
            continue;
        }
        // The next command may write to the same place before this picture is checked.
        made.picture =
            run_.value().output().parent_path() / format_text("{}{}", cases.size(), lower_extension(file.path));
        files.require_within_roots(file.path);
        if (std::error_code error; !copy_file(file.path, made.picture, error))
            made.fault = system_diagnostic(to_utf8(relative_path(file.path)), error, "cannot copy it");
    }
}

} // namespace frameproof
