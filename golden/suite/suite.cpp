#include "golden/suite/suite.h"

#include "golden/suite/case_keys.h"
#include "golden/suite/matrix.h"
#include "golden/suite/names.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/jobs/shader_tests.h"

#include <algorithm>
#include <unordered_set>

namespace frameproof {
namespace {

constexpr int suite_version = 1;

/// Refuses a key of the case's own that its kind of case has no use for.
void check_own_keys(const Case& made, const Field& entry) {
    const auto refuse_any = [&](std::initializer_list<const char*> keys, std::string_view why) {
        for (const char* key : keys)
            if (made.own_keys.contains(key)) entry.find(key).value_or(entry).fail(format_text("'{}' {}", key, why));
    };
    if (made.command.empty()) refuse_any({"variables", "screenshots"}, "needs a 'command'");
    if (made.command.empty() && !made.test) refuse_any({"overrides"}, "needs a 'command' or 'tests'");
    if (made.test)
        refuse_any({"outputs", "expect", "frame", "tolerance", "tolerance-elsewhere", "mask", "ignore", "limits",
                    "budget", "layer"},
                   "has no effect on 'tests', which state their own expectations");
}

/// A case for each test of a file. If they cannot be found, the file is one case that fails for it.
std::vector<Case> cases_of_tests(Case file) {
    // The suite's defaults may hold checks for its other cases.
    file.has_golden = false;
    file.outputs.clear();
    file.expectations.clear();
    std::vector<std::string> names;
    try {
        for (ShaderTest& test : find_shader_tests(file.input, file.options)) {
            names.push_back(std::move(test.name));
            file.test_files = std::move(test.files);
        }
    } catch (const InputError& error) {
        file.fault = error.diagnostic();
        return {std::move(file)};
    }

    std::vector<Case> cases;
    cases.reserve(names.size());
    for (const std::string& name : names) cases.emplace_back(file.part(name)).test = name;
    return cases;
}

/// Checks finished cases, and makes one of each frame of a sequence, and of each test of a file.
class CaseList {
public:
    void add(Case made, const Field& entry) {
        if (made.input.empty())
            entry.fail("needs an 'input' to render, or an 'image' from another program, or a 'command' that runs one, "
                       "or 'tests' in HLSL");
        check_own_keys(made, entry);
        if (made.test) {
            for (Case& test : cases_of_tests(std::move(made))) {
                check_own_keys(test, entry);
                add_one(std::move(test), entry);
            }
            return;
        }
        if (!made.checks_anything() && !made.budget)
            entry.fail("with no golden and nothing to 'expect', this case could never fail");
        if (!made.is_rendered && !made.checked_outputs().empty())
            entry.fail("'outputs' and 'of' name the targets and buffers of an 'input', and this case has none");
        const int frames = made.is_rendered ? made.options.settings().frame_count() : 1;
        // Without these options the sequence may be a scene file's, which is checked once that is loaded.
        if (made.is_rendered && made.frame && (made.options.has("frames") || made.options.has("turntable")))
            blame(entry.find("frame").value_or(entry), [&] { made.check_frame(frames); });
        if (made.frame || frames == 1) return add_one(std::move(made), entry);
        if (static_cast<size_t>(frames) > room()) refuse_case_count(entry);
        for (int frame = 0; frame < frames; ++frame) {
            Case still = made;
            still.frame = frame;
            still.name += format_text("-{:04}", frame);
            add_one(std::move(still), entry);
        }
    }
    [[nodiscard]] size_t room() const { return limits::suite_cases - cases.size(); }

    std::vector<Case> cases;

private:
    void add_one(Case made, const Field& entry) {
        if (room() == 0) refuse_case_count(entry);
        const Field name = entry.find("name").value_or(entry);
        // Windows would give names that differ only in letter case the same golden.
        if (!stems_.insert(to_lower(blame(name, [&] { return file_stem_of(made.name); }))).second)
            name.fail(format_text("another case is already named '{}' (letter case does not count)", made.name));
        for (const std::string& id : made.outputs)
            if (!stems_.insert(to_lower(blame(name, [&] { return file_stem_of(golden_name(made.name, id)); }))).second)
                name.fail(format_text("the golden of its output '{}' would have the name of another", id));
        cases.push_back(std::move(made));
    }

    std::unordered_set<std::string> stems_;
};

} // namespace

std::vector<std::string> Case::checked_outputs() const {
    std::vector<std::string> ids;
    ids.reserve(outputs.size());
    for (const std::string& id : outputs) ids.push_back(without_mip(id) == id ? id + "@*" : id);
    for (const Expectation& expected : expectations)
        if (!expected.of.empty()) ids.push_back(expected.of);
    return ids;
}

bool Case::wants_golden(std::string_view id) const {
    return id.empty() ? has_golden : std::ranges::count(outputs, id) + std::ranges::count(outputs, without_mip(id)) > 0;
}

void Case::check_frame(int frame_count) const {
    if (!frame && frame_count > 1)
        throw InputError(format_text("the scene has a sequence of {} frames; give the case one 'frame', or the same "
                                     "'frames' or 'turntable' to test them all",
                                     frame_count));
    if (frame && *frame >= frame_count)
        throw InputError(
            frame_count == 1
                ? format_text("frame {} needs a longer sequence; give the case 'frames' or 'turntable'", *frame)
                : format_text("frame {} is outside the sequence, whose frames are 0 to {}", *frame, frame_count - 1));
}

Suite load_suite(const Path& path, const Options& given) {
    const Options with_origin = Options(given).add("origin", to_utf8(path));
    Suite suite{.document = std::make_shared<const Document>(Document::load(path, reader_for(with_origin.settings()))),
                .name = to_utf8(relative_path(path))};
    const Field root = suite.document->root();
    suite.goldens = goldens_folder_of(*suite.document);

    Case defaults;
    if (const auto field = root.find("defaults")) {
        field->allow_only(case_keys());
        if (const auto shared = field->find("overrides"))
            shared->fail("these name the parts of one case; give them to it");
        apply_case_keys(defaults, *field);
    }
    suite.policy = defaults.options.under(given).settings().policy();
    const DiagnosticLog log(suite.policy);
    std::set<std::string> shared_keys = std::exchange(defaults.own_keys, {});
    for (const Options::Entry& option : given.entries()) shared_keys.insert(option.name);
    CaseList list;
    for (const Field& entry : root.at("cases").items()) {
        const size_t first = list.cases.size();
        expand_entry(defaults, entry, list.room(), [&](Case made) {
            made.options = made.options.under(with_origin);
            list.add(std::move(made), entry);
        });
        const auto made = std::span(list.cases).subspan(first);
        if (std::ranges::all_of(made, [](const Case& item) { return item.test && !item.fault; })) {
            std::vector<std::string> names(made.size());
            std::ranges::transform(made, names.begin(), [](const Case& item) { return item.test.value_or(""); });
            made.front().check_overrides(names);
        }
        if (auto glob = glob_of(entry)) suite.globs.push_back(std::move(*glob));
    }
    suite.cases = std::move(list.cases);
    if (std::ranges::none_of(suite.cases, &Case::is_rendered))
        for (Case& item : suite.cases)
            for (const char* key : {"size", "bit-depth"})
                if (shared_keys.contains(key)) item.own_keys.insert(key);
    suite.findings = findings_of(log.entries());
    return suite;
}

Suite load_tests(const std::vector<std::string>& patterns, const Options& given) {
    const Policy policy = given.settings().policy();
    const DiagnosticLog log(policy);
    std::vector<GlobMatch> files;
    for (const std::string& pattern : patterns) {
        std::error_code absent;
        const std::vector<GlobMatch> matches = is_glob(pattern) && !exists(utf8_path(pattern), absent)
                                                   ? find_files({}, pattern)
                                                   : std::vector{GlobMatch{utf8_path(pattern)}};
        if (matches.empty()) throw InputError(pattern, "no file matches");
        files.insert(files.end(), matches.begin(), matches.end());
    }
    label_by_stem(files, ".");
    Json::Array labels;
    for (const GlobMatch& file : files) labels.emplace_back(file.label);
    const Path first = relative_path(files.front().path);
    Suite suite{.document = std::make_shared<const Document>(Document{first, std::move(labels)}),
                .name = to_utf8(first) + (files.size() > 1 ? format_text(" and {} more", files.size() - 1) : ""),
                .policy = policy};
    CaseList list;
    for (const GlobMatch& file : files) {
        const Path input = relative_path(file.path);
        const Document place{input, Json::Object{}};
        Case made;
        made.name = file.label;
        made.options = Options(given).add("origin", to_utf8(input));
        set_case_file(made, "tests", input);
        list.add(std::move(made), place.root());
    }
    suite.cases = std::move(list.cases);
    suite.findings = findings_of(log.entries());
    return suite;
}

Path goldens_folder_of(const Document& suite) {
    const Field root = suite.root();
    if (root.find("scene") && !root.find("cases"))
        root.fail("this is a scene, not a suite; make it the 'input' of a case");
    root.at("version").format_version(suite_version);
    root.allow_only({"version", "goldens", "defaults", "cases", "$schema"});
    if (root.at("cases").items().empty()) root.at("cases").fail("the suite has no cases");
    const auto goldens = root.find("goldens");
    return goldens ? goldens->path() : root.document().path.parent_path() / "goldens";
}

std::string hash_of_suite(const Document& suite) {
    return hash_text(hash_bytes(to_json_text(suite.json, false)));
}

} // namespace frameproof
