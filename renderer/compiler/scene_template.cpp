#include "renderer/compiler/scene_template.h"

#include "renderer/compiler/root_signature.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <bit>

namespace frameproof {
namespace {

/// A format of 32 bits a component. `letter` is f, u or i. None has three components.
std::string word_format(uint32_t components, char letter) {
    return format_text("{}32{}", components == 1 ? "r" : components == 2 ? "rg" : "rgba", letter);
}

std::string placeholder_format(const ShaderSlot& slot) {
    if (slot.return_type == D3D_RETURN_TYPE_UNORM) return "rgba8";
    if (slot.return_type == D3D_RETURN_TYPE_SNORM) return "rgba8_snorm";
    return word_format(slot.components, slot.return_type == D3D_RETURN_TYPE_UINT   ? 'u'
                                        : slot.return_type == D3D_RETURN_TYPE_SINT ? 'i'
                                                                                   : 'f');
}

bool is_buffer(const ShaderSlot& slot) {
    return (slot.type != D3D_SIT_TEXTURE && slot.type != D3D_SIT_UAV_RWTYPED) ||
           slot.dimension == D3D_SRV_DIMENSION_BUFFER;
}

Json placeholder_buffer(const ShaderSlot& slot, uint32_t elements) {
    const bool is_typed = slot.type == D3D_SIT_TEXTURE || slot.type == D3D_SIT_UAV_RWTYPED;
    const uint32_t stride = slot.is_structured() ? slot.stride : is_typed ? 4 * std::bit_ceil(slot.components) : 16;
    Json buffer = Json::Object{{"type", "buffer"}, {"bytes", uint64_t{stride} * elements}};
    if (is_typed) buffer.set("format", placeholder_format(slot));
    return buffer;
}

Json placeholder_texture(const ShaderSlot& slot) {
    const bool is_integer = slot.return_type == D3D_RETURN_TYPE_UINT || slot.return_type == D3D_RETURN_TYPE_SINT;
    if (slot.dimension == D3D_SRV_DIMENSION_TEXTURE2D && !slot.is_writable() && !is_integer)
        return Json::Object{{"type", "checker"}};
    Json target = Json::Object{{"type", "target"}, {"format", placeholder_format(slot)}};
    const auto shaped = [&](std::string_view shape, int width, int height, int layers) {
        target.set("shape", shape);
        target.set("size", Json::Array{width, height});
        target.set("layers", layers);
    };
    switch (slot.dimension) {
    case D3D_SRV_DIMENSION_TEXTURE1D: shaped("1d", 256, 1, 1); break;
    case D3D_SRV_DIMENSION_TEXTURE2DARRAY: shaped("array", 256, 256, 4); break;
    case D3D_SRV_DIMENSION_TEXTURE3D: shaped("3d", 16, 16, 16); break;
    case D3D_SRV_DIMENSION_TEXTURECUBE:
    case D3D_SRV_DIMENSION_TEXTURECUBEARRAY: shaped("cube", 64, 64, 1); break;
    case D3D_SRV_DIMENSION_TEXTURE2DMS: target.set("samples", 4); break;
    default: break;
    }
    return target;
}

Json placeholder_value(const ShaderConstant& constant) {
    const std::string_view member = std::string_view(constant.name).substr(constant.name.rfind('.') + 1);
    if (constant.takes_builtin(member)) return member;
    if (constant.takes_builtin("identity")) return "identity";
    return constant.scalar_count() == 1 ? Json(0) : Json::Array(constant.scalar_count(), 0);
}

/// Whether one triangle over the target gives it all that it reads.
bool is_full_screen(const Shader& shader) {
    const auto given = std::ranges::count_if(shader.inputs, &SignatureElement::is_system_value);
    return shader.stage == ShaderStage::pixel && std::ssize(shader.inputs) - given <= 1 &&
           std::ranges::all_of(shader.inputs, [](const SignatureElement& input) {
               return input.is_system_value() || input.mask == 0b11;
           });
}

class TemplateBuilder {
public:
    explicit TemplateBuilder(const Shader& shader) : shader_(shader) {}

    /// The object of the scene that runs the shader, given the properties that name its code.
    Json runner(const std::string& entry, const Json::Object& code) {
        const bool is_compute = shader_.stage == ShaderStage::compute;
        const bool is_pass = is_compute || is_full_screen(shader_);
        Json::Object members{{"type", is_compute ? "compute_pass" : is_pass ? "fullscreen_pass" : "custom"}};
        members.insert(members.end(), code.begin(), code.end());
        Json user = std::move(members);
        user.set(is_pass ? "entry" : format_text("{}_entry", shader_stage_names[static_cast<size_t>(shader_.stage)]),
                 entry);
        add_constants(user);
        add_resources(user);
        add_samplers(user);
        if (!is_pass) return Json::Object{{"type", "sphere"}, {"material", std::move(user)}};
        if (!is_compute) add_targets(user);
        const auto writes_texture = [](const ShaderSlot& slot) { return slot.is_writable() && !is_buffer(slot); };
        if (is_compute && std::ranges::none_of(shader_.resources, writes_texture))
            user.set("threads", Json::Array(shader_.group_size.begin(), shader_.group_size.end()));
        return user;
    }

    Json components = Json::Object{};
    std::vector<std::string> outputs;

private:
    static void set_unless_empty(Json& user, std::string_view key, Json::Object members) {
        if (!members.empty()) user.set(key, std::move(members));
    }

    /// Returns its id.
    std::string add_component(std::string_view name, Json component, bool is_written) {
        std::string id(name);
        std::erase(id, ']');
        std::ranges::replace_if(
            id, [](char letter) { return letter == '[' || letter == ',' || letter == '.' || letter == '$'; }, '_');
        while (std::ranges::count(frame_texture_names, id) > 0 || components.find(id)) id += "_data";
        components.set(id, std::move(component));
        if (is_written) outputs.push_back(id);
        return id;
    }

    void add_constants(Json& user) const {
        Json::Object values;
        for (const ConstantBufferLayout& buffer : shader_.constant_buffers)
            for (const ShaderConstant& constant : buffer.constants)
                if (constant.needs_value) values.emplace_back(constant.name, placeholder_value(constant));
        set_unless_empty(user, "constants", std::move(values));
    }

    void add_resources(Json& user) {
        Json::Object bound;
        for (const ConstantBufferLayout& buffer : shader_.constant_buffers) {
            const Json bytes = Json::Object{{"type", "buffer"}, {"bytes", buffer.initial_bytes.size()}};
            if (buffer.constants.empty())
                bound.emplace_back(buffer.slot.name, add_component(buffer.slot.name, bytes, false));
        }
        const auto [x, y, z] = shader_.group_size;
        for (const ShaderSlot& slot : shader_.resources) {
            const Json made =
                is_buffer(slot) ? placeholder_buffer(slot, std::max(x * y * z, 64U)) : placeholder_texture(slot);
            const Json id = add_component(slot.name, made, slot.is_writable());
            bound.emplace_back(slot.name, slot.count == 1 ? id : Json(Json::Array{id}));
        }
        set_unless_empty(user, "resources", std::move(bound));
    }

    void add_samplers(Json& user) const {
        Json::Object samplers;
        for (const ShaderSlot& slot : shader_.samplers)
            if (!is_static_sampler(shader_, slot))
                samplers.emplace_back(slot.name, Json::Object{{"filter", "linear"}, {"wrap", "clamp"}});
        set_unless_empty(user, "samplers", std::move(samplers));
    }

    /// One colour of floats goes to the picture.
    void add_targets(Json& user) {
        Json::Array targets;
        // One with no output can still discard.
        const std::vector<SignatureElement> depth_only{{.semantic = "sv_depth"}};
        for (const SignatureElement& output : shader_.outputs.empty() ? depth_only : shader_.outputs) {
            const bool is_float = output.type == D3D_REGISTER_COMPONENT_FLOAT32;
            const bool is_depth = output.semantic.starts_with("sv_depth");
            if (!is_depth && (output.semantic != "sv_target" || (is_float && shader_.outputs.size() == 1))) continue;
            const char letter = is_float ? 'f' : output.type == D3D_REGISTER_COMPONENT_UINT32 ? 'u' : 'i';
            const Json target = Json::Object{
                {"type", "target"}, {"format", is_depth ? "d32f" : word_format(std::bit_width(output.mask), letter)}};
            if (is_depth)
                user.set("depth", add_component("depth", target, true));
            else
                targets.emplace_back(add_component(format_text("target{}", output.semantic_index), target, true));
        }
        if (!targets.empty()) user.set("targets", std::move(targets));
    }

    const Shader& shader_;
};

} // namespace

SceneTemplate scene_template(const Shader& shader, const ShaderCode& code, const Settings& settings) {
    const auto list = [](const std::vector<std::string>& words) { return Json::Array(words.begin(), words.end()); };
    Json::Object properties{{"shader", replace_all(to_utf8(code.file), "\\", "/")}};
    if (shader.model >= 0x60 && !shader.compiler.empty())
        properties.emplace_back("shader_model", settings.shader_model);
    if (!settings.defines.empty()) properties.emplace_back("defines", list(settings.defines));
    if (!code.compiler_options.empty()) properties.emplace_back("compiler_options", list(code.compiler_options));

    Json options = Json::Object{{"size", "256x256"}};
    Json::Array folders;
    for (const Path& folder : settings.include_folders) folders.emplace_back(to_utf8(folder));
    if (!folders.empty()) options.set("include", std::move(folders));

    TemplateBuilder builder(shader);
    Json::Array objects;
    objects.push_back(builder.runner(code.entry, properties));
    return {Json::Object{{"version", 1}, {"settings", options}, {"components", builder.components}, {"scene", objects}},
            builder.outputs};
}

} // namespace frameproof
