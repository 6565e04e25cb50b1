#pragma once

#include "renderer/core/format.h"
#include "renderer/load/load.h"
#include "renderer/scene/scene.h"
#include "renderer/testing/testing.h"

namespace frameproof {

/// For tests: a folder in which scenes are written and loaded.
struct SceneFolder : TempFolder {
    /// `scene` and `components` are what stands between the brackets of those keys.
    [[nodiscard]] Path write_scene(std::string_view scene, std::string_view components = "") const {
        return write("scene.json",
                     format_text("{{\"version\": 1,\n\"scene\": [{}],\n\"components\": {{{}}}}}", scene, components));
    }
    [[nodiscard]] Scene load(std::string_view scene, std::string_view components = "",
                             const Options& options = {}) const {
        return *load_input(write_scene(scene, components), options).scene;
    }
    [[nodiscard]] testing::AssertionResult refuses(std::string_view scene, std::string_view components,
                                                   std::initializer_list<std::string_view> parts,
                                                   const Options& options = {}) const {
        return fails_with(ExitCode::bad_input, parts, [&] { (void)load(scene, components, options); });
    }
};

inline std::vector<Part> parts_of(const Scene& scene) {
    std::vector<Part> parts;
    for (const Node& node : scene.nodes) parts.insert(parts.end(), node.parts.begin(), node.parts.end());
    return parts;
}

/// Where the origin of each drawn node or instance is in the world, at rest.
inline std::vector<glm::vec3> origins_of(const Scene& scene) {
    std::vector<glm::dmat4> worlds;
    std::vector<glm::vec3> origins;
    for (const Node& node : scene.nodes) {
        const glm::dmat4 local = node.matrix.value_or(node.transform.matrix());
        worlds.push_back(node.parent ? worlds.at(node.parent.index) * local : local);
        if (node.parts.empty()) continue;
        for (const glm::mat4& instance : node.instances ? scene.instances[node.instances] : Instances{glm::mat4(1)})
            origins.emplace_back(worlds.back() * glm::dvec4(instance[3]));
    }
    return origins;
}

} // namespace frameproof
