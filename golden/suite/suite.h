#pragma once

#include "golden/suite/asset_limits.h"
#include "golden/suite/expectation.h"
#include "renderer/scene/options.h"

#include <functional>
#include <map>
#include <memory>
#include <set>

namespace frameproof {

/// A preset, and what a case sets beside it.
struct CaseTolerance {
    /// For a run that names another preset: that one, and the adjustments where they allow more.
    [[nodiscard]] Tolerance under(const std::optional<Tolerance>& preset) const;

    Tolerance whole;
    Tolerance adjustments = Tolerance::exact();
    std::set<std::string> lifted; // the keys that it sets to "none"
};

struct Case {
    /// Otherwise it has only a budget.
    [[nodiscard]] bool checks_anything() const {
        const bool may_check_parts = overrides && !command.empty() && picture.empty();
        return test || may_check_parts || checks_values() || !counter_limits.empty() || !limits.empty();
    }
    /// Otherwise nothing needs to be drawn.
    [[nodiscard]] bool checks_values() const { return has_golden || !outputs.empty() || !expectations.empty(); }
    [[nodiscard]] bool needs_device() const {
        return test || (is_rendered && (checks_values() || !counter_limits.empty()));
    }
    /// The case NAME/PART, for one of its command's pictures or of its file's tests, with the `overrides` that match.
    [[nodiscard]] Case part(std::string_view part_name) const;
    /// Warns of each of its `overrides` that matches none of these.
    void check_overrides(const std::vector<std::string>& part_names) const;
    /// Whether the picture, whose id is empty, or an output has a golden. A target has one for each mip level.
    [[nodiscard]] bool wants_golden(std::string_view id) const;
    /// The targets and buffers that have a golden or an expectation, as Settings::outputs takes them.
    [[nodiscard]] std::vector<std::string> checked_outputs() const;
    /// Throws InputError, with the cause alone, unless the case is exactly one of a sequence of that many frames.
    void check_frame(int frame_count) const;

    std::string name;
    Path input;               // a file to render, or the picture itself
    bool is_rendered = true;  // false when `input` is a file from another program, or of tests
    Options options;          // the suite's defaults, under the case's own
    std::optional<int> frame; // of the sequence that the options or the scene describe
    std::vector<std::string> tags;
    std::vector<std::string> command; // a program that makes the picture, with its arguments; `input` is then its name
    Path command_folder;              // where it runs
    std::map<std::string, std::string> variables;
    std::string screenshots; // a glob, from that folder
    Path picture;            // once the command has run, the file that this case checks
    Json adapter;            // and what it recorded of its adapter, if anything

    std::optional<std::string> test; // its name in a file of tests in HLSL; empty if they could not be found
    std::vector<Path> test_files;    // that file, and all that it includes
    std::string known_failure;       // why it is expected to fail
    std::optional<Diagnostic> fault; // what keeps it from being run

    bool has_golden = true;           // for its picture
    std::vector<std::string> outputs; // the targets and buffers that have goldens
    std::string layer;                // of an EXR `image`
    CaseTolerance tolerance;
    std::optional<CaseTolerance> tolerance_elsewhere; // for a golden from another adapter or driver
    std::optional<Path> mask;
    std::vector<Region> ignore;
    std::vector<Expectation> expectations;
    AssetLimits limits;
    AssetLimits counter_limits;     // the part of `budget` that a test checks
    std::set<std::string> own_keys; // those that are meant for this case, and not only for the suite's others

    // These are valid while Suite::document lives.
    std::optional<Field> budget; // unchecked, for the benchmark tool
    std::optional<Field> overrides;
};

/// The globs of one entry. The names of its cases start with the prefix.
struct CaseGlob {
    std::vector<std::string> patterns; // from the suite's folder
    std::string name_prefix;
    bool has_goldens = true;
};

struct Suite {
    std::shared_ptr<const Document> document;
    std::string name;
    Path goldens;            // the folder; empty if there can be none
    std::vector<Case> cases; // matrices and sequences are expanded, and the names are unique
    std::vector<CaseGlob> globs;
    Policy policy;                    // of the defaults, for what is about no one case
    std::vector<Diagnostic> findings; // of loading it
};

/// Reads no file but the suite and its tests in HLSL. `given` replace the options of every case. Throws InputError.
Suite load_suite(const Path& path, const Options& given = {});
/// The same with no suite file, from files of tests in HLSL, or globs of them.
Suite load_tests(const std::vector<std::string>& patterns, const Options& given = {});
/// Suite::goldens alone, for where the inputs need not exist.
Path goldens_folder_of(const Document& suite);
/// The same however the file is laid out.
std::string hash_of_suite(const Document& suite);

struct Shard {
    /// "2/3". Throws InputError.
    static Shard parse(std::string_view text);

    int index = 1; // from 1
    int count = 1;
};

/// Whether a command's case is known to have pictures with names of their own.
using HasPictures = std::function<bool(const Case&)>;

struct Selection {
    /// Whether the filters let it through.
    [[nodiscard]] bool matches(std::string_view name) const;
    /// Whether the tags let it through, and a filter may_match it.
    [[nodiscard]] bool chooses(const Case& item, const HasPictures& has_pictures = {}) const;

    std::vector<std::string> filters; // globs, of which a name must match one
    std::vector<std::string> tags;    // of which a case must have one
    std::vector<std::string> skipped_tags;
};

/// Whether a filter matches the case, or may match one of its pictures, whose names are not known until it has run.
bool may_match(const Case& item, std::string_view filter, const HasPictures& has_pictures = {});
/// The chosen cases, in order. Throws InputError when a filter or a tag can match no case, or when none is left.
std::vector<const Case*> select_cases(const Suite& suite, const Selection& selection,
                                      const HasPictures& has_pictures = {});
/// Every Nth case, so that neighbours of like cost are spread over the shards.
std::vector<const Case*> take_shard(const std::vector<const Case*>& cases, Shard shard);

} // namespace frameproof
