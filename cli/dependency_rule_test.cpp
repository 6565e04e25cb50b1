#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/testing/testing.h"

#include <algorithm>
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

/// Tests and their helpers, which may include anything, and which nothing else may include.
bool is_test_code(std::string_view file) {
    const std::string_view name = split(file, '/').back();
    return name.find("_test.") != std::string_view::npos || (name.starts_with("test_") && name.ends_with(".h")) ||
           file.starts_with("renderer/testing/") || file.starts_with("renderer/load/fuzz/");
}

/// A file's folder as the rule names it, such as "cli", "bench/run", "renderer" or "load/models/gltf". A subfolder
/// with no line of its own belongs to its parent.
std::string ruled_folder(const DependencyRule& rule, std::string_view file) {
    std::string folder(file.substr(0, file.rfind('/')));
    const bool is_renderers = folder.starts_with("renderer/");
    if (is_renderers) folder.erase(0, folder.find('/') + 1);
    const int least_depth = is_renderers || folder.starts_with("cli") ? 0 : 1;
    while (!rule.contains(folder) && std::ranges::count(folder, '/') > least_depth) folder.erase(folder.rfind('/'));
    return folder;
}

std::vector<std::string> forbidden_includes(const DependencyRule& rule, std::string_view file, std::string_view text) {
    const std::string folder = ruled_folder(rule, file);
    std::vector<std::string> found;
    for (const std::string_view line : split(text, '\n')) {
        if (!line.starts_with("#include \"")) continue;
        const std::string_view header = split(line, '"').at(1);
        if (header.find('/') == std::string_view::npos) continue; // generated
        const std::string other = ruled_folder(rule, header);
        if (is_test_code(header))
            found.push_back(format_text("{} includes {}, which is for tests and files named test_*.h", file, header));
        else if (other != folder && other != "core" && !(rule.contains(folder) && rule.at(folder).contains(other)))
            found.push_back(
                format_text("{} includes {}, but docs/architecture.md has no `{} -> {}`", file, header, folder, other));
    }
    return found;
}

TEST(DependencyRule, HoldsForEverySource) {
    const DependencyRule rule = parse_dependency_rule(read_file(source_path("docs/architecture.md")));
    int files = 0;
    for (const char* top : {"cli", "renderer", "golden", "bench"})
        for (auto entry = std::filesystem::recursive_directory_iterator(source_path(top)); entry != end(entry);
             ++entry) {
            const std::string file =
                format_text("{}/{}", top, to_utf8(entry->path().lexically_relative(source_path(top))));
            if (file.ends_with("/node_modules")) entry.disable_recursion_pending();
            if ((!file.ends_with(".h") && !file.ends_with(".cpp")) || is_test_code(file)) continue;
            ++files;
            for (const std::string& fault : forbidden_includes(rule, file, read_file(entry->path())))
                ADD_FAILURE() << fault;
        }
    EXPECT_GT(files, 300);
}

TEST(DependencyRule, CatchesAnIncludeThatPointsTheWrongWay) {
    const DependencyRule rule = parse_dependency_rule(
        "\n## Dependencies\n\n    load -> load/models\n    load/models -> scene\n    gpu -> d3d\n");
    const auto faults = [&](std::string_view file, std::string_view header) {
        return forbidden_includes(rule, file, format_text("#include \"renderer/{}\"\n", header)).size();
    };
    EXPECT_EQ(faults("renderer/load/a.cpp", "load/models/model.h"), 0U);
    EXPECT_EQ(faults("renderer/load/models/unlisted/a.cpp", "scene/scene.h"), 0U);
    EXPECT_EQ(faults("renderer/load/models/a.cpp", "load/load.h"), 1U);
    EXPECT_EQ(faults("renderer/gpu/a.cpp", "scene/scene.h"), 1U);
    EXPECT_EQ(faults("renderer/unlisted/deep/a.h", "scene/scene.h"), 1U);
    EXPECT_EQ(faults("renderer/gpu/a.h", "testing/testing.h"), 1U);
    EXPECT_EQ(faults("renderer/gpu/a.cpp", "gpu/test_device.h"), 1U);
}

} // namespace
} // namespace frameproof
