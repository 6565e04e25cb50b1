#pragma once

#include "renderer/load/container/wiring/assembly.h"
#include "renderer/load/container/wiring/properties.h"

/// The kinds of value that give a shader its constants and resources.
namespace frameproof::values {

/// Numbers, a colour, the name of a built-in value, or an object with several values.
struct Constant {
    [[nodiscard]] static ConstantValue read(const Field& field);
    [[nodiscard]] static Syntax syntax();
};

/// A ResourceView whose resources are still references.
struct PendingView {
    [[nodiscard]] ResourceView build(Assembly& assembly) const;

    ResourceView outline;
    std::vector<std::variant<Ref, FrameTexture>> turns;
    Field source = nowhere();
};

/// A component, one of the frame's own textures, or an object that picks a part of one.
struct View {
    [[nodiscard]] PendingView read(const Field& field) const;
    [[nodiscard]] Syntax syntax() const;

    Reference component;
};

/// One value, or a list of them.
template <class Kind>
struct OneOrMore {
    explicit OneOrMore(Kind kind) : item(kind) {}

    [[nodiscard]] std::vector<ValueOf<Kind>> read(const Field& field) const {
        return field.is<Json::Array>() ? ListOf(item, 1).read(field) : std::vector{item.read(field)};
    }
    [[nodiscard]] Syntax syntax() const {
        Syntax one = item.syntax();
        one.schema = schema_any_of({one.schema, ListOf(item, 1).syntax().schema});
        return one;
    }

    Kind item;
};

template <class Value>
std::vector<Binding<Value>> bindings_of(const std::vector<Entry<Value>>& entries) {
    std::vector<Binding<Value>> bindings;
    bindings.reserve(entries.size());
    for (const auto& entry : entries) bindings.push_back({entry.key, entry.value, entry.source.where()});
    return bindings;
}

} // namespace frameproof::values
