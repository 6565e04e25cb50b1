#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/testing/testing.h"

#include <map>
#include <set>

namespace frameproof {
namespace {

/// For each folder, those that it may include.
using DependencyRule = std::map<std::string, std::set<std::string>>;

/// The lines `FOLDER -> FOLDER...` of the page's section. Each may name only the folders below it, so there is no
/// cycle.
DependencyRule parse_dependency_rule(std::string_view page) {
    page.remove_prefix(page.find("\n## Dependencies"));
    DependencyRule rule;
    for (const std::string_view line : split(page.substr(0, page.find("\n## ", 1)), '\n')) {
        const size_t arrow = line.find("->");
        if (!line.starts_with("    ") || arrow == std::string_view::npos) continue;
        std::set<std::string>& allowed = rule[std::string(trim(line.substr(0, arrow)))];
        for (const std::string_view name : split(trim(line.substr(arrow + 2)), ' ')) {
            EXPECT_FALSE(rule.contains(std::string(name))) << name << " must come below the line:" << line;
            allowed.emplace(name);
        }
    }
    return rule;
}

/// A file's folder as the rule names it: "cli", "bench/run", "renderer", or "load" for all of renderer/load.
std::string ruled_folder(std::string_view file) {
    const std::vector<std::string_view> parts = split(file, '/');
    if (parts.size() <= 2 || parts[0] == "cli") return std::string(parts[0]);
    return parts[0] == "renderer" ? std::string(parts[1]) : format_text("{}/{}", parts[0], parts[1]);
}

std::vector<std::string> forbidden_includes(DependencyRule& rule, std::string_view file, std::string_view text) {
    constexpr std::string_view directive = "#include \"";
    const std::string folder = ruled_folder(file);
    std::vector<std::string> found;
    for (const std::string_view line : split(text, '\n')) {
        if (!line.starts_with(directive) || line.find('/') == std::string_view::npos) continue;
        const std::string_view header = split(line, '"').at(1);
        const std::string other = ruled_folder(header);
        if (other == "testing" && file.ends_with(".h")) return {}; // a helper of tests
        if (other != folder && other != "core" && !rule[folder].contains(other))
            found.push_back(format_text("{} includes {}, but the rule has no `{} -> {}`", file, header, folder, other));
    }
    return found;
}

TEST(DependencyRule, HoldsForEverySource) {
    DependencyRule rule = parse_dependency_rule(read_file(source_path("docs/architecture.md")));
    int files = 0;
    for (const char* top : {"cli", "renderer", "golden", "bench"})
        for (auto entry = std::filesystem::recursive_directory_iterator(source_path(top)); entry != end(entry);
             ++entry) {
            const std::string file =
                format_text("{}/{}", top, to_utf8(entry->path().lexically_relative(source_path(top))));
            if (file.ends_with("/node_modules")) entry.disable_recursion_pending();
            if ((!file.ends_with(".h") && !file.ends_with(".cpp")) || file.ends_with("_test.cpp")) continue;
            if (file.starts_with("renderer/testing/") || file.starts_with("renderer/load/fuzz/") ||
                file.starts_with("cli/samples/"))
                continue;
            ++files;
            const std::string text = read_file(entry->path());
            for (const std::string& fault : forbidden_includes(rule, file, text))
                ADD_FAILURE() << fault
                              << ". Remove the include, or add that to \"Dependencies\" in docs/architecture.md";
        }
    EXPECT_GT(files, 300);
}

TEST(DependencyRule, CatchesAnIncludeThatPointsTheWrongWay) {
    DependencyRule rule = parse_dependency_rule("\n## Dependencies\n\n    passes -> gpu scene\n    gpu    -> d3d\n");
    const std::string_view include = "#include \"renderer/scene/scene.h\"\n";
    EXPECT_EQ(forbidden_includes(rule, "renderer/passes/a.cpp", include).size(), 0U);
    EXPECT_EQ(forbidden_includes(rule, "renderer/gpu/a.cpp", include).size(), 1U);
    EXPECT_EQ(forbidden_includes(rule, "renderer/unlisted/deep/a.h", include).size(), 1U);
}

} // namespace
} // namespace frameproof
