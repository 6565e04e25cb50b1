#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/load/models/formats.h"
#include "renderer/load/models/three_mf/meshes.h"
#include "renderer/scene/scene.h"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace frameproof {
namespace three_mf {
namespace {

/// The name of the root part, which the package's relationships give.
std::string root_part_name(ZipArchive& archive, const PlainModel& model) {
    constexpr std::string_view relationships = "_rels/.rels";
    std::vector<std::string> targets;
    if (archive.has(relationships)) {
        const std::string text = read_xml(archive, relationships);
        XmlReader xml(text, archive.where(relationships));
        xml.for_each_child([&] {
            if (xml.attribute("Type").value_or("").ends_with("/3dmodel"))
                targets.emplace_back(xml.attribute("Target").value_or(""));
        });
    }
    if (targets.size() > 1)
        model.options.tolerate(archive.where(relationships), format_text("it names {} models", targets.size()),
                               "draws the first");
    if (!targets.empty()) return targets.front();
    constexpr std::string_view usual = "3D/3dmodel.model";
    if (!archive.has(usual)) throw InputError(to_utf8(model.path), "the archive holds no 3MF model");
    warn(DiagnosticKind::fallback, to_utf8(model.path),
         format_text("{} names no model; using {}", relationships, usual));
    return std::string(usual);
}

/// An object with its references resolved. They make a graph, whose tree can be vastly larger.
struct Assembly {
    const ModelPart* part = nullptr;
    Object* object = nullptr;
    std::vector<std::pair<Assembly*, glm::dmat4>> components;
    uint64_t tree_size = 0; // 0 while its components are being resolved
    int height = 0;
    std::optional<std::vector<Part>> parts;
};

class Package {
public:
    Package(std::string_view bytes, PlainModel& model) : model_(model), archive_(bytes, model.path) {}

    void build() {
        ModelPart& root = part_named(root_part_name(archive_, model_));
        remove_slicer_volumes(archive_, root, model_.options);
        Object items{.components = root.build};
        Assembly whole{&root, &items};
        resolve(whole, root, 0);
        model_.budget.nodes.spend(whole.tree_size, root.where + ": its components, with each copy counted");

        const glm::dmat4 axes = model_.options.up ? glm::dmat4(1) : z_up_to_y_up;
        place(whole, glm::scale(axes, glm::dvec3(root.millimetres)));
        model_.images.decode();
        if (is_painted_)
            warn(DiagnosticKind::fallback, to_utf8(model_.path), "drawing it without the colours painted in a slicer");
    }

private:
    ModelPart& part_named(std::string_view name) {
        const std::string key = ZipArchive::key_of(name);
        if (const auto found = parts_.find(key); found != parts_.end()) return found->second;
        ModelPart read = read_model_part(archive_, name, model_);
        return parts_[key] = std::move(read);
    }

    void resolve(Assembly& assembly, ModelPart& part, int depth) {
        uint64_t size = 1;
        for (const Reference& reference : assembly.object->components) {
            ModelPart* home = &part;
            const auto find_object = [&] {
                if (!reference.part.empty()) home = &part_named(reference.part);
                if (!home->objects.contains(reference.object))
                    fail_at(part.where, reference.place, format_text("there is no object {}", reference.object));
            };
            if (!model_.options.attempt("leaves the object out", find_object)) continue;
            const auto refuse = [&](std::string_view cause) {
                throw FinalInputError(where_in(part.where, reference.place), cause);
            };
            Object& object = home->objects.at(reference.object);
            const auto [entry, is_new] = assemblies_.try_emplace(&object, Assembly{home, &object});
            Assembly& component = entry->second;
            if (!is_new && component.tree_size == 0) refuse(format_text("object {} holds itself", reference.object));
            if (depth + component.height >= limits::nesting)
                refuse(format_text("components nest more than {} deep", limits::nesting));
            if (is_new) resolve(component, *home, depth + 1);
            assembly.components.emplace_back(
                &component, glm::scale(reference.transform, glm::dvec3(home->millimetres / part.millimetres)));
            assembly.height = std::max(assembly.height, component.height + 1);
            size = std::min(size + component.tree_size, limits::scene_nodes + 1);
        }
        assembly.tree_size = size;
    }

    std::vector<Part> add_meshes(const ModelPart& part, Object& object) {
        if (!object.unsupported.empty())
            model_.options.tolerate(where_in(part.where, object.place),
                                    format_text("the object has a <{}>, which is not supported", object.unsupported),
                                    "leaves that out");
        if (object.is_stand_in)
            model_.options.tolerate(where_in(part.where, object.place),
                                    "the mesh only stands in for slices or another shape, which are not supported",
                                    "draws it");
        is_painted_ = is_painted_ || object.is_painted;
        std::vector<Part> all;
        for (const std::vector<Part>& parts : model_.add_meshes(meshes_.convert(part, object)))
            all.insert(all.end(), parts.begin(), parts.end());
        return all;
    }

    void place(Assembly& assembly, const glm::dmat4& matrix) {
        if (assembly.object->is_modifier) return;
        if (!assembly.parts) assembly.parts = add_meshes(*assembly.part, *assembly.object);
        if (!assembly.parts->empty()) {
            if (!is_finite_vector(matrix * glm::dvec4(1)))
                fail_at(assembly.part->where, assembly.object->place, "the object's transforms overflow");
            model_.budget.instances.spend(assembly.parts->size(), assembly.part->where);
            model_.scene.nodes.add({.matrix = matrix, .parts = *assembly.parts});
        }
        for (const auto& [component, transform] : assembly.components) place(*component, matrix * transform);
    }

    PlainModel& model_;
    ZipArchive archive_;
    MeshConverter meshes_{archive_, model_};
    std::map<std::string, ModelPart> parts_;
    std::map<const Object*, Assembly> assemblies_;
    bool is_painted_ = false;
};

} // namespace
} // namespace three_mf

Scene parse_3mf(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options) {
    PlainModel model(path, files, options);
    three_mf::Package(bytes, model).build();
    return std::move(model.scene);
}

} // namespace frameproof
