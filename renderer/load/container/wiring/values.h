#pragma once

#include "renderer/load/container/wiring/component.h"

#include <cfloat>
#include <cmath>
#include <string>

namespace frameproof {

struct Declaration;

/// How a value is written, for the schema, the reference, and values that arrive as text.
struct Syntax {
    enum class Form : uint8_t { literal, text, reference, list, map, record };

    std::string label;
    Json schema;
    Form form = Form::literal;
    std::vector<Syntax> item;         // one, of a list or map
    std::vector<Declaration> members; // of a record
    std::string title;                // of a record
};

struct Declaration {
    std::string_view name;
    std::string_view help;
    std::string_view section; // names a group of properties that several types share
    Syntax syntax;
    Json fallback;
    bool required = false;
};

/// An empty object in no file.
Field nowhere();

/// The kinds of value that a property can have. Each reads a Field with checks, and describes its syntax.
namespace values {

struct Range {
    double least = -1e9;
    double most = 1e9;
};
inline constexpr Range any{};
inline constexpr Range positive{1e-9};
inline constexpr Range not_negative{0};
inline constexpr Range fraction{0, 1};

struct Flag {
    [[nodiscard]] static bool read(const Field& field) { return field.boolean(); }
    [[nodiscard]] static Syntax syntax();
};

struct Text {
    [[nodiscard]] static std::string read(const Field& field) { return field.text(); }
    [[nodiscard]] static Syntax syntax();
};

struct FileName {
    Path path;
    Field source = nowhere();
};

struct File {
    [[nodiscard]] static FileName read(const Field& field) { return {field.path(), field}; }
    [[nodiscard]] static Syntax syntax();
};

Syntax number_syntax(Range range, bool whole);
Syntax vector_syntax(int length, const Syntax& element);
Syntax choice_syntax(std::span<const std::string_view> names);
Syntax list_syntax(Syntax item, size_t fewest);
Syntax map_syntax(Syntax item);
/// The items of a list of that length. One number stands for them all.
std::vector<Field> vector_items(const Field& field, int length);
std::vector<Field> list_items(const Field& field, size_t fewest);
/// Refuses a repeated key.
std::vector<std::pair<std::string_view, Field>> map_entries(const Field& field);

template <class T>
struct Scalar {
    [[nodiscard]] T read(const Field& field) const {
        if constexpr (std::integral<T>) {
            return static_cast<T>(field.integer(static_cast<int64_t>(range.least), static_cast<int64_t>(range.most)));
        } else {
            const double number = field.number(range.least, range.most);
            return std::abs(number) < FLT_MIN ? 0
                                              : static_cast<T>(number); // as on a device, and so no square underflows
        }
    }
    [[nodiscard]] Syntax syntax() const { return number_syntax(range, std::integral<T>); }

    Range range;
};
using Number = Scalar<double>;
using Float = Scalar<float>;
using Integer = Scalar<int>;
inline constexpr Scalar<uint32_t> seed{{0, UINT32_MAX}};

template <int length, class T = double>
struct Vector {
    [[nodiscard]] glm::vec<length, T> read(const Field& field) const {
        glm::vec<length, T> vector{};
        int axis = 0;
        for (const Field& item : vector_items(field, length)) vector[axis++] = Scalar<T>{range}.read(item);
        return vector;
    }
    [[nodiscard]] Syntax syntax() const { return vector_syntax(length, Scalar<T>{range}.syntax()); }

    Range range;
};

/// Any amount of numbers, in lists that may nest. With a `group`, there is a multiple of that many.
struct Numbers {
    [[nodiscard]] std::vector<double> read(const Field& field) const;
    [[nodiscard]] Syntax syntax() const;

    size_t group = 1;
    Range range;
    bool whole = false;
};

/// Reads as linear RGBA. "#RRGGBB" and "#RRGGBBAA" are sRGB; a list of 3 or 4 numbers, or a grey, is linear.
struct Color {
    [[nodiscard]] glm::vec4 read(const Field& field) const;
    [[nodiscard]] static Syntax syntax();

    float most = 1; // numbers above this were most likely meant as levels from 0 to 255
};

/// The names are in the order of the enumeration.
template <class Enum>
struct Choice {
    [[nodiscard]] Enum read(const Field& field) const { return static_cast<Enum>(field.choice(names)); }
    [[nodiscard]] Syntax syntax() const { return choice_syntax(names); }

    std::span<const std::string_view> names;
};

template <class Kind>
using ValueOf = decltype(std::declval<const Kind&>().read(nowhere()));

template <class Kind>
struct ListOf {
    explicit ListOf(Kind kind, size_t at_least = 0) : item(kind), fewest(at_least) {}

    [[nodiscard]] std::vector<ValueOf<Kind>> read(const Field& field) const {
        std::vector<ValueOf<Kind>> list;
        for (const Field& element : list_items(field, fewest)) list.push_back(item.read(element));
        return list;
    }
    [[nodiscard]] Syntax syntax() const { return list_syntax(item.syntax(), fewest); }

    Kind item;
    size_t fewest;
};

template <class Value>
struct Entry {
    std::string key;
    Value value;
    Field source;
};

/// An object whose keys are the user's own.
template <class Kind>
struct MapOf {
    explicit MapOf(Kind kind) : item(kind) {}

    [[nodiscard]] std::vector<Entry<ValueOf<Kind>>> read(const Field& field) const {
        std::vector<Entry<ValueOf<Kind>>> map;
        for (const auto& [key, value] : map_entries(field)) map.push_back({std::string(key), item.read(value), value});
        return map;
    }
    [[nodiscard]] Syntax syntax() const { return map_syntax(item.syntax()); }

    Kind item;
};

} // namespace values

/// {"anyOf": [...]} in a schema.
Json schema_any_of(Json::Array schemas);
/// A reference to one of the scene schema's definitions.
Json schema_definition(std::string_view name);
/// The "properties" and "required" of an object with these members.
Json schema_of_members(std::span<const Declaration> members);

} // namespace frameproof
