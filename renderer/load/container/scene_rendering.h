#pragma once

#include "renderer/core/text.h"
#include "renderer/load/container/scene_testing.h"
#include "renderer/testing/rendering.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace frameproof {

/// For tests: renders scenes head on. The side is odd, so that the centre pixel shows the origin.
struct SceneRendering : testing::Test, SceneFolder {
    static constexpr int side = 65;
    static constexpr glm::dvec3 eye{0, 0, 5};

    [[nodiscard]] Image render(std::string_view scene, const Options& options = {},
                               std::string_view components = "") const {
        return render_file(write_scene(scene, components),
                           head_on(Options{{"size", "65x65"}, {"msaa", "1"}}.under(options)));
    }
    [[nodiscard]] Rgba8 centre(std::string_view scene, const Options& options = {}) const {
        return centre_of(render(scene, options));
    }

    /// The point of the plane z = 0 that a pixel shows.
    static glm::dvec3 point_at(int x, int y) {
        const double pixel = 2 * eye.z * std::tan(glm::radians(22.5)) / side;
        const double middle = (side - 1) / 2.0;
        return {(x - middle) * pixel, (middle - y) * pixel, 0};
    }

    /// A square that faces the eye, by default over the whole picture. `material` is the inside of its definition.
    static std::string quad(std::string_view material, glm::dvec3 at = {0, 0, 0}, double size = 8) {
        return format_text(
            R"({{"type": "plane", "rotation": [90, 0, 0], "size": {}, "position": [{}, {}, {}], "material": {{{}}}}})",
            size, at.x, at.y, at.z, material);
    }
    static std::string unlit(std::string_view properties, glm::dvec3 at = {0, 0, 0}, double size = 8) {
        return quad(format_text(R"("type": "unlit", {})", properties), at, size);
    }
    static std::string all_of(const std::vector<std::string>& objects) { return join(objects, ",\n"); }
};

inline Rgba8 encoded(const glm::dvec3& color) {
    return encoded(color.r, color.g, color.b);
}

} // namespace frameproof
