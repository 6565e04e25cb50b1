#include "renderer/passes/user_constants.h"

#include "renderer/core/log.h"

#include <bit>
#include <cstring>
#include <set>

namespace frameproof {

// From `world` on, they belong to an object.
enum class UserConstants::Automatic : uint8_t {
    time,
    frame,
    resolution,
    eye,
    light_direction,
    light_color,
    ambient,
    view,
    projection,
    view_projection,
    world,
    world_view_projection,
    normal_matrix
};

namespace {

constexpr std::array<std::string_view, 13> automatic_names{
    "time", "frame",      "resolution",      "eye",   "light_direction",       "light_color",  "ambient",
    "view", "projection", "view_projection", "world", "world_view_projection", "normal_matrix"};

void store_scalar(std::string& bytes, const ShaderConstant& constant, uint32_t scalar, double value) {
    uint32_t word = value != 0 ? 1 : 0;
    if (constant.type == D3D_SVT_FLOAT)
        word = std::bit_cast<uint32_t>(
            static_cast<float>(std::clamp<double>(value, -D3D12_FLOAT32_MAX, D3D12_FLOAT32_MAX)));
    else if (constant.type != D3D_SVT_BOOL)
        word = static_cast<uint32_t>(static_cast<int64_t>(std::clamp<double>(value, INT32_MIN, UINT32_MAX)));
    std::memcpy(bytes.data() + constant.offset_of(scalar), &word, sizeof word);
}

bool can_hold(D3D_SHADER_VARIABLE_TYPE type, double value) {
    if (type == D3D_SVT_FLOAT || type == D3D_SVT_BOOL) return true;
    if (type != D3D_SVT_INT && type != D3D_SVT_UINT) return false;
    return value == std::trunc(value) && value >= (type == D3D_SVT_INT ? INT32_MIN : 0) &&
           value <= (type == D3D_SVT_INT ? double{INT32_MAX} : double{UINT32_MAX});
}

void store_binding(std::string& bytes, const ShaderConstant& constant, const Binding<std::vector<double>>& binding) {
    std::vector<double> values = binding.value;
    // A colour has four numbers or three, whichever the shader declares.
    if (constant.scalar_count() == 3 && values.size() == 4 && values[3] == 1) values.pop_back();
    if (values.size() != constant.scalar_count())
        throw InputError(format_text("{}: the shader's '{}' takes {} numbers, not {}", binding.where, constant.name,
                                     constant.scalar_count(), values.size()));
    for (uint32_t scalar = 0; scalar < values.size(); ++scalar) {
        if (!can_hold(constant.type, values[scalar]))
            throw InputError(format_text("{}: the type of the shader's '{}' cannot hold {}", binding.where,
                                         constant.name, values[scalar]));
        store_scalar(bytes, constant, scalar, values[scalar]);
    }
}

/// "time" of "globals.time". A member of an array's element keeps its whole name.
std::string_view member_name(std::string_view name) {
    return name.find('[') == std::string_view::npos ? name.substr(name.rfind('.') + 1) : name;
}

std::string_view variable_name(std::string_view name) {
    return name.substr(0, name.find_first_of(".["));
}

std::string_view struct_name(std::string_view name) {
    return name.substr(0, name.rfind('.'));
}

/// Reflection says that a variable is read, but not which of its members. So a struct with some values gets only a
/// warning, and the unused elements of an array get none. `given` names the variables and structs that have a value.
void check_unset(const std::vector<std::string_view>& unset, const std::set<std::string_view>& given,
                 std::string_view where) {
    std::vector<std::string> zeroed;
    for (const std::string_view name : unset) {
        if (!given.contains(variable_name(name)))
            throw InputError(
                format_text("{}: the shader reads the constant '{}', which has no value and is not an automatic one{}",
                            where, name, suggest(member_name(name), automatic_names)));
        if (given.contains(struct_name(name))) zeroed.emplace_back(name);
    }
    if (!zeroed.empty()) warn(format_text("{}: with no value, these constants are 0: {}", where, join(zeroed, ", ")));
}

/// A vector is held as a matrix's first row.
glm::dmat4 as_row(const glm::dvec4& vector) {
    return transpose(glm::dmat4(vector, {}, {}, {}));
}

hlsl::LightConstants first_directional_light(const FrameContext& frame) {
    for (const hlsl::LightConstants& light : frame.lights.constants)
        if (light.position.w == 0) return light;
    return {.axis = {0, -1, 0}};
}

} // namespace

UserConstants::UserConstants(const gpu::Program& program, const ShaderBindings& bindings) : program_(&program) {
    std::vector<std::string_view> declared;
    for (const auto& buffer : program.constant_buffers())
        for (const ShaderConstant& constant : buffer.layout->constants) declared.push_back(constant.name);
    check_binding_names(bindings.constants, "constant", declared);

    std::vector<std::string_view> unset;
    std::set<std::string_view> given;
    for (const auto& [parameter, layout] : program.constant_buffers()) {
        Block& block = blocks_.emplace_back(Block{parameter, layout->initial_bytes});
        for (const ShaderConstant& constant : layout->constants) {
            const auto named = std::find(automatic_names.begin(), automatic_names.end(), member_name(constant.name));
            if (const auto* binding = find_binding(bindings.constants, constant.name)) {
                store_binding(block.bytes, constant, *binding);
            } else if (named != automatic_names.end() && constant.elements == 1 && !constant.is_const) {
                block.automatic.emplace_back(&constant, static_cast<Automatic>(named - automatic_names.begin()));
                per_object_ = per_object_ || block.automatic.back().second >= Automatic::world;
            } else {
                if (constant.needs_value) unset.push_back(constant.name);
                continue;
            }
            given.insert({variable_name(constant.name), struct_name(constant.name)});
        }
    }
    check_unset(unset, given, bindings.where);
}

glm::dmat4 UserConstants::value_of(Automatic which, const FrameContext& frame, Size resolution,
                                   const glm::dmat4& world) {
    const Viewpoint& viewpoint = frame.viewpoint;
    const glm::dvec2 pixels(resolution.width, resolution.height);
    switch (which) {
    case Automatic::time: return as_row(glm::dvec4(frame.time));
    case Automatic::frame: return as_row(glm::dvec4(frame.index));
    case Automatic::resolution: return as_row({pixels, 1.0 / pixels});
    case Automatic::eye: return as_row({viewpoint.eye(), 1});
    case Automatic::light_direction: return as_row({first_directional_light(frame).axis, 0});
    case Automatic::light_color: return as_row({first_directional_light(frame).color, 1});
    case Automatic::ambient: return as_row({frame.resources.scene.ambient, 1});
    case Automatic::view: return viewpoint.view();
    case Automatic::projection: return viewpoint.projection();
    case Automatic::view_projection: return viewpoint.projection() * viewpoint.view();
    case Automatic::world: return world;
    case Automatic::world_view_projection: return viewpoint.projection() * viewpoint.view() * world;
    case Automatic::normal_matrix: break;
    }
    return transpose(inverse(glm::dmat3(world)));
}

void UserConstants::set(const FrameContext& frame, Size resolution, const glm::dmat4& world) const {
    for (const Block& block : blocks_) {
        std::string bytes = block.bytes;
        for (const auto& [constant, which] : block.automatic) {
            const glm::dmat4 value = value_of(which, frame, resolution, world);
            for (uint32_t scalar = 0; scalar < constant->scalar_count(); ++scalar)
                store_scalar(
                    bytes, *constant, scalar,
                    value[static_cast<int>(scalar % constant->columns)][static_cast<int>(scalar / constant->columns)]);
        }
        program_->set_constants(frame.list, block.parameter, frame.list.upload().push(bytes.data(), bytes.size()));
    }
}

} // namespace frameproof
