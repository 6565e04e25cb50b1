#include "renderer/load/container/wiring/container.h"

#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/load/container/wiring/properties.h"

#include <algorithm>

namespace frameproof {
namespace {

Component read_component(Properties& in, const ComponentType& type) {
    using namespace values;
    Component component = in.shared("Component", [](Properties& common) {
        static constexpr std::string_view scopes[] = {"singleton", "prototype"};
        Component header;
        common.required("type", Text{}, "One of the types on this page");
        header.id = common.optional("id", Text{}, "Names an inline component, for references and --set").value_or("");
        header.prototype = common.get("scope", Choice<bool>{scopes}, "singleton",
                                      "References share a singleton; each gets its own copy of a prototype");
        return header;
    });
    if (type.family == Family::object)
        component.enabled = in.shared("Object", [](Properties& common) {
            return common.get("enabled", Flag{}, true, "False leaves it out of the scene, with all that it holds");
        });
    component.type = &type;
    component.source = in.source();
    component.recipe = type.builder(in);
    return component;
}

std::string with_article(const std::string& noun) {
    return (noun.starts_with('o') ? "an " : "a ") + noun;
}

} // namespace

std::vector<Declaration> describe_type(const ComponentType& type) {
    return Properties::describe([&](Properties& in) { read_component(in, type); });
}

/// A depth-first walk that lists each component after those that it refers to.
class Container::Sorter {
public:
    explicit Sorter(const Container& container) : container_(container), depths_(container.components_.size(), 0) {}

    /// Returns the length of the longest chain of references that starts at `id`.
    int visit(Id<Component> id, const Field& source) {
        if (depths_[id.index] == in_progress) source.fail("these references form a cycle: " + cycle_from(id));
        if (std::ssize(trail_) + std::max(1, depths_[id.index]) > limits::nesting)
            source.fail(format_text("references nest more than {} deep", limits::nesting));
        if (depths_[id.index] > 0) return depths_[id.index];

        depths_[id.index] = in_progress;
        trail_.push_back(id);
        int deepest = 0;
        for (const Ref reference : container_.components_[id].references) {
            const Link& link = container_.links_[reference];
            deepest = std::max(deepest, visit(link.target, link.source));
        }
        trail_.pop_back();
        order.push_back(id);
        return depths_[id.index] = deepest + 1;
    }

    std::vector<Id<Component>> order;

private:
    static constexpr int in_progress = -1;

    [[nodiscard]] std::string cycle_from(Id<Component> id) const {
        std::vector<std::string> names;
        for (auto step = std::ranges::find(trail_, id); step != trail_.end(); ++step) {
            const Component& component = container_.components_[*step];
            names.push_back(component.id.empty() ? format_text("({})", component.type->name) : component.id);
        }
        return join(names, " -> ") + " -> " + names.front();
    }

    const Container& container_;
    std::vector<int> depths_; // 0 until visited
    std::vector<Id<Component>> trail_;
};

Id<Component> Container::define(const Field& definition, std::optional<std::string_view> id) {
    const std::string& type_name = definition.at("type").text();
    const ComponentType* type = blame(definition.at("type"), [&] { return &type_named(types_, type_name); });
    const Id<Component> index = components_.add({.type = type, .source = definition});
    if (id) register_id(definition, std::string(*id), index);
    if (const auto own = definition.find("id")) {
        if (id) own->fail(format_text("this component already has the id '{}'", *id));
        register_id(*own, own->text(), index);
    }

    const Id<Component> outer = std::exchange(reading_, index);
    Component component;
    const Cost cost =
        Properties::read(definition, this, [&](Properties& in) { component = read_component(in, *type); });
    reading_ = outer;

    if (id) component.id = *id;
    component.cost = cost;
    component.cost.components += 1;
    component.references = std::move(components_[index].references);
    components_[index] = std::move(component);
    return index;
}

void Container::register_id(const Field& source, const std::string& id, Id<Component> component) {
    if (id.empty() || id.find_first_of(".=") != std::string::npos)
        source.fail(format_text("'{}' cannot be an id; --set needs one that is not empty and has no '.' or '='", id));
    const bool bindable = !includes(Family::object | Family::material, components_[component].type->family);
    if (bindable && is_reserved_id(id))
        source.fail(format_text("the id '{}' is kept for one of the frame's own textures", id));
    const auto [entry, added] = ids_.emplace(id, component);
    if (!added)
        source.fail(format_text("the id '{}' is already used at {}", id, components_[entry->second].source.where()));
}

std::vector<Ref> Container::refer_to_storage() {
    std::vector<Ref> references;
    for (const Component& component : components_)
        if (!component.id.empty() && !component.prototype &&
            includes(Family::target | Family::buffer, component.type->family))
            references.push_back(links_.add({component.source, component.type->family, components_.id_of(component)}));
    return references;
}

Ref Container::refer(const Field& reference, Family accepted) {
    if (!reference.is<std::string>() && !reference.is<Json::Object>())
        reference.fail(
            format_text("expected the id or the definition of {}", with_article(join(family_names(accepted), " or "))));
    const Id<Component> inline_target = reference.is<Json::Object>() ? define(reference) : Id<Component>{};
    const Ref link = links_.add({reference, accepted, inline_target});
    if (reading_) components_[reading_].references.push_back(link);
    return link;
}

void Container::resolve(Link& link) const {
    if (!link.target) {
        const std::string& id = link.source.text();
        const auto found = ids_.find(id);
        if (found == ids_.end() && id == "scene_hdr" && includes(link.accepted, Family::texture) &&
            includes(link.accepted, Family::buffer))
            return;
        if (found == ids_.end()) {
            std::vector<std::string_view> candidates;
            for (const auto& [name, component] : ids_)
                if (includes(link.accepted, components_[component].type->family)) candidates.push_back(name);
            link.source.fail(format_text("no component has the id '{}'{}", id, suggest(id, candidates)));
        }
        link.target = found->second;
    }
    const ComponentType& type = *components_[link.target].type;
    if (!includes(link.accepted, type.family))
        link.source.fail(format_text("expected {}, found {} ({})",
                                     with_article(join(family_names(link.accepted), " or ")),
                                     with_article(family_names(type.family).front()), type.name));
}

std::vector<Id<Component>> Container::referrers_first() const {
    Sorter sorter(*this);
    for (const Component& component : components_) sorter.visit(components_.id_of(component), component.source);
    return {sorter.order.rbegin(), sorter.order.rend()};
}

Cost Container::wire(std::span<const Ref> roots, const Document& main) {
    std::vector<bool> referred(components_.size());
    for (Link& link : links_) {
        resolve(link);
        if (link.target) referred[link.target.index] = true;
    }
    for (Component& component : components_)
        std::erase_if(component.references, [&](Ref reference) { return !target(reference); });

    std::vector<double> requests(components_.size());
    for (const Ref root : roots) ++requests[target(root).index];
    Cost total;
    const Component* forgotten = nullptr;
    for (const Id<Component> id : referrers_first()) {
        const Component& component = components_[id];
        if (!component.enabled) continue;
        if (!referred[id.index] && component.type->family == Family::object && &component.source.document() == &main)
            forgotten = &component;
        const double builds = component.prototype ? requests[id.index] : std::min(requests[id.index], 1.0);
        for (const Ref reference : component.references) requests[target(reference).index] += builds;
        total.add(component.cost, builds);
        total.check(component.source);
    }
    if (forgotten && !roots.empty())
        tolerate(forgotten->source.where(), "this object is not in the scene; list it, or set 'enabled' to false",
                 "leaves it out");
    return total;
}

} // namespace frameproof
