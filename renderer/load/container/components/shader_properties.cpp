#include "renderer/load/container/components/shader_properties.h"

#include "renderer/load/container/components/textures.h"

#include <algorithm>
#include <cfloat>

namespace frameproof {

using namespace values;

namespace {

/// Numbers and flags, or a colour in hexadecimal: three linear numbers, or four with its alpha.
struct ConstantValue {
    static std::vector<double> read(const Field& field) {
        if (!field.is<std::string>()) return Numbers{1, {-FLT_MAX, FLT_MAX}}.read(field);
        const glm::vec4 color = Color::read(field);
        std::vector<double> numbers{color.r, color.g, color.b};
        if (field.text().size() == std::string_view("#RRGGBBAA").size()) numbers.push_back(color.a);
        return numbers;
    }
    static Syntax syntax() {
        return {"numbers or colour", schema_any_of({Numbers{}.syntax().schema, Color::syntax().schema})};
    }
};

struct ShaderModelValue {
    static std::string read(const Field& field) {
        std::string model;
        blame(field, [&] { model = shader_model_from(field.text()); });
        return model;
    }
    static Syntax syntax() { return Text::syntax(); }
};

struct ResourceValue {
    [[nodiscard]] std::variant<Ref, FrameTexture> read(const Field& field) const {
        if (field.is<std::string>() && is_reserved_id(field.text()))
            return Choice<FrameTexture>{frame_texture_names}.read(field);
        return component.read(field);
    }
    [[nodiscard]] Syntax syntax() const { return component.syntax(); }

    Reference component;
};

ShaderResource shader_resource(Assembly& assembly, const Entry<std::variant<Ref, FrameTexture>>& entry) {
    if (const auto* own = std::get_if<FrameTexture>(&entry.value)) return *own;
    const Product product = assembly.product(std::get<Ref>(entry.value));
    if (const auto* target = std::get_if<Id<Target>>(&product)) return *target;
    if (const auto* buffer = std::get_if<Id<Buffer>>(&product)) return *buffer;
    const auto& use = std::get<TextureUse>(product);
    if (use.transform != TextureTransform{})
        entry.source.fail("a texture's transform does not reach a shader of your own; pass it as a constant");
    return use.texture;
}

ShaderProperties read_shader_section(Properties& in) {
    const Json none = Json::Object{};
    const ResourceValue resource{in.reference(Family::texture | Family::target | Family::buffer)};
    return {
        in.required("shader", File{}, "HLSL, or DXBC or DXIL bytecode, relative to the scene file"),
        in.get("defines", ListOf(Text{}), Json::Array{}, "Each is `NAME` or `NAME=VALUE`"),
        in.optional("shader_model", ShaderModelValue{}, "From `6.0` on, DXC compiles it. By default, `--shader-model`"),
        in.get("compiler_options", ListOf(Text{}), Json::Array{}, "As `dxc` or `fxc` takes them, such as `-Gis`"),
        in.get("constants", MapOf(ConstantValue{}), none,
               "Values without padding, a matrix row by row. Names reach into structs: `lights[1].color`"),
        in.get("resources", MapOf(resource), none,
               "Or one of the frame's own: `scene`, `scene_linear`, `depth`, `output`"),
        in.get("samplers", MapOf(Record("Sampler", read_sampler)), none,
               "One that is not listed is that of the texture whose name is part of its own")};
}

} // namespace

ShaderProperties read_shader(Properties& in) {
    ShaderProperties properties = in.shared("Shader", read_shader_section);
    for (const auto& constant : properties.constants)
        in.will_cost({.bytes = static_cast<double>(constant.value.size() * sizeof(double))});
    return properties;
}

ShaderCode ShaderProperties::code(Assembly& assembly, const FileName& file, const std::string& entry) const {
    ShaderCode loaded{file.path, {}, entry, defines, shader_model, compiler_options};
    blame(file.source, [&] { loaded.code = assembly.files().read(file.path); });
    assembly.charge({.bytes = static_cast<double>(loaded.code.size())}, file.source);
    return loaded;
}

ShaderBindings ShaderProperties::bindings(Assembly& assembly) const {
    ShaderBindings bound{.where = assembly.building().source.where()};
    for (const auto& entry : constants) bound.constants.push_back({entry.key, entry.value, entry.source.where()});
    for (const auto& entry : samplers) bound.samplers.push_back({entry.key, entry.value, entry.source.where()});
    for (const auto& entry : resources)
        bound.resources.push_back({entry.key, shader_resource(assembly, entry), entry.source.where()});
    return bound;
}

} // namespace frameproof
