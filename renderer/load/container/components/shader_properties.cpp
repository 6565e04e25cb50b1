#include "renderer/load/container/components/shader_properties.h"

#include "renderer/core/text.h"
#include "renderer/load/container/components/materials.h"

#include <algorithm>

namespace frameproof {

using namespace values;

namespace {

/// One of a mesh's semantics, or a buffer.
struct VertexInput {
    [[nodiscard]] std::variant<std::string, Ref> read(const Field& field) const {
        if (field.is<std::string>() && std::ranges::count(semantics, field.text()) > 0) return field.text();
        return buffer.read(field);
    }
    [[nodiscard]] Syntax syntax() const {
        Syntax either = buffer.syntax();
        either.label = "semantic or buffer";
        return either;
    }

    static constexpr std::string_view semantics[] = {"POSITION", "NORMAL", "TANGENT", "TEXCOORD0", "TEXCOORD1",
                                                     "COLOR",    "WORLD0", "WORLD1",  "WORLD2"};
    Reference buffer;
};

struct ShaderModelValue {
    static std::string read(const Field& field) {
        return blame(field, [&] { return shader_model_from(field.text()); });
    }
    static Syntax syntax() { return Text::syntax(); }
};

ShaderProperties read_shader_section(Properties& in) {
    const Json none = Json::Object{};
    const View resource{in.reference(Family::texture | Family::target | Family::buffer)};
    return {in.required("shader", File{}, "HLSL, DXBC or DXIL, relative to the scene file"),
            {.defines = in.get("defines", ListOf(Text{}), Json::Array{}, "Each is `NAME` or `NAME=VALUE`"),
             .shader_model = in.optional("shader_model", ShaderModelValue{},
                                         "From `6.0` on, DXC compiles it. By default, `--shader-model`"),
             .compiler_options = in.get("compiler_options", ListOf(Text{}), Json::Array{},
                                        "As `dxc` or `fxc` takes them, such as `-Gis`")},
            in.get("constants", MapOf(Constant{}), none,
                   "Values without padding, a matrix row by row. Names reach into structs: `lights[1].color`"),
            in.get("resources", MapOf(OneOrMore(resource)), none,
                   "By name or by register. A list fills an array. The frame's own are `scene`, `scene_linear`, "
                   "`scene_hdr`, `depth` and `output`"),
            in.get("samplers", MapOf(Record("Sampler", read_sampler)), none, "By name or by register")};
}

StageProperties read_stages_section(Properties& in) {
    constexpr std::string_view file_help =
        "Another file for that stage, as bytecode needs. Its function is `main` by default";
    constexpr std::string_view entry_help = "That stage's function. With neither this nor a file, there is none";
    StageProperties read{
        {{{in.optional("vertex_shader", File{}, "Another file for the vertex shader, as bytecode needs"),
           in.get("vertex_entry", Text{}, "vertex_main", "The vertex shader's function")},
          {in.optional("hull_shader", File{}, file_help), in.optional("hull_entry", Text{}, entry_help)},
          {in.optional("domain_shader", File{}, file_help), in.optional("domain_entry", Text{}, entry_help)},
          {in.optional("geometry_shader", File{}, file_help), in.optional("geometry_entry", Text{}, entry_help)}}},
        in.get("pixel_entry", Text{}, "pixel_main",
               "The pixel shader's function. A pass that writes only depth may give `\"\"`"),
        in.get(
            "inputs", MapOf(VertexInput{in.reference(Family::buffer)}), Json::Object{},
            "What feeds a semantic of the vertex shader: one of the mesh's, or a buffer with a value for each vertex")};
    const auto has = [&](size_t stage) { return read.stages[stage].file || read.stages[stage].entry; };
    in.check(has(1) == has(2), "hull_entry", "tessellation needs both a hull and a domain shader");
    return read;
}

} // namespace

ShaderProperties read_shader(Properties& in) {
    ShaderProperties properties = in.shared("Shader", read_shader_section);
    for (const auto& constant : properties.constants)
        for (const std::vector<double>& value : constant.value.values)
            in.will_cost({.bytes = static_cast<double>(value.size() * sizeof(double))});
    return properties;
}

ShaderCode ShaderProperties::code(Assembly& assembly, const FileName& file, const std::string& entry) const {
    ShaderCode loaded = options;
    loaded.file = file.path;
    loaded.entry = entry;
    blame(file.source, [&] { loaded.code = assembly.files().read(file.path); });
    assembly.charge({.bytes = static_cast<double>(loaded.code.size())}, file.source);
    return loaded;
}

ShaderBindings ShaderProperties::bindings(Assembly& assembly) const {
    ShaderBindings bound{bindings_of(constants), {}, bindings_of(samplers), assembly.building().source.where()};
    for (const auto& entry : resources) {
        bound.resources.push_back({entry.key, {}, entry.source.where()});
        for (const PendingView& view : entry.value) bound.resources.back().value.push_back(view.build(assembly));
    }
    return bound;
}

StageProperties read_stages(Properties& in) {
    return in.shared("Shader stages", read_stages_section);
}

GeometryShaders StageProperties::geometry_shaders(Assembly& assembly, const ShaderProperties& shader) const {
    const auto load = [&](const Stage& stage) -> std::optional<ShaderCode> {
        if (!stage.file && !stage.entry) return std::nullopt;
        return shader.code(assembly, stage.file.value_or(shader.shader), stage.entry.value_or("main"));
    };
    GeometryShaders shaders{*load(stages[0]), load(stages[1]), load(stages[2]), load(stages[3])};
    for (const auto& [semantic, source, field] : inputs) {
        auto& input = shaders.inputs.emplace_back();
        input = {to_lower(semantic), {}, field.where()};
        if (const auto* buffer = std::get_if<Ref>(&source))
            input.value = std::get<Id<Buffer>>(assembly.product(*buffer));
        else
            input.value = to_lower(std::get<std::string>(source));
    }
    return shaders;
}

} // namespace frameproof
