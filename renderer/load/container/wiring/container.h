#pragma once

#include "renderer/load/container/wiring/values.h"

#include <map>

namespace frameproof {

/// A definition whose properties have been read and checked, but which has not been built.
struct Component {
    std::string id; // may be empty when it is inline
    const ComponentType* type = nullptr;
    Field source = nowhere();
    bool prototype = false;
    bool enabled = true;
    Recipe recipe;
    Cost cost;
    std::vector<Ref> references;
};

struct Link {
    Field source;
    Family accepted;
    Id<Component> target;
};

/// Every property of a type, including those that the container itself reads.
std::vector<Declaration> describe_type(const ComponentType& type);

/// The components of a scene, and the references between them. The documents must outlive it.
class Container {
public:
    explicit Container(std::span<const ComponentType> types) : types_(types) {}

    /// Reads a definition and those inline within it. Without an `id`, it may name itself.
    Id<Component> define(const Field& definition, std::optional<std::string_view> id = {});
    /// Reads an id or an inline definition.
    Ref refer(const Field& reference, Family accepted);
    /// References to the targets and buffers that have an id, which a shader may use by that name alone.
    std::vector<Ref> refer_to_storage();

    /// Resolves ids once all are defined, and refuses dangling references, wrong families, cycles, and a scene whose
    /// `roots` would expand past a limit. Returns the declared cost of building them.
    /// Only an imported file, and not the `main` one, may have objects to spare.
    Cost wire(std::span<const Ref> roots, const Document& main);

    [[nodiscard]] const Table<Component>& components() const { return components_; }
    /// None for a shader's resource `scene_hdr`, unless a component has that id.
    [[nodiscard]] Id<Component> target(Ref reference) const { return links_[reference].target; }

private:
    class Sorter;

    void register_id(const Field& source, const std::string& id, Id<Component> component);
    void resolve(Link& link) const;
    [[nodiscard]] std::vector<Id<Component>> referrers_first() const;

    std::span<const ComponentType> types_;
    Table<Component> components_;
    Table<Link> links_;
    std::map<std::string, Id<Component>, std::less<>> ids_;
    Id<Component> reading_; // the owner of the references that are read
};

} // namespace frameproof
