#include "renderer/load/models/assimp/collada_text.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/xml.h"

#include <algorithm>
#include <map>
#include <set>

namespace frameproof::assimp {
namespace {

/// Every element of that name, at any depth below `root`.
void for_each_below(const XmlElement& root, std::string_view name, const auto& visit) {
    for (const XmlElement& child : root.children) {
        if (child.name == name) visit(child);
        for_each_below(child, name, visit);
    }
}

std::string_view value_of(const XmlElement& element, std::string_view attribute) {
    const XmlAttribute* found = element.find(attribute);
    return found ? std::string_view(found->value) : "";
}

const XmlElement* child_of(const XmlElement& element, std::string_view name) {
    const auto found = std::ranges::find(element.children, name, &XmlElement::name);
    return found == element.children.end() ? nullptr : &*found;
}

class ColladaText {
public:
    ColladaText(std::string_view text, const std::string& name, const ModelOptions& options)
        : name_(name), options_(options), root_(parse_xml(text, name, limits::node_depth)) {}

    std::string prepare() {
        if (root_.name != "COLLADA") refuse(root_, format_text("expected <COLLADA>, found <{}>", root_.name));
        index(root_);
        for_each_below(root_, "visual_scene", [&](const XmlElement& scene) { measure(scene, 0); });
        for_each_below(root_, "ph", [&](const XmlElement& polygon) { fill_holes(polygon); });
        for_each_below(root_, "skin", [&](const XmlElement& skin) { state_bind_shape(skin); });
        for_each_below(root_, "sampler", [&](const XmlElement& sampler) { report_curves(sampler); });
        for (const char* instance : {"instance_geometry", "instance_controller"})
            for_each_below(root_, instance, [&](const XmlElement& element) { note_bindings(element); });
        for_each_below(root_, "effect", [&](const XmlElement& effect) { restate_effect(effect); });
        for_each_below(root_, "instance_effect", [&](const XmlElement& element) { report_overrides(element); });

        std::string edited = "<?xml version='1.0' encoding='utf-8'?>";
        const char* next = root_.source.data();
        for (const auto& [start, edit] : edits_) {
            if (start < next) continue;
            edited.append(next, start).append(edit.text);
            next = start + edit.length;
        }
        return edited.append(next, root_.source.data() + root_.source.size());
    }

private:
    struct Edit {
        size_t length;
        std::string text;
    };

    struct Tree {
        uint64_t nodes = 0; // 0 while it is being measured
        size_t height = 0;
    };

    [[noreturn]] void refuse(const XmlElement& element, std::string_view cause) const {
        fail_at(name_, element.place, cause);
    }

    void replace(const XmlElement& element, std::string text) {
        edits_[element.source.data()] = {element.source.size(), std::move(text)};
    }

    /// Assimp allocates what a count asks for, before it reads.
    void index(const XmlElement& element) {
        if (const auto count = parse_number(value_of(element, "count"));
            count && (*count < 0 || *count > static_cast<double>(root_.source.size())))
            refuse(element, format_text("count=\"{}\" is more than the file can hold", value_of(element, "count")));
        if (const XmlAttribute* id = element.find("id")) by_id_[{element.name, id->value}] = &element;
        if (element.name == "node" || element.name == "visual_scene")
            for (const char* key : {"id", "name"})
                if (const XmlAttribute* found = element.find(key)) nodes_.emplace(found->value, &element);
        for (const XmlElement& child : element.children) index(child);
    }

    /// The element of that kind which an attribute names as "#ID", or null.
    [[nodiscard]] const XmlElement* target_of(const XmlElement& element, std::string_view attribute,
                                              std::string_view kind) const {
        const std::string_view url = value_of(element, attribute);
        const auto found = by_id_.find({kind, url.substr(url.starts_with('#') ? 1 : 0)});
        return found == by_id_.end() ? nullptr : found->second;
    }

    /// Assimp copies a node for each instance of it, and takes a name where it finds no id.
    [[nodiscard]] const XmlElement* instanced_by(const XmlElement& instance) const {
        if (const XmlElement* node = target_of(instance, "url", "node")) return node;
        const std::string_view url = value_of(instance, "url");
        const auto found = nodes_.find(url.substr(url.starts_with('#') ? 1 : 0));
        return found == nodes_.end() ? nullptr : found->second;
    }

    Tree measure(const XmlElement& node, size_t depth) {
        const auto [entry, is_new] = trees_.try_emplace(&node);
        if (!is_new && entry->second.nodes == 0)
            refuse(node, format_text("the node '{}' holds itself", value_of(node, "id")));
        if (depth + entry->second.height > limits::node_depth)
            refuse(node, format_text("nodes nest more than {} deep", limits::node_depth));
        if (!is_new) return entry->second;
        Tree tree{1};
        for (const XmlElement& child : node.children) {
            const XmlElement* below = child.name == "node"            ? &child
                                      : child.name == "instance_node" ? instanced_by(child)
                                                                      : nullptr;
            if (below) {
                const Tree branch = measure(*below, depth + 1);
                tree = {tree.nodes + branch.nodes, std::max(tree.height, branch.height + 1)};
            } else if (child.name.starts_with("instance_")) {
                ++tree.nodes;
            }
        }
        if (tree.nodes > limits::collada_nodes)
            refuse(node,
                   format_text("with each instance counted, this passes the limit of {} nodes", limits::collada_nodes));
        return entry->second = tree;
    }

    void fill_holes(const XmlElement& polygon) {
        if (child_of(polygon, "h"))
            options_.tolerate(where_in(name_, polygon.place),
                              "polygons with holes must be triangulated when they are exported", "fills the holes");
        const XmlElement* outline = child_of(polygon, "p");
        replace(polygon, std::string(outline ? outline->source : ""));
    }

    /// It is optional, but Assimp takes a missing one for zeros.
    void state_bind_shape(const XmlElement& skin) {
        if (!skin.children.empty() && !child_of(skin, "bind_shape_matrix"))
            edits_[skin.children.front().source.data()] = {
                0, "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>"};
    }

    void report_curves(const XmlElement& sampler) {
        for (const XmlElement& input : sampler.children) {
            const XmlElement* source =
                value_of(input, "semantic") == "INTERPOLATION" ? target_of(input, "source", "source") : nullptr;
            if (!source || !checked_.insert(source).second) continue;
            for (const char* curve : {"STEP", "BEZIER", "HERMITE", "BSPLINE", "CARDINAL"})
                if (source->source.find(curve) != std::string_view::npos)
                    warn(DiagnosticKind::fallback, name_, format_text("playing {} keys as LINEAR", curve));
        }
    }

    /// The numbers of a mesh's sets of texture coordinates.
    const std::set<double>& uv_sets_of(const XmlElement& instance) {
        const XmlElement* geometry = target_of(instance, "url", "geometry");
        const XmlElement* controller = target_of(instance, "url", "controller");
        for (int step = 0; step < 2 && controller && !geometry; ++step) { // a skin may be of a morph
            const XmlElement* kind = child_of(*controller, child_of(*controller, "skin") ? "skin" : "morph");
            geometry = kind ? target_of(*kind, "source", "geometry") : nullptr;
            controller = kind ? target_of(*kind, "source", "controller") : nullptr;
        }
        const auto [entry, is_new] = uv_sets_.try_emplace(geometry);
        std::set<double>& sets = entry->second;
        if (is_new && geometry)
            for_each_below(*geometry, "input", [&](const XmlElement& input) {
                if (value_of(input, "semantic") == "TEXCOORD")
                    sets.insert(parse_number(value_of(input, "set")).value_or(0));
            });
        return sets;
    }

    void note_bindings(const XmlElement& instance) {
        const std::set<double>& sets = uv_sets_of(instance);
        for_each_below(instance, "instance_material", [&](const XmlElement& bound) {
            const XmlElement* material = target_of(bound, "target", "material");
            const XmlElement* used = material ? child_of(*material, "instance_effect") : nullptr;
            const XmlElement* effect = used ? target_of(*used, "url", "effect") : nullptr;
            for_each_below(bound, "bind_vertex_input", [&](const XmlElement& binding) {
                const auto set = sets.find(parse_number(value_of(binding, "input_set")).value_or(0));
                bindings_.try_emplace({effect, value_of(binding, "semantic")},
                                      set == sets.end() ? 0 : std::distance(sets.begin(), set));
            });
        });
    }

    /// Assimp ignores a <param>, and takes any digit in the name of a set of coordinates for its number.
    void restate_effect(const XmlElement& effect) {
        const XmlElement* profile = child_of(effect, "profile_COMMON");
        if (!profile) return;
        for_each_below(*profile, "texture", [&](const XmlElement& texture) {
            const auto bound = bindings_.find({&effect, value_of(texture, "texcoord")});
            const XmlElement* extra = child_of(texture, "extra");
            replace(texture, format_text(R"(<texture texture="{}" texcoord="frameproof{}">{}</texture>)",
                                         escape_markup(value_of(texture, "texture")),
                                         bound == bindings_.end() ? 0 : bound->second, extra ? extra->source : ""));
        });

        std::map<std::string_view, const XmlElement*> declared;
        for (const XmlElement* scope : {&effect, profile, child_of(*profile, "technique")})
            for (size_t at = 0; scope && at < scope->children.size(); ++at)
                if (const XmlElement& child = scope->children[at]; child.name == "newparam")
                    declared[value_of(child, "sid")] = &child;
        for_each_below(*profile, "param", [&](const XmlElement& parameter) {
            if (!parameter.find("ref")) return;
            const std::string_view name = value_of(parameter, "ref");
            const auto found = declared.find(name);
            const std::string stated = found == declared.end() ? "" : stated_value(*found->second);
            if (stated.empty())
                options_.tolerate(where_in(name_, parameter.place),
                                  format_text("the parameter '{}' is no colour or number of this effect", name),
                                  "leaves it out");
            replace(parameter, stated);
            parameters_[{&effect, name}] = stated;
        });
    }

    /// A <newparam> or <setparam> as a <color> or a <float>; empty if it is neither.
    static std::string stated_value(const XmlElement& parameter) {
        constexpr size_t longest = 256;
        for (const XmlElement& value : parameter.children) {
            const std::string numbers = escape_markup(trim(value.text).substr(0, longest));
            if (value.name == "float") return format_text("<float>{}</float>", numbers);
            if (value.name == "float3") return format_text("<color>{} 1</color>", numbers);
            if (value.name == "float4") return format_text("<color>{}</color>", numbers);
        }
        return "";
    }

    void report_overrides(const XmlElement& instance) {
        const XmlElement* effect = target_of(instance, "url", "effect");
        for_each_below(instance, "setparam", [&](const XmlElement& setting) {
            const auto used = parameters_.find({effect, value_of(setting, "ref")});
            if (used != parameters_.end() && used->second != stated_value(setting))
                options_.tolerate(where_in(name_, setting.place), "a material's <setparam> is not supported",
                                  "uses the value that its effect has");
        });
    }

    using InEffect = std::pair<const XmlElement*, std::string_view>;

    const std::string& name_;
    const ModelOptions& options_;
    XmlElement root_;
    std::map<const char*, Edit> edits_;
    std::map<std::pair<std::string_view, std::string_view>, const XmlElement*> by_id_; // by kind and id
    std::map<std::string_view, const XmlElement*> nodes_;                              // by id and by name
    std::map<const XmlElement*, Tree> trees_;
    std::set<const XmlElement*> checked_;
    std::map<const XmlElement*, std::set<double>> uv_sets_;
    std::map<InEffect, ptrdiff_t> bindings_; // the place of a named set among its mesh's
    std::map<InEffect, std::string> parameters_;
};

} // namespace

std::string prepare_collada(std::string_view text, const std::string& name, const ModelOptions& options) {
    return ColladaText(text, name, options).prepare();
}

} // namespace frameproof::assimp
