#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/load/container/components/pipeline_state.h"
#include "renderer/load/container/components/shader_properties.h"

#include <bit>
#include <cfloat>
#include <set>

namespace frameproof {

using namespace values;

namespace {

/// For messages and timings: the id, or else what the component is.
std::string display_name(const Assembly& assembly, const std::string& otherwise) {
    return assembly.building().id.empty() ? otherwise : assembly.building().id;
}

Recipe pass_recipe(Properties& in, UserPass outline, const std::vector<Ref>& targets) {
    static constexpr std::string_view stages[] = {"before_scene", "after_scene"};
    const ShaderProperties shader = read_shader(in);
    const std::string entry = in.shared("Pass", [&](Properties&) {
        outline.stage = in.get("stage", Choice<UserPass::Stage>{stages}, "after_scene",
                               "Within a stage, passes run in the order in which the scene lists them");
        return in.get("entry", Text{}, "main", "The shader's function");
    });
    return [=, targets_source = in.source("targets")](Assembly& assembly) -> Product {
        UserPass pass = outline;
        pass.name = display_name(assembly, to_utf8(shader.shader.path.stem()));
        pass.shader = shader.code(assembly, shader.shader, entry);
        pass.bindings = shader.bindings(assembly);
        for (const Ref target : targets) pass.targets.push_back(std::get<Id<Target>>(assembly.product(target)));
        if (std::set(pass.targets.begin(), pass.targets.end()).size() != targets.size())
            targets_source.fail("a target is listed twice");

        auto prefab = std::make_shared<Prefab>();
        prefab->cost.add({.bytes = static_cast<double>(pass.shader.code.size()), .passes = 1});
        prefab->actions.emplace_back([pass](Assembly& placing, Id<Node>) { placing.scene.passes.push_back(pass); });
        return prefab;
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

std::vector<uint32_t> read_buffer_contents(Properties& in) {
    std::vector<uint32_t> words;
    for (const double value : in.get("floats", Numbers{1, {-FLT_MAX, FLT_MAX}}, Json::Array{}, "Its first values"))
        words.push_back(std::bit_cast<uint32_t>(static_cast<float>(value)));
    for (const double value : in.get("integers", Numbers{1, {INT32_MIN, UINT32_MAX}, true}, Json::Array{},
                                     "In place of `floats`: 32-bit values, signed or not"))
        words.push_back(static_cast<uint32_t>(static_cast<int64_t>(value)));
    in.at_most_one_of({"floats", "integers"});
    return words;
}

bool read_persist(Properties& in) {
    return in.get("persist", Flag{}, false, "Keeps its contents from frame to frame");
}

} // namespace

Recipe fullscreen_pass_recipe(Properties& in) {
    constexpr size_t most_targets = 8; // in Direct3D
    const auto targets = in.get("targets", ListOf(in.reference(Family::target)), Json::Array{},
                                "By SV_Target index. With none, it writes the picture");
    in.check(targets.size() <= most_targets, "targets", format_text("a pass has at most {} targets", most_targets));
    return pass_recipe(in, {.blend = in.get("blend", BlendValue{}, "none", "With what its targets hold")}, targets);
}

Recipe compute_pass_recipe(Properties& in) {
    UserPass pass{.kind = UserPass::Kind::compute};
    pass.threads = read_extent(in, "threads", any.most,
                               "Along X, Y and Z, rounded up to whole groups. By default, one for each pixel of the "
                               "first texture that it writes");
    pass.groups = read_extent(in, "groups", UINT16_MAX, "In place of `threads`: the groups to dispatch");
    in.at_most_one_of({"threads", "groups"});
    return pass_recipe(in, pass, {});
}

Recipe target_recipe(Properties& in) {
    static constexpr std::string_view formats[] = {"rgba8", "rgba16f", "rgba32f", "r32f", "r32u"};
    Target outline;
    outline.format =
        std::ranges::find(pixel_formats(),
                          formats[in.get("format", Choice<size_t>{formats}, "rgba16f", "No format encodes sRGB")],
                          &FormatInfo::name)
            ->format;
    outline.persist = read_persist(in);
    if (const auto size = in.optional("size", Vector<2, int>{{1, limits::image_side}}, "In pixels")) {
        outline.size = Size{size->x, size->y};
        in.will_cost({.pixels = static_cast<double>(outline.size->area())});
    }
    outline.scale = in.get("scale", Number{{0.001, 8}}, 1, "In place of `size`: relative to the picture");
    in.at_most_one_of({"size", "scale"});
    return [outline](Assembly& assembly) -> Product {
        Target target = outline;
        target.name = display_name(assembly, "target");
        return assembly.scene.targets.add(std::move(target));
    };
}

Recipe buffer_recipe(Properties& in) {
    const auto given = in.optional("bytes", Scalar<uint32_t>{{4, limits::scene_shader_bytes}},
                                   "A multiple of 4; by default, the size of the contents. The rest is zeros");
    const std::vector<uint32_t> contents = read_buffer_contents(in);
    const auto filled = static_cast<uint32_t>(contents.size() * sizeof(uint32_t));
    const uint32_t bytes = given.value_or(filled);
    in.check(bytes > 0, "bytes", "a buffer needs 'bytes', 'floats' or 'integers'");
    in.check(bytes % 4 == 0, "bytes", "expected a multiple of 4");
    in.check(bytes >= filled, "bytes", format_text("the contents take {} bytes", filled));
    in.will_cost({.bytes = static_cast<double>(bytes)});
    const bool persist = read_persist(in);
    const NumberKind kind = in.source().find("floats") ? NumberKind::floating : NumberKind::unsigned_integer;
    return [=](Assembly& assembly) -> Product {
        return assembly.scene.buffers.add({display_name(assembly, "buffer"), bytes, contents, kind, persist});
    };
}

} // namespace frameproof
