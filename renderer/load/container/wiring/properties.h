#pragma once

#include "renderer/load/container/wiring/values.h"

namespace frameproof {

class Container;

namespace values {

/// Another component: its id, or its whole definition.
struct Reference {
    [[nodiscard]] Ref read(const Field& field) const;
    [[nodiscard]] Syntax syntax() const;

    Container* container;
    Family accepted;
};

} // namespace values

/// The properties of one component, or of one record within it. Asking for a property is what declares it.
class Properties {
public:
    using Visitor = std::function<void(Properties&)>;

    /// What `visitor` asks for.
    static std::vector<Declaration> describe(const Visitor& visitor);
    /// Lets `visitor` read an object, after refusing every key that it would not ask for. Returns the declared cost.
    static Cost read(const Field& object, Container* container, const Visitor& visitor);

    template <class Kind>
    std::optional<values::ValueOf<Kind>> optional(std::string_view name, const Kind& kind, std::string_view help) {
        if (Declaration* declaration = declare(name, help)) declaration->syntax = kind.syntax();
        const std::optional<Field> given = object_.find(name);
        if (!given) return std::nullopt;
        return kind.read(*given);
    }

    /// `fallback` is read like a value in the file.
    template <class Kind>
    values::ValueOf<Kind> get(std::string_view name, const Kind& kind, const Json& fallback, std::string_view help) {
        if (Declaration* declaration = declare(name, help, fallback)) declaration->syntax = kind.syntax();
        return kind.read(object_.find(name).value_or(Field(object_.document(), fallback)));
    }

    template <class Kind>
    values::ValueOf<Kind> required(std::string_view name, const Kind& kind, std::string_view help) {
        if (Declaration* declaration = declare(name, help, {}, true)) declaration->syntax = kind.syntax();
        return mode_ == Mode::read ? kind.read(object_.at(name)) : values::ValueOf<Kind>{};
    }

    /// Reads a group of properties that several types share, and that the reference lists once.
    template <class Reader>
    auto shared(std::string_view section, const Reader& reader) {
        const std::string_view outer = std::exchange(section_, section);
        auto result = reader(*this);
        section_ = outer;
        return result;
    }

    [[nodiscard]] values::Reference reference(Family accepted) const { return {container_, accepted}; }

    /// For messages: the property of that name, or else the whole object.
    [[nodiscard]] Field source(std::string_view name = {}) const { return object_.find(name).value_or(object_); }
    /// Refuses values that do not go together.
    void check(bool holds, std::string_view name, std::string_view cause) const;
    /// Refuses an object that has more than one of these properties.
    void at_most_one_of(std::initializer_list<std::string_view> names) const;
    /// Declares what one run of the recipe will allocate, so that an oversized scene is refused before any is built.
    void will_cost(const Cost& cost) { cost_.add(cost); }

private:
    enum class Mode : uint8_t { list_names, describe, read };

    Properties(Mode mode, const Field& object, Container* container)
        : mode_(mode), object_(object), container_(container) {}
    Declaration* declare(std::string_view name, std::string_view help, const Json& fallback = {}, bool needed = false);

    Mode mode_;
    Field object_;
    Container* container_;
    std::string_view section_;
    std::vector<std::string_view> names_;
    std::vector<Declaration> declarations_;
    Cost cost_;
};

namespace values {

Syntax record_syntax(std::string_view label, std::vector<Declaration> members);

/// An object with properties of its own. It holds no references.
template <class T>
struct Record {
    Record(std::string_view name, T (*members)(Properties&)) : label(name), reader(members) {}

    [[nodiscard]] T read(const Field& field) const {
        T result{};
        Properties::read(field, nullptr, [&](Properties& in) { result = reader(in); });
        return result;
    }
    [[nodiscard]] Syntax syntax() const { return record_syntax(label, Properties::describe(reader)); }

    std::string_view label;
    T (*reader)(Properties&);
};

} // namespace values
} // namespace frameproof
