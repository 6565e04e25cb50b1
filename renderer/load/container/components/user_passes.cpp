// Users' passes, and what a scene says once for all of its shaders.
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/load/container/components/binding_values.h"
#include "renderer/load/container/components/materials.h"
#include "renderer/load/container/components/shader_properties.h"

#include <algorithm>

namespace frameproof {

using namespace values;

Recipe conventions_recipe(Properties& in) {
    static constexpr std::string_view products[] = {"mul(matrix, vector)", "mul(vector, matrix)"};
    static constexpr std::string_view hands[] = {"right", "left"};
    const Conventions conventions{
        in.get("matrices", Choice<bool>{products}, "mul(matrix, vector)",
               "How your shaders apply the built-in matrices"),
        in.get("handedness", Choice<bool>{hands}, "right",
               "With `left`, +X is to the right of a camera that looks along +Z, and front faces are clockwise"),
        in.get("reversed_z", Flag{}, false, "Depth is 1 at the near plane and 0 at the far one"),
        in.get("encoded_output", Flag{}, false,
               "Custom materials write what the PNG holds, and blend in that encoding")};
    return [conventions, source = in.source()](Assembly&) -> Product {
        auto prefab = std::make_shared<Prefab>();
        prefab->actions.emplace_back([=](Assembly& placing, Id<Node>) {
            if (std::exchange(placing.has_conventions, true)) source.fail("a scene has only one set of conventions");
            placing.scene.conventions = conventions;
        });
        return prefab;
    };
}

Recipe constants_recipe(Properties& in) {
    const auto given = in.get("values", MapOf(Constant{}), Json::Object{}, "As a shader's `constants`");
    const auto file = in.optional("file", File{}, "A JSON object with more of them. `values` replace these");
    return [=](Assembly& assembly) -> Product {
        std::vector<Binding<ConstantValue>> constants = bindings_of(given);
        if (file) {
            blame(file->source, [&] {
                const Document document = Document::load(file->path, assembly.files());
                for (auto& constant : bindings_of(MapOf(Constant{}).read(document.root())))
                    constants.push_back(std::move(constant));
            });
        }
        auto prefab = std::make_shared<Prefab>();
        for (const auto& constant : constants)
            for (const auto& value : constant.value.values)
                prefab->cost.add({.bytes = static_cast<double>(value.size() * sizeof(double))});
        prefab->actions.emplace_back([constants](Assembly& placing, Id<Node>) {
            placing.scene.constants.insert(placing.scene.constants.begin(), constants.begin(), constants.end());
        });
        return prefab;
    };
}

using namespace values;

namespace {

/// Completes a pass while its recipe runs, and may give the prefab children.
using PassFinisher = std::function<void(Assembly&, const ShaderProperties&, UserPass&, Prefab&)>;

Recipe pass_recipe(Properties& in, UserPass outline, const PassFinisher& finish) {
    static constexpr std::string_view stages[] = {"before_scene", "after_scene"};
    const ShaderProperties shader = read_shader(in);
    outline.repeat = in.shared("Pass", [&](Properties&) {
        outline.stage = in.get("stage", Choice<UserPass::Stage>{stages}, "after_scene",
                               "Within a stage, passes run in the order in which the scene lists them");
        return in.get("repeat", Integer{{1, limits::passes}}, 1,
                      "Runs it this many times, with `iteration` counting from 0");
    });
    return [=](Assembly& assembly) -> Product {
        auto prefab = std::make_shared<Prefab>();
        UserPass pass = outline;
        pass.name = assembly.name_or(to_utf8(shader.shader.path.stem()));
        pass.bindings = shader.bindings(assembly);
        finish(assembly, shader, pass, *prefab);
        prefab->cost.add({.bytes = static_cast<double>(pass.shader ? pass.shader->code.size() : 0),
                          .passes = static_cast<double>(pass.repeat)});
        prefab->actions.emplace_back([pass](Assembly& placing, Id<Node> node) {
            Scene& scene = placing.scene;
            for (; node.index < scene.nodes.size(); ++node.index)
                scene.nodes[node].pass = {static_cast<uint32_t>(scene.passes.size())};
            scene.passes.push_back(pass);
        });
        return prefab;
    };
}

std::string read_entry(Properties& in) {
    return in.get("entry", Text{}, "main", "The shader's function");
}

/// Returns what builds the targets into a pass.
std::function<void(Assembly&, UserPass&)> read_targets(Properties& in) {
    constexpr size_t most_targets = 8; // in Direct3D
    const View target{in.reference(Family::target)};
    const auto targets =
        in.get("targets", ListOf(target), Json::Array{}, "By SV_Target index. With none, it writes the picture");
    const auto depth = in.optional("depth", target, "A target with a depth format, which it tests and writes");
    in.check(targets.size() <= most_targets, "targets", format_text("a pass has at most {} targets", most_targets));
    return [=](Assembly& assembly, UserPass& pass) {
        for (const PendingView& pending : targets) {
            const ResourceView view = pending.build(assembly);
            const auto is_same = [&](const ResourceView& other) {
                return other.turns == view.turns && other.mip == view.mip && other.layer == view.layer;
            };
            if (std::ranges::any_of(pass.targets, is_same)) pending.source.fail("a target is listed twice");
            pass.targets.push_back(view);
        }
        if (depth) pass.depth = depth->build(assembly);
    };
}

/// One to three counts, for X, Y and Z.
std::optional<glm::uvec3> read_extent(Properties& in, std::string_view name, double most, std::string_view help) {
    const auto counts = in.optional(name, Numbers{1, {1, most}, true}, help);
    if (!counts) return std::nullopt;
    in.check(!counts->empty() && counts->size() <= 3, name, "expected one, two or three counts");
    glm::uvec3 extent(1);
    int axis = 0;
    for (const double count : *counts) extent[axis++] = static_cast<uint32_t>(count);
    return extent;
}

} // namespace

Recipe fullscreen_pass_recipe(Properties& in) {
    const std::string entry = read_entry(in);
    const auto add_targets = read_targets(in);
    UserPass outline;
    outline.state.blend = in.get("blend", BlendValue{}, "none", "With what its targets hold");
    outline.state.depth_compare = Compare::always;
    return pass_recipe(in, outline, [=](Assembly& assembly, const ShaderProperties& shader, UserPass& pass, Prefab&) {
        pass.shader = shader.code(assembly, shader.shader, entry);
        add_targets(assembly, pass);
    });
}

Recipe draw_pass_recipe(Properties& in) {
    static constexpr std::string_view primitives[] = {"points", "lines", "line_strip", "triangles", "triangle_strip"};
    const StageProperties stages = read_stages(in);
    const auto add_targets = read_targets(in);
    const auto mesh =
        in.optional("mesh", in.reference(Family::object), "What it draws: any object, whose own materials are ignored");
    const Scalar<uint32_t> count{{1, limits::scene_vertices}};
    UserPass outline;
    outline.vertices =
        in.optional("vertices", count, "In place of `mesh`: how many, each with only its `SV_VertexID` and `inputs`")
            .value_or(0);
    outline.primitive = in.get("primitive", Choice<Primitive>{primitives}, "triangles",
                               "What those vertices form, unless they are patches");
    outline.instances = in.get("instances", count, 1, "How often those vertices are drawn");
    for (const std::string_view key : {"vertices", "primitive", "instances"}) in.at_most_one_of({"mesh", key});
    in.check(mesh || outline.vertices > 0, "mesh", "a draw pass needs 'mesh' or 'vertices'");
    in.check(uint64_t{outline.vertices} * outline.instances <= limits::drawn_primitives, "instances",
             format_text("the limit is {} vertices in all", limits::drawn_primitives));
    Material stateful{.shaders = MaterialShaders{}};
    read_pipeline_state(in, stateful);
    in.check(!stateful.state.stencil, "stencil", "a depth target has no stencil; use a custom material");
    in.check(in.source().find("depth") || stateful.state.depth_compare.value_or(Compare::always) == Compare::always,
             "depth_compare", "the pass has no 'depth' target to test against");
    outline.state = stateful.state;
    outline.blend_constant = stateful.blend_constant;
    return pass_recipe(in, outline,
                       [=](Assembly& assembly, const ShaderProperties& shader, UserPass& pass, Prefab& prefab) {
                           pass.geometry = stages.geometry_shaders(assembly, shader);
                           if (!stages.pixel_entry.empty())
                               pass.shader = shader.code(assembly, shader.shader, stages.pixel_entry);
                           add_targets(assembly, pass);
                           if (mesh) prefab.add_child(assembly.object(*mesh));
                       });
}

Recipe compute_pass_recipe(Properties& in) {
    const std::string entry = read_entry(in);
    UserPass outline{.kind = UserPass::Kind::compute};
    outline.threads = read_extent(in, "threads", any.most,
                                  "Along X, Y and Z, rounded up to whole groups. By default, one for each texel of the "
                                  "first texture that it writes");
    outline.groups = read_extent(in, "groups", UINT16_MAX, "In place of `threads`: the groups to dispatch");
    const auto indirect = in.optional("indirect", View{in.reference(Family::buffer)},
                                      "In place of `threads`: a buffer with the three counts of groups");
    in.at_most_one_of({"threads", "groups", "indirect"});
    return pass_recipe(in, outline, [=](Assembly& assembly, const ShaderProperties& shader, UserPass& pass, Prefab&) {
        pass.shader = shader.code(assembly, shader.shader, entry);
        if (indirect) pass.indirect = indirect->build(assembly);
    });
}

} // namespace frameproof
