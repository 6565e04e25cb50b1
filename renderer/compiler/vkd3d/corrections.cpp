// vkd3d 2.1 compiles some HLSL wrongly and says nothing. Neither the source nor the bytecode shows types, so the linker
// diverts calls between vkd3d's own files to these functions, which correct its representation, or refuse the construct
// at its line. corpus/ has a shader for each.
#include "renderer/compiler/vkd3d/ir.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

namespace frameproof::vkd3d {

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
Node* __real_hlsl_block_add_expr(Context*, Block*, Operation, Node** operands, Type*, const Location*);
Node* __real_hlsl_block_add_resource_store(Context*, Block*, uint32_t, const Access*, Node*, Node*, Node*, uint32_t,
                                           const Location*);
Node* __real_hlsl_block_add_resource_load(Context*, Block*, const ResourceLoadParameters*, const Location*);
void* __real_hlsl_compile_internal_function(Context*, const char* name, const char* source);
bool __real_hlsl_clone_block(Context*, Block* copy, const Block* original);
bool __real_hlsl_deref_init(Access*, Variable*, uint32_t length, Context*);
Node* __real_hlsl_fold_constant_exprs(Context*, Node*, Block*);
void __real_hlsl_replace_node(Node* old, Node* replacement);
}

namespace {

void refuse(Context* context, const Location& location, const char* construct) {
    hlsl_fixme_(context, &location, "frameproof", "%s.", construct);
}

void unlink(Link& link) {
    link.previous->next = link.next;
    link.next->previous = link.previous;
}

void insert_before(Link& place, Link& first, Link& last) {
    (first.previous = place.previous)->next = &first;
    (last.next = &place)->previous = &last;
}

void set(Operand& operand, Node* node) {
    if (operand.node) unlink(operand.link);
    operand.node = node;
    insert_before(node->uses, operand.link, operand.link);
}

/// A block whose nodes go before another node, when it ends.
struct Insertion : Block {
    explicit Insertion(Node& before) : place(before) {}
    Insertion(const Insertion&) = delete;
    Insertion& operator=(const Insertion&) = delete;
    ~Insertion() {
        if (nodes.next != &nodes) insert_before(place.link, *nodes.next, *nodes.previous);
    }

    Node& place;
};

Expression* as_expression(Node* node, Operation operation) {
    auto* const expression = node->as<Expression>();
    return expression && expression->operation == operation ? expression : nullptr;
}

/// A type of as many ints as `like` has components.
Type* int_type(Context* context, Block* block, const Node& like) {
    Node* const zero = hlsl_block_add_int_constant(context, block, 0, &like.location);
    return hlsl_block_add_swizzle(context, block, 0, like.type->columns, zero, &like.location)->type;
}

/// vkd3d takes the index of any array in groupshared memory for the variable's first, and loses the one before it. So
/// the address of each struct and element is worked out here, as that first index and a number of bytes.
void address_shared_memory(Context* context, Node& node) {
    const auto* element = node.as<Index>();
    Node& whole = element ? *element->whole.node : node;
    const auto* all = whole.as<Load>();
    const auto* part = element ? whole.as<ResourceLoad>() : nullptr;
    Variable* const variable = all ? all->source.variable : part ? part->resource.variable : nullptr;
    if (!variable || (variable->flags & Variable::groupshared) == 0 || whole.type->is_numeric()) return;
    if (!element && whole.type->kind == Class::array) return;

    const Location* const location = &node.location;
    Node* load = nullptr;
    {
        Insertion block(node);
        Node* const zero = hlsl_block_add_uint_constant(context, &block, 0, location);
        const ResourceLoadParameters parameters{.format = node.type,
                                                .resource =
                                                    hlsl_block_add_simple_load(context, &block, variable, location),
                                                .coordinates = part      ? part->coordinates.node
                                                               : element ? element->index.node
                                                                         : zero};
        Node* const offset = part ? hlsl_block_add_packed_index_offset_append(context, &block, part->byte_offset.node,
                                                                              element->index.node, whole.type, location)
                                  : zero;
        load = hlsl_block_add_resource_load(context, &block, &parameters, location);
        set(load->as<ResourceLoad>()->byte_offset, offset);
    }
    hlsl_replace_node(&node, load);
}

/// vkd3d drops a store into a resource that is a parameter, a local or a member, since it looks only for uniforms. So
/// the store names a stand-in that passes for one, until it has become a store to a resource.
void keep_store(Context* context, Store& store) {
    Access& target = store.target;
    const Type* type = target.variable->type;
    uint32_t depth = 0;
    for (; depth < target.length && type->kind != Class::uav && type->kind != Class::texture; ++depth)
        type = hlsl_get_element_type_from_path_index(context, type, target.indices[depth].node);
    if (depth == target.length || (target.variable->flags & Variable::uniform) != 0) return;
    Variable* const stand_in = hlsl_new_synthetic_var(context, "resource", target.variable->type, &store.location);
    stand_in->flags |= Variable::uniform;
    stand_in->copy = std::exchange(target.variable, stand_in);
}

/// A matrix of uints would be negated before it is converted. The correction below is for vectors alone.
bool is_matrix_subtraction(Node* node) {
    const Expression* cast = as_expression(node, Operation::cast);
    const auto* result = cast && cast->type->is_float() ? cast->operands[0]->as<Load>() : nullptr;
    return result && result->type->is_unsigned() && result->location == cast->location &&
           std::string_view(result->source.variable->name).starts_with("<split_op");
}

bool correct_node(Context* context, Node* node, void* /*unused*/) {
    if (is_matrix_subtraction(node))
        refuse(context, node->location, "arithmetic that mixes matrices of float and of uint");
    else if (auto* const store = node->as<Store>())
        keep_store(context, *store);
    else
        address_shared_memory(context, *node);
    return false;
}

/// A buffer's true is often 1. vkd3d's ! flips every bit, which leaves that true.
Node* negate_loaded_boolean(Context* context, Block* block, const Expression& negation) {
    Node* const value = negation.operands[0].node;
    const auto* swizzle = value->as<Swizzle>();
    if (!(swizzle ? swizzle->whole.node : value)->as<ResourceLoad>()) return nullptr;
    const std::array<Constant::Value, 4> zeros{};
    Node* const falsehood = hlsl_block_add_constant(context, block, value->type, &zeros, &negation.location);
    return hlsl_block_add_binary_expr(context, block, Operation::equal, value, falsehood);
}

/// vkd3d's pow(x, n) is exp2(log2(x) * n), which is NaN for a negative x. FXC multiplies when n is a constant integer
/// and that takes no longer, and then has the right value.
Node* expand_power(Context* context, Block* block, const Expression& exp2) {
    const Expression* product = as_expression(exp2.operands[0].node, Operation::multiply);
    const Expression* log2 = product ? as_expression(product->operands[0].node, Operation::log2) : nullptr;
    Constant* const exponents = log2 ? product->operands[1]->as<Constant>() : nullptr;
    if (!exponents || log2->location != exp2.location) return nullptr;
    const uint32_t width = exp2.type->columns;
    const float exponent = exponents->values[0].single;
    const auto differs = [&](Constant::Value other) { return other.single != std::trunc(exponent); };
    if (std::ranges::any_of(std::span(exponents->values).first(width), differs) || std::abs(exponent) > 512)
        return nullptr;
    if (exponent == 0) return hlsl_block_add_unary_expr(context, block, Operation::exp2, exponents, &exp2.location);
    const auto count = static_cast<uint32_t>(std::abs(exponent));
    if (std::bit_width(count) + std::popcount(count) - 2 + (exponent < 0 ? width : 0) > 2 * width + 1) return nullptr;

    Node* const base = log2->operands[0].node;
    Node* power = base;
    for (uint32_t bit = std::bit_floor(count) / 2; bit > 0; bit /= 2) {
        power = hlsl_block_add_binary_expr(context, block, Operation::multiply, power, power);
        if ((count & bit) != 0) power = hlsl_block_add_binary_expr(context, block, Operation::multiply, power, base);
    }
    return exponent > 0 ? power
                        : hlsl_block_add_unary_expr(context, block, Operation::reciprocal, power, &exp2.location);
}

/// lavapipe takes a division by a constant zero for undefined, as in smoothstep(0.5, 0.5, x). FXC multiplies by
/// infinity.
Node* divide_by_zero(Context* context, Block* block, const Expression& quotient) {
    const auto* divisor = quotient.type->is_float() ? quotient.operands[1]->as<Constant>() : nullptr;
    if (!divisor || std::ranges::count(std::span(divisor->values).first(quotient.type->columns), 0.0F,
                                       &Constant::Value::single) == 0)
        return nullptr;
    std::array<Constant::Value, 4> values = divisor->values;
    for (Constant::Value& value : values) value.single = 1 / value.single;
    Node* const factor = hlsl_block_add_constant(context, block, quotient.type, &values, &quotient.location);
    return hlsl_block_add_binary_expr(context, block, Operation::multiply, quotient.operands[0].node, factor);
}

} // namespace

/// This sees every node, again and again, once functions are inlined and aggregates are split. It returns a
/// replacement.
extern "C" Node* __wrap_hlsl_fold_constant_exprs(Context* context, Node* node, Block* block) {
    const auto* expression = node->as<Expression>();
    if (!expression || !expression->operands[0].node) return __real_hlsl_fold_constant_exprs(context, node, block);
    Node* const value = expression->operands[0].node;
    const auto has_constant = [&](auto test) {
        const auto* constant = value->as<Constant>();
        return constant && std::ranges::any_of(std::span(constant->values).first(value->type->columns), test,
                                               &Constant::Value::single);
    };
    const auto apply = [&](Operation operation, Node* operand) {
        return hlsl_block_add_unary_expr(context, block, operation, operand, &node->location);
    };
    Node* replacement = nullptr;
    switch (expression->operation) {
    case Operation::logical_not: replacement = negate_loaded_boolean(context, block, *expression); break;
    case Operation::exp2: replacement = expand_power(context, block, *expression); break;
    case Operation::divide: replacement = divide_by_zero(context, block, *expression); break;
    case Operation::log2: // it may be part of such a power
        if (has_constant([](float x) { return x <= 0; })) return nullptr;
        break;
    case Operation::frac: // vkd3d folds it to a negative number
        if (has_constant([](float x) { return x < 0; }))
            replacement = hlsl_block_add_binary_expr(context, block, Operation::add, value,
                                                     apply(Operation::negate, apply(Operation::floor, value)));
        break;
    case Operation::round: // FXC rounds up in a constant expression, and otherwise to even
        if (has_constant([](float x) { return std::floor(x + 0.5) != std::nearbyint(x); }))
            refuse(context, node->location, "FXC's rules for round() of a constant that lies halfway");
        break;
    default: break;
    }
    return replacement ? replacement : __real_hlsl_fold_constant_exprs(context, node, block);
}

/// Each function that the entry point reaches is copied before anything else is done to it. Loops are copied again
/// later, so a correction must leave alone what it has already corrected.
extern "C" bool __wrap_hlsl_clone_block(Context* context, Block* copy, const Block* original) {
    if (!__real_hlsl_clone_block(context, copy, original)) return false;
    hlsl_transform_ir(context, correct_node, copy, nullptr);
    return true;
}

extern "C" Node* __wrap_hlsl_block_add_resource_store(Context* context, Block* block, uint32_t method,
                                                      const Access* resource, Node* byte_offset, Node* coordinates,
                                                      Node* value, uint32_t mask, const Location* location) {
    constexpr uint32_t stand_in = Variable::uniform | Variable::synthetic;
    // vkd3d refuses to compute with doubles, but would copy half of one.
    if (value && value->type->holds(Scalar::wide)) refuse(context, *location, "doubles");
    Access target = *resource;
    if ((target.variable->flags & stand_in) == stand_in) target.variable = target.variable->copy;
    return __real_hlsl_block_add_resource_store(context, block, method, &target, byte_offset, coordinates, value, mask,
                                                location);
}

/// vkd3d takes SampleCmp's third argument for its offset too. The fourth is the last node before the arguments' casts.
extern "C" Node* __wrap_hlsl_block_add_resource_load(Context* context, Block* block,
                                                     const ResourceLoadParameters* given, const Location* location) {
    using enum ResourceLoadParameters::Method;
    ResourceLoadParameters load = *given;
    if (load.offset && (load.method == compare || load.method == compare_at_level_zero)) {
        auto* last = reinterpret_cast<Node*>(block->nodes.previous);
        while (last == load.offset || last == load.compared || last == load.coordinates)
            last = reinterpret_cast<Node*>(last->link.previous);
        load.offset = hlsl_block_add_cast(context, block, last, load.offset->type, location);
    }
    return __real_hlsl_block_add_resource_load(context, block, &load, location);
}

/// vkd3d has intrinsics such as smoothstep as HLSL, and adds their lines to those of every later message.
extern "C" void* __wrap_hlsl_compile_internal_function(Context* context, const char* name, const char* source) {
    const Location before = context->reading;
    void* const function = __real_hlsl_compile_internal_function(context, name, source);
    context->reading = before;
    return function;
}

/// vkd3d makes `a - b` into `a + -b`, and negates b before it converts it. So `1.5 - id.x` would be about 4e9, and
/// `x - (y > 0)` would be refused.
extern "C" Node* __wrap_hlsl_block_add_expr(Context* context, Block* block, Operation operation, Node** operands,
                                            Type* type, const Location* location) {
    if (operation == Operation::negate && type->holds(Scalar::boolean)) {
        type = int_type(context, block, *operands[0]);
        operands[0] = hlsl_block_add_cast(context, block, operands[0], type, location);
    }
    const Expression* cast = operation == Operation::add ? as_expression(operands[1], Operation::cast) : nullptr;
    const Expression* negated = cast ? as_expression(cast->operands[0].node, Operation::negate) : nullptr;
    // Both have the place of the minus sign. So have those of `a += -b`, which rightly wraps, and borrows that place.
    if (negated && type->is_float() && negated->type->is_unsigned() && negated->location == *location &&
        (location != &negated->location || negated->operands[0]->location == *location)) {
        Node* const converted = hlsl_block_add_cast(context, block, negated->operands[0].node, type, location);
        operands[1] = hlsl_block_add_unary_expr(context, block, Operation::negate, converted, location);
    }
    return __real_hlsl_block_add_expr(context, block, operation, operands, type, location);
}

/// vkd3d merges the casts of one vector into a wider cast, even when they are to different types. After
/// `int2 texel = id.xy;`, `id.xy * 0.5` would multiply the integers' bits. Such a cast is left as it was.
extern "C" void __wrap_hlsl_replace_node(Node* old, Node* replacement) {
    const bool is_merged = old->kind == Kind::expression && replacement->kind == Kind::swizzle &&
                           replacement->uses.next == &replacement->uses;
    if (!is_merged || old->type->scalar == replacement->type->scalar) __real_hlsl_replace_node(old, replacement);
}

/// After an array is copied, vkd3d reads the original in place of the copy, even when the original has changed since.
/// It gives that up when this fails. Its only other caller asks about a UAV or groupshared memory.
extern "C" bool __wrap_hlsl_deref_init(Access* access, Variable* variable, uint32_t length, Context* context) {
    const bool may_change = (variable->flags & (Variable::uniform | Variable::groupshared)) == 0;
    return (!may_change || variable->type->uav_count > 0) && __real_hlsl_deref_init(access, variable, length, context);
}

/// vkd3d's last optimisation makes a float's `-x` and `abs(x)` modifiers of operands that are integers or plain bits,
/// so that `buffer[i] = -x` would store a wrong number. It is left out, since the driver optimises anyway.
extern "C" int __wrap_vsir_program_optimize(void* /*program*/) {
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

} // namespace frameproof::vkd3d
