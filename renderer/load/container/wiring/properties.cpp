#include "renderer/load/container/wiring/properties.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/load/container/wiring/container.h"

namespace frameproof {

std::vector<Declaration> Properties::describe(const Visitor& visitor) {
    Properties recorder(Mode::describe, nowhere(), nullptr);
    visitor(recorder);
    return std::move(recorder.declarations_);
}

Cost Properties::read(const Field& object, Container* container, const Visitor& visitor) {
    // Keys come first, so that a misspelt one is reported as such rather than as a missing one.
    Properties lister(Mode::list_names, nowhere(), nullptr);
    visitor(lister);
    object.allow_only(lister.names_);

    Properties reader(Mode::read, object, container);
    visitor(reader);
    return reader.cost_;
}

Declaration* Properties::declare(std::string_view name, std::string_view help, const Json& fallback, bool needed) {
    if (mode_ == Mode::list_names) names_.push_back(name);
    if (mode_ != Mode::describe) return nullptr;
    declarations_.push_back({name, help, section_, {}, fallback, needed});
    return &declarations_.back();
}

void Properties::check(bool holds, std::string_view name, std::string_view cause) const {
    if (mode_ == Mode::read && !holds) source(name).fail(cause);
}

void Properties::at_most_one_of(std::initializer_list<std::string_view> names) const {
    std::string_view first;
    for (const std::string_view name : names) {
        if (!object_.find(name)) continue;
        if (!first.empty()) source(name).fail(format_text("cannot be used with '{}'", first));
        first = name;
    }
}

namespace values {

Ref Reference::read(const Field& field) const {
    return container->refer(field, accepted);
}

Syntax Reference::syntax() const {
    const std::vector<std::string> names = family_names(accepted);
    Json::Array schemas{Json::Object{{"type", "string"}}};
    for (const std::string& name : names) schemas.push_back(schema_definition(name + "s"));
    return {join(names, " or "), schema_any_of(std::move(schemas)), Syntax::Form::reference};
}

Syntax record_syntax(std::string_view label, std::vector<Declaration> members) {
    Json schema = schema_of_members(members);
    schema.set("additionalProperties", false);
    return {std::string(label), std::move(schema), Syntax::Form::record, {}, std::move(members), std::string(label)};
}

} // namespace values
} // namespace frameproof
