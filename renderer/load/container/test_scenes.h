#pragma once

#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/number_array.h"
#include "renderer/load/load.h"
#include "renderer/scene/scene.h"
#include "renderer/testing/dxil.h"
#include "renderer/testing/rendering.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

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

inline constexpr std::string_view plain_vertex_shader = R"(float4x4 world_view_projection;
    float4 vertex_main(float3 p : POSITION) : SV_Position { return mul(world_view_projection, float4(p, 1)); }
)";

template <class Value>
std::vector<Value> values_of(const Pixels& output) {
    const std::string bytes = encode_numbers(output, ".bin");
    std::vector<Value> values(bytes.size() / sizeof(Value));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

inline testing::AssertionResult is_close(const glm::vec4& actual, const glm::vec4& expected, float within = 1e-5F) {
    if (all(lessThanEqual(abs(actual - expected), glm::vec4(within)))) return testing::AssertionSuccess();
    return testing::AssertionFailure() << format_text("it is {}, {}, {}, {}", actual.x, actual.y, actual.z, actual.w);
}

/// For tests: renders scenes that hold shaders.
struct ShaderRendering : SceneRendering {
    /// A quad with a custom material, whose pixel shader follows the plain vertex shader.
    [[nodiscard]] std::string custom(std::string_view pixel_shader,
                                     std::string_view properties = R"("layer": 0)") const {
        write("material.hlsl", format_text("{}{}", plain_vertex_shader, pixel_shader));
        return quad(format_text(R"("type": "custom", "shader": "material.hlsl", {})", properties));
    }
    [[nodiscard]] std::string pass(std::string_view type, const std::string& name, std::string_view code,
                                   std::string_view properties = R"("enabled": true)") const {
        write(name + ".hlsl", as_dxil ? dxil_of(code) : std::string(code));
        return format_text(R"({{"type": "{}_pass", "shader": "{}.hlsl", {}}})", type, name, properties);
    }

    [[nodiscard]] Pixels picture(std::string_view scene, int bit_depth, const Options& options = {}) const {
        Input input = load_input(write_scene(scene), head_on(Options{{"size", "65x65"}, {"msaa", "1"}}.under(options)));
        input.settings.bit_depth = bit_depth;
        return finished_frame(input, 0).picture();
    }
    /// What a target or buffer holds after a frame.
    [[nodiscard]] Pixels output(const std::string& id, std::string_view scene, std::string_view components,
                                const Options& options = {}, int frame = 0) const {
        Input input = load_input(write_scene(scene, components), head_on(options));
        input.settings.outputs = {id};
        return finished_frame(input, frame).output(id);
    }

    /// A pass of one thread that writes a float4 to the buffer "result", and has the sampler `linear_clamp`.
    [[nodiscard]] std::string reader(std::string_view declarations, std::string_view expression,
                                     std::string_view properties = R"("enabled": true)") const {
        return pass("compute", "reader",
                    format_text("{}\nRWBuffer<float4> result; SamplerState linear_clamp;\n"
                                "[numthreads(1, 1, 1)] void main() {{ result[0] = {}; }}",
                                declarations, expression),
                    format_text(R"("threads": 1, {})", properties));
    }
    /// What the scene's reader() wrote.
    [[nodiscard]] glm::vec4 result(std::string_view scene, std::string_view components = "",
                                   const Options& options = {}, int frame = 0) const {
        const std::string all = format_text(R"({}{}"result": {{"type": "buffer", "bytes": 16}})", components,
                                            components.empty() ? "" : ", ");
        return values_of<glm::vec4>(
                   output("result", scene, all, Options{{"size", "8x8"}, {"msaa", "1"}}.under(options), frame))
            .at(0);
    }
    [[nodiscard]] testing::AssertionResult refuses_result(std::string_view scene, std::string_view components,
                                                          std::initializer_list<std::string_view> parts) const {
        return fails_with(ExitCode::bad_input, parts, [&] { (void)result(scene, components); });
    }

    bool as_dxil = false; // pass() writes bytecode
};

} // namespace frameproof
