#include "renderer/passes/user/user_constants.h"

#include "renderer/compiler/instrument.h"
#include "renderer/core/log.h"
#include "renderer/passes/user/user_tables.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace frameproof {
namespace {

consteval ptrdiff_t value_index(std::string_view name) {
    const auto* found = std::ranges::find(builtin_value_names, name);
    return *found == name ? found - builtin_value_names
                          : -1; // an unknown name reads past the end, and does not compile
}

hlsl::LightConstants first_directional_light(const FrameContext& frame) {
    for (const hlsl::LightConstants& light : frame.lights.constants)
        if (light.position.w == 0) return light;
    return {.axis = {0, -1, 0}};
}

std::optional<glm::dvec4> vector_value(ptrdiff_t index, const FrameContext& frame, const DrawState& draw) {
    const glm::dvec2 pixels(draw.resolution.width, draw.resolution.height);
    switch (index) {
    case value_index("time"): return glm::dvec4(frame.time);
    case value_index("delta_time"): return glm::dvec4(1 / frame.resources.settings.fps);
    case value_index("frame"): return glm::dvec4(frame.index);
    case value_index("iteration"): return glm::dvec4(draw.iteration);
    case value_index("resolution"): return glm::dvec4(pixels, 1.0 / pixels);
    case value_index("inverse_resolution"): return glm::dvec4(1.0 / pixels, pixels);
    case value_index("eye"): return glm::dvec4(frame.viewpoint.eye(), 1);
    case value_index("near"): return glm::dvec4(frame.viewpoint.near_plane);
    case value_index("far"): return glm::dvec4(frame.viewpoint.far_plane);
    case value_index("light_direction"): return glm::dvec4(first_directional_light(frame).axis, 0);
    case value_index("light_color"): return glm::dvec4(first_directional_light(frame).color, 1);
    case value_index("ambient"): return glm::dvec4(frame.resources.scene.ambient, 1);
    default: return std::nullopt;
    }
}

/// A name such as "world_view_projection" is the product of the factors in it.
glm::dmat4 matrix_value(std::string_view name, const FrameContext& frame, const DrawState& draw) {
    const PreviousFrame* previous = name.starts_with("previous_") ? &frame.resources.previous.value() : nullptr;
    const Viewpoint& viewpoint = previous ? previous->viewpoint : frame.viewpoint;
    const auto& instances = previous ? previous->instances : frame.resources.draws.instances();
    const glm::dmat4 world = draw.instance ? instances.at(*draw.instance).matrix() : glm::dmat4(1);
    if (name == "normal_matrix") return transpose(inverse(glm::dmat3(world)));

    // A left-handed view space looks along +Z.
    glm::dmat4 turn(1);
    if (frame.resources.scene.conventions.left_handed) turn[0][0] = turn[2][2] = -1;
    const auto has = [&](std::string_view factor) { return name.find(factor) != std::string_view::npos; };
    glm::dmat4 product(1);
    if (has("projection")) product = viewpoint.depth_projection() * turn;
    if (has("view")) product *= turn * viewpoint.view();
    if (has("world")) product *= world;
    return name.starts_with("inverse_") ? inverse(product) : product;
}

void store_scalar(std::string& bytes, const ShaderConstant& constant, uint32_t scalar, double value) {
    uint64_t word = value != 0 ? 1 : 0;
    if (constant.type == D3D_SVT_DOUBLE)
        word = std::bit_cast<uint64_t>(value);
    else if (constant.type == D3D_SVT_FLOAT)
        word = std::bit_cast<uint32_t>(
            static_cast<float>(std::clamp<double>(value, -D3D12_FLOAT32_MAX, D3D12_FLOAT32_MAX)));
    else if (constant.type != D3D_SVT_BOOL)
        word = static_cast<uint64_t>(static_cast<int64_t>(std::isnan(value) ? 0 : std::clamp(value, -0x1p62, 0x1p62)));
    std::memcpy(bytes.data() + constant.offset_of(scalar), &word, constant.scalar_bytes());
}

bool can_hold(const ShaderConstant& constant, double value) {
    const D3D_SHADER_VARIABLE_TYPE type = constant.type;
    if (type == D3D_SVT_FLOAT || type == D3D_SVT_BOOL || type == D3D_SVT_DOUBLE) return true;
    if (value != std::trunc(value)) return false;
    if (constant.scalar_bytes() == 8) return std::abs(value) < 0x1p53; // beyond that, the file's number was rounded
    return (type == D3D_SVT_INT && value >= INT32_MIN && value <= INT32_MAX) ||
           (type == D3D_SVT_UINT && value >= 0 && value <= UINT32_MAX);
}

std::vector<double> fitted(std::vector<double> values, const ShaderConstant& constant, std::string_view where) {
    // A colour has four numbers or three, whichever the shader declares.
    if (constant.scalar_count() == 3 && values.size() == 4 && values[3] == 1) values.pop_back();
    if (values.size() != constant.scalar_count())
        throw InputError(where, format_text("the shader's '{}' takes {} numbers, not {}", constant.name,
                                            constant.scalar_count(), values.size()));
    for (const double value : values)
        if (!can_hold(constant, value))
            throw InputError(where, format_text("the type of the shader's '{}' cannot hold {}", constant.name, value));
    return values;
}

void store_at_time(std::string& bytes, const ShaderConstant& constant, const ConstantValue& keys, double time) {
    const auto after = static_cast<size_t>(std::ranges::upper_bound(keys.times, time) - keys.times.begin());
    const size_t first = after == 0 ? 0 : after - 1;
    const size_t second = std::min(after, keys.times.size() - 1);
    const double share = first == second ? 0 : (time - keys.times[first]) / (keys.times[second] - keys.times[first]);
    for (uint32_t scalar = 0; scalar < constant.scalar_count(); ++scalar)
        store_scalar(bytes, constant, scalar,
                     std::lerp(keys.values[first][scalar], keys.values[second][scalar], share));
}

/// "time" of "globals.time". A member of an array's element keeps its whole name.
std::string_view member_name(std::string_view name) {
    return name.find('[') == std::string_view::npos ? name.substr(name.rfind('.') + 1) : name;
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
                where,
                format_text("the shader reads the constant '{}', which has no value and is not an automatic one{}",
                            name, suggest(member_name(name), builtin_value_names)));
        if (given.contains(struct_name(name))) zeroed.emplace_back(name);
    }
    if (!zeroed.empty()) tolerate(where, "these constants have no value: " + join(zeroed, ", "), "takes them for 0");
}

/// The scene's buffer that fills a constant buffer, or null.
gpu::Buffer* bound_buffer(Pass& pass, const gpu::Program& program, const ConstantBufferLayout& layout,
                          const ShaderBindings& bindings, int iteration) {
    const ShaderSlot& slot = layout.slot;
    const auto* binding = find_binding(bindings.resources, slot, slot_names(program, false));
    if (!binding && layout.constants.empty())
        throw InputError(
            bindings.where,
            format_text("the bytecode does not name the constants of {}, so bind a buffer to it in 'resources'",
                        slot.register_name()));
    if (!binding) return nullptr;
    const auto* id = std::get_if<Id<Buffer>>(&binding->value.front().resource(iteration));
    gpu::Buffer* buffer = id ? &pass.resources.storage.buffer(*id) : nullptr;
    if (!buffer || binding->value.size() > 1 || buffer->size() < layout.initial_bytes.size() ||
        std::ranges::any_of(pass.accesses, [&](const auto& one) { return one.writes && one.resource == buffer; }))
        throw InputError(
            binding->where,
            format_text("the constant buffer '{}' takes one buffer of at least {} bytes, which the pass does not write",
                        slot.name, layout.initial_bytes.size()));
    pass.reads(*buffer);
    return buffer;
}

} // namespace

std::optional<BuiltinValue> BuiltinValue::named(std::string_view name) {
    const auto* found = std::ranges::find(builtin_value_names, name);
    return found == std::end(builtin_value_names) ? std::nullopt : std::optional(BuiltinValue(*found));
}

bool BuiltinValue::overrides_initialiser() const {
    return index_ <= value_index("normal_matrix");
}

glm::dmat4 BuiltinValue::evaluate(const FrameContext& frame, const DrawState& draw) const {
    if (const auto vector = vector_value(index_, frame, draw)) return transpose(glm::dmat4(*vector, {}, {}, {}));
    const glm::dmat4 matrix = matrix_value(name_, frame, draw);
    return frame.resources.scene.conventions.row_vectors ? transpose(matrix) : matrix;
}

UserConstants::UserConstants(Pass& pass, const gpu::Program& program, const ShaderBindings& bindings, int iteration)
    : pass_(&pass), program_(&program), iteration_(iteration) {
    std::vector<std::string> declared;
    std::vector<std::string_view> unset;
    std::set<std::string_view> given;
    for (const auto& [parameter, layout] : program.constant_buffers()) {
        Block& block = blocks_.emplace_back(
            Block{parameter, layout->initial_bytes, bound_buffer(pass, program, *layout, bindings, iteration)});
        for (const ShaderConstant& constant : layout->constants) {
            pass.resources.constant_names.insert(constant.name);
            if (const auto* binding = block.buffer ? find_binding(bindings.constants, constant.name) : nullptr)
                throw InputError(binding->where, format_text("a buffer is bound to all of '{}'", layout->slot.name));
            if (block.buffer) continue;
            declared.push_back(constant.name);
            if (assign(pass.resources, block, constant, bindings))
                given.insert({variable_name(constant.name), struct_name(constant.name)});
            else if (constant.needs_value && constant.is_initialised)
                throw InputError(bindings.where,
                                 format_text("the constant '{}' has no value, since DXC ignores its initialiser; "
                                             "write 'static const', or give it one in 'constants'",
                                             constant.name));
            else if (constant.needs_value)
                unset.push_back(constant.name);
            else if (constant.is_initialised)
                pass.resources.defaulted_constants.insert(constant.name);
        }
    }
    if (iteration > 0) return;
    check_binding_names(bindings.constants, "constant", declared, false);
    check_unset(unset, given, bindings.where);
}

bool UserConstants::assign(SceneResources& resources, Block& block, const ShaderConstant& constant,
                           const ShaderBindings& bindings) {
    if (constant.name == shader_step_name) {
        block.step = &constant;
        return true;
    }
    const Binding<ConstantValue>* binding = find_binding(bindings.constants, constant.name);
    if (!binding) binding = find_binding(resources.scene.constants, constant.name);
    if (binding && binding->value.builtin.empty()) {
        ConstantValue value = binding->value;
        if (value.has_bits && constant.type != D3D_SVT_UINT)
            throw InputError(binding->where,
                             format_text("'float_bits' needs a uint, and the shader's '{}' is none", constant.name));
        for (std::vector<double>& numbers : value.values) numbers = fitted(numbers, constant, binding->where);
        const std::vector<double>& turn = value.values[iteration_ % value.values.size()];
        for (uint32_t scalar = 0; scalar < turn.size(); ++scalar)
            store_scalar(block.bytes, constant, scalar, turn[scalar]);
        if (!value.times.empty()) block.timed.emplace_back(&constant, std::move(value));
        return true;
    }
    const std::string_view name = binding ? std::string_view(binding->value.builtin) : member_name(constant.name);
    const auto builtin = constant.takes_builtin(name) ? BuiltinValue::named(name) : std::nullopt;
    if (binding && !builtin)
        throw InputError(binding->where,
                         format_text("the shader's '{}' is {}, and the built-in value '{}' is not", constant.name,
                                     constant.elements > 1 ? "an array"
                                     : constant.rows > 1   ? "a matrix"
                                                           : "a vector or a scalar",
                                     binding->value.builtin));
    if (!builtin) return false;
    const bool is_member = constant.name.find('.') != std::string::npos;
    if (!binding && (builtin->overrides_initialiser() ? constant.is_const
                                                      : !constant.needs_value || constant.is_initialised || is_member))
        return false;
    block.builtins.emplace_back(&constant, *builtin);
    per_object_ |= builtin->per_object();
    if (builtin->needs_previous_frame()) resources.previous.emplace();
    return true;
}

void UserConstants::set(const FrameContext& frame, Size resolution, std::optional<uint32_t> instance) const {
    for (const Block& block : blocks_) {
        if (block.buffer) {
            frame.list.read(*block.buffer);
            program_->set_constants(frame.list, block.parameter, block.buffer->address());
            continue;
        }
        std::string bytes = block.bytes;
        if (block.step) store_scalar(bytes, *block.step, 0, shader_step(pass_->name, iteration_));
        for (const auto& [constant, keys] : block.timed) store_at_time(bytes, *constant, keys, frame.time);
        for (const auto& [constant, builtin] : block.builtins) {
            const glm::dmat4 value = builtin.evaluate(frame, {resolution, iteration_, instance});
            for (uint32_t scalar = 0; scalar < constant->scalar_count(); ++scalar)
                store_scalar(
                    bytes, *constant, scalar,
                    value[static_cast<int>(scalar % constant->columns)][static_cast<int>(scalar / constant->columns)]);
        }
        program_->set_constants(frame.list, block.parameter, frame.list.upload().push(bytes.data(), bytes.size()));
    }
}

void UserConstants::draw(const FrameContext& frame, Size resolution, const Batch& batch) const {
    if (!per_object_) return frame.resources.geometry.draw(frame.list, batch, batch.first, batch.count);
    for (uint32_t instance = batch.first; instance < batch.first + batch.count; ++instance) {
        set(frame, resolution, instance);
        frame.resources.geometry.draw(frame.list, batch, instance, 1);
    }
}

} // namespace frameproof
