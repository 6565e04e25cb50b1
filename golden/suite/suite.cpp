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

#include <algorithm>
#include <unordered_set>

namespace frameproof {
namespace {

constexpr int suite_version = 1;

/// Checks finished cases, and makes one of each frame of a sequence.
class CaseList {
public:
    void add(Case made, const Field& entry) {
        if (made.input.empty())
            entry.fail("needs an 'input' to render, or an 'image' from another program, or a 'command' that runs one");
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

Suite load_suite(const Path& path, const Options& overrides) {
    const Options with_origin = Options(overrides).add("origin", to_utf8(path));
    const Settings given = with_origin.settings();

    Suite suite{.document = std::make_shared<const Document>(Document::load(path, reader_for(given)))};
    const Field root = suite.document->root();
    suite.goldens = goldens_folder_of(*suite.document);

    Case defaults;
    if (const auto field = root.find("defaults")) {
        field->allow_only(case_keys());
        apply_case_keys(defaults, *field);
    }
    suite.policy = defaults.options.under(overrides).settings().policy();
    const DiagnosticLog log(suite.policy);
    std::set<std::string> shared_keys = std::exchange(defaults.own_keys, {});
    for (const Options::Entry& option : overrides.entries()) shared_keys.insert(option.name);
    CaseList list;
    for (const Field& entry : root.at("cases").items()) {
        expand_entry(defaults, entry, list.room(), [&](Case made) {
            made.options = made.options.under(with_origin);
            list.add(std::move(made), entry);
        });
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

Path goldens_folder_of(const Document& suite) {
    const Field root = suite.root();
    root.at("version").format_version(suite_version);
    root.allow_only({"version", "goldens", "defaults", "cases", "$schema"});
    if (root.at("cases").items().empty()) root.at("cases").fail("the suite has no cases");
    const auto goldens = root.find("goldens");
    return goldens ? goldens->path() : root.document().path.parent_path() / "goldens";
}

std::string hash_of_suite(const Document& suite) {
    return format_text("{:016x}", hash_bytes(to_json_text(suite.json, false)));
}

} // namespace frameproof
