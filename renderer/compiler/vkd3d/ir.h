#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// The private representation that vkd3d 2.1's HLSL compiler works on, as far as corrections.cpp needs it. For another
/// version, check every layout and number here against libs/vkd3d-shader/hlsl.h.
namespace frameproof::vkd3d {

/// Of a circular list.
struct Link {
    Link* next = this;
    Link* previous = this;
};

struct Location {
    bool operator==(const Location&) const = default;

    const char* file;
    uint32_t line;
    uint32_t column;
};

struct Context {
    std::array<uint64_t, 6> unused;
    Location reading;
};

enum class Class : uint32_t { scalar, vector, matrix, structure, array, texture = 15, uav = 16 };
enum class Scalar : uint32_t { single, half, wide, signed_integer, unsigned_integer, unsigned_16, boolean };

struct Type {
    [[nodiscard]] bool is_numeric() const { return kind <= Class::matrix; }
    [[nodiscard]] bool holds(Scalar wanted) const { return is_numeric() && scalar == wanted; }
    [[nodiscard]] bool is_float() const { return holds(Scalar::single) || holds(Scalar::half); }
    [[nodiscard]] bool is_unsigned() const { return holds(Scalar::unsigned_integer) || holds(Scalar::unsigned_16); }

    std::array<void*, 6> links;
    Class kind;
    uint32_t dimension;
    const char* name;
    uint32_t modifiers;
    uint32_t sample_count;
    Scalar scalar; // of a numeric type, as are the next two
    uint32_t columns;
    uint32_t rows;
    uint32_t unused;
    std::array<uint32_t, 2> sampler_and_texture_count;
    uint32_t uav_count;
};

struct Variable {
    enum : uint32_t { uniform = 1 << 2, synthetic = 1 << 5, groupshared = 1 << 6 };

    Type* type;
    Location location;
    const char* name;
    std::array<std::byte, 136> unused;
    Variable* copy;
    std::array<std::byte, 240> more_unused;
    uint32_t flags;
};

enum class Kind : uint32_t {
    constant = 1,
    expression,
    index = 4,
    load,
    loop,
    resource_load = 8,
    resource_store,
    store = 11,
    swizzle
};

struct Node {
    /// Null when it is another kind of node.
    template <class Derived>
    Derived* as() {
        return kind == Derived::own_kind ? static_cast<Derived*>(this) : nullptr;
    }

    Link link;
    Kind kind;
    Type* type; // null when it has no value
    Link uses;
    Location location;
    std::array<uint64_t, 5> unused;
};

struct Block {
    Link nodes;
    Node* value = nullptr;
};

/// A use of a node, which is listed in its `uses`.
struct Operand {
    Node* operator->() const { return node; }

    Node* node;
    Link link;
};

/// A variable, and the indices that lead into it.
struct Access {
    Variable* variable;
    uint32_t length;
    Operand* indices;
    std::array<uint64_t, 5> unused;
};

enum class Operation : uint32_t {
    cast = 5,
    exp2 = 18,
    floor = 22,
    frac = 23,
    log2 = 25,
    logical_not = 26,
    negate = 28,
    reciprocal = 29,
    round = 31,
    add = 38,
    divide = 42,
    equal = 44,
    multiply = 53
};

struct Expression : Node {
    static constexpr Kind own_kind = Kind::expression;
    Operation operation;
    std::array<Operand, 3> operands;
};

struct Constant : Node {
    static constexpr Kind own_kind = Kind::constant;
    union Value {
        uint32_t bits;
        float single;
        double wide;
    };
    std::array<Value, 4> values;
};

struct Swizzle : Node {
    static constexpr Kind own_kind = Kind::swizzle;
    Operand whole;
};

/// An element, a row or a member of a value.
struct Index : Node {
    static constexpr Kind own_kind = Kind::index;
    Operand whole;
    Operand index;
};

struct Load : Node {
    static constexpr Kind own_kind = Kind::load;
    Access source;
};

struct Store : Node {
    static constexpr Kind own_kind = Kind::store;
    Access target;
    Operand value;
};

struct ResourceLoad : Node {
    static constexpr Kind own_kind = Kind::resource_load;
    uint32_t method;
    Access resource;
    Access sampler;
    Operand byte_offset;
    Operand coordinates;
};

struct ResourceLoadParameters {
    enum class Method : uint32_t { compare = 2, compare_at_level_zero };

    Type* format;
    Method method;
    Node* resource;
    Node* sampler;
    Node* coordinates;
    std::array<Node*, 3> level_and_gradients;
    Node* compared;
    Node* sample;
    Node* offset;
    uint32_t dimension;
};

extern "C" {
Node* hlsl_block_add_cast(Context*, Block*, Node* value, Type*, const Location*);
Node* hlsl_block_add_unary_expr(Context*, Block*, Operation, Node*, const Location*);
Node* hlsl_block_add_binary_expr(Context*, Block*, Operation, Node*, Node*);
Node* hlsl_block_add_uint_constant(Context*, Block*, uint32_t, const Location*);
Node* hlsl_block_add_int_constant(Context*, Block*, int32_t, const Location*);
Node* hlsl_block_add_swizzle(Context*, Block*, uint32_t swizzle, uint32_t width, Node*, const Location*);
Node* hlsl_block_add_constant(Context*, Block*, Type*, const std::array<Constant::Value, 4>*, const Location*);
Node* hlsl_block_add_simple_load(Context*, Block*, Variable*, const Location*);
Node* hlsl_block_add_resource_load(Context*, Block*, const ResourceLoadParameters*, const Location*);
Node* hlsl_block_add_packed_index_offset_append(Context*, Block*, Node* offset, Node* index, Type*, const Location*);
Type* hlsl_get_element_type_from_path_index(Context*, const Type*, Node* index);
Variable* hlsl_new_synthetic_var(Context*, const char* name, Type*, const Location*);
void hlsl_replace_node(Node* old, Node* replacement);
bool hlsl_transform_ir(Context*, bool (*visit)(Context*, Node*, void*), Block*, void*);
void hlsl_fixme_(Context*, const Location*, const char* function, const char* format, ...);
}

} // namespace frameproof::vkd3d
