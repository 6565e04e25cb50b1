#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/utf8.h"
#include "renderer/load/models/fbx/conversion.h"
#include "renderer/load/models/formats.h"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace frameproof {
namespace fbx {
namespace {

/// Lets ufbx expand and parse its arrays on all cores.
struct ArrayTasks {
    ufbx_thread_pool pool() {
        const auto run = [](void* self, ufbx_thread_pool_context context, uint32_t group, uint32_t first,
                            uint32_t count) {
            static_cast<ArrayTasks*>(self)->groups[group].emplace([=] {
                parallel_for(count,
                             [&](size_t at) { ufbx_thread_pool_run_task(context, first + static_cast<uint32_t>(at)); });
            });
        };
        const auto wait = [](void* self, ufbx_thread_pool_context /*context*/, uint32_t group, uint32_t /*end*/) {
            if (std::optional<Task>& task = static_cast<ArrayTasks*>(self)->groups[group]) task->wait();
        };
        return {.run_fn = run, .wait_fn = wait, .user = this};
    }

    std::array<std::optional<Task>, UFBX_THREAD_GROUP_COUNT> groups;
};

ufbx_unique_ptr<ufbx_scene> parse(std::string_view bytes, const Conversion& conversion) {
    const TimedPhase phase("ufbx");
    if (constexpr size_t header = 4096; bytes.substr(0, header).find("FBX") == std::string_view::npos)
        throw InputError(conversion.file, "this is not an FBX file");
    ArrayTasks tasks;
    ufbx_load_opts options{};
    options.thread_opts.pool = tasks.pool();
    options.temp_allocator = options.result_allocator = conversion.allocator;
    options.file_format = UFBX_FILE_FORMAT_FBX;
    options.skip_mesh_parts = true;
    options.use_blender_pbr_material = true;
    options.allow_missing_vertex_position = true;
    options.index_error_handling = UFBX_INDEX_ERROR_HANDLING_NO_INDEX;
    options.inherit_mode_handling = UFBX_INHERIT_MODE_HANDLING_HELPER_NODES;
    options.node_depth_limit = limits::node_depth;
    ufbx_error error{};
    ufbx_unique_ptr<ufbx_scene> scene(ufbx_load_memory(bytes.data(), bytes.size(), &options, &error));
    if (!scene) conversion.fail(error);

    for (const ufbx_warning& warning : scene->metadata.warnings) {
        const std::string where = warning.element_id < scene->elements.count
                                      ? conversion.where(*scene->elements[warning.element_id])
                                      : conversion.file;
        switch (warning.type) {
        case UFBX_WARNING_TRUNCATED_ARRAY:
        case UFBX_WARNING_MISSING_POLYGON_MAPPING:
        case UFBX_WARNING_UNSUPPORTED_VERSION:
        case UFBX_WARNING_BAD_BASE64_CONTENT:
        case UFBX_WARNING_DUPLICATE_OBJECT_ID:
            conversion.model.options.tolerate(where, text_of(warning.description), "draws what can be read");
            break;
        default: break; // nothing that is drawn is in doubt
        }
    }
    return scene;
}

/// To +Y up and to metres.
glm::dmat4 root_matrix(const Conversion& conversion, const ufbx_scene_settings& settings) {
    glm::dmat3 axes(1);
    if (!conversion.model.options.up) {
        axes = glm::dmat3(0);
        int row = 0;
        for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
            if (const int64_t axis = ufbx_find_int(&settings.props, name.c_str(), row); axis >= 0 && axis < 3)
                axes[static_cast<int>(axis)][row] =
                    ufbx_find_int(&settings.props, (name + "Sign").c_str(), 1) < 0 ? -1 : 1;
            ++row;
        }
        if (glm::determinant(axes) == 0)
            throw InputError(conversion.file, "its up, front and right axes are not three; --up replaces them");
    }
    return {axes * settings.unit_meters};
}

/// Without RotationActive, a node's pre- and post-rotation and order of axes do not count. ufbx knows that only from
/// version 0.23 on, so they are cleared here, for animations too.
ufbx_transform rest_transform(const ufbx_node& node) {
    if (ufbx_find_bool(&node.props, "RotationActive", true) &&
        !ufbx_find_bool(&node.props, "RotationSpaceForLimitOnly", false))
        return node.local_transform;
    bool has_changed = false;
    for (ufbx_prop& property : node.props.props) {
        const std::string_view name = text_of(property.name);
        if (name != "PreRotation" && name != "PostRotation" && name != "RotationOrder") continue;
        has_changed = has_changed || vector_of(property.value_vec3) != glm::dvec3(0);
        property.value_vec4 = {};
        property.value_int = 0;
    }
    const ufbx_anim still{};
    return has_changed ? ufbx_evaluate_transform(&still, &node, 0) : node.local_transform;
}

/// ufbx may put a helper between a node and what it holds.
const ufbx_node* owner_of(const ufbx_node* node) {
    return node && node->is_scale_helper ? node->parent : node;
}

/// ufbx's own flag is false in files of version 5.
bool is_visible(const ufbx_node& node) {
    return ufbx_find_real(&node.props, "Visibility", 1) != 0;
}

/// FBX places a skinned mesh by its bones alone, but Maya shows it moved by its node as well.
bool maya_shows_it_elsewhere(const ufbx_node& node, const ufbx_skin_deformer& skin) {
    if (text_of(node.element.scene->metadata.original_application.name) != "Maya" || skin.clusters.count == 0)
        return false;
    const glm::dmat4 bound =
        matrix_of(skin.clusters[0]->bind_to_world) * matrix_of(skin.clusters[0]->mesh_node_to_bone);
    const glm::dvec4 probe{1, 2, 3, 1};
    return glm::distance(bound * probe, matrix_of(node.node_to_world) * probe) > 0.01 * glm::length(bound * probe);
}

/// Whether it is a level of detail other than the finest.
bool is_coarse_level(const ufbx_node& node) {
    const ufbx_node* group = owner_of(node.parent);
    if (!group || node.is_scale_helper) return false;
    const ufbx_node* holder = group->scale_helper ? group->scale_helper : group;
    if (group->attrib_type != UFBX_ELEMENT_LOD_GROUP && holder->attrib_type != UFBX_ELEMENT_LOD_GROUP) return false;
    return *std::ranges::find(node.parent->children, false, &ufbx_node::is_scale_helper) != &node;
}

double largest_radius(const ufbx_mesh_list& meshes) {
    double largest = 0;
    for (const ufbx_mesh* mesh : meshes) {
        Bounds bounds;
        for (const ufbx_vec3& position : mesh->vertices) bounds.add(vector_of(position));
        for (const ufbx_node* node : mesh->instances)
            if (!bounds.empty()) largest = std::max(largest, bounds.radius() * scale_of(node->geometry_to_world));
    }
    return largest;
}

class SceneConverter {
public:
    SceneConverter(Conversion& conversion, const ufbx_scene& source)
        : conversion_(conversion), model_(conversion.model), scene_(model_.scene), source_(source) {}

    void convert() {
        add_nodes();
        MaterialConverter materials(conversion_);
        std::vector<Drawn> all;
        for (const ufbx_node* node : source_.nodes)
            for (const ufbx_element* shape : node->all_attribs) collect(*node, *shape, materials, all);
        materials.finish();
        for (const Drawn& drawn : all) model_.options.attempt("leaves the mesh out", [&] { add_holder(drawn); });

        if (source_.anim_curves.count > 0) conversion_.mesh_radius = largest_radius(source_.meshes);
        for (const ufbx_anim_stack* take : source_.anim_stacks)
            model_.options.attempt("leaves the animation out", [&] {
                Animation animation = convert_animation(conversion_, *take);
                if (!animation.channels.empty()) scene_.animations.add(std::move(animation));
            });
        if (!scene_.animations.empty() && source_.constraints.count > 0)
            warn(DiagnosticKind::fallback, conversion_.file, "constraints are not evaluated: only baked keys play");
    }

private:
    /// What decides whether a node shows.
    struct Visibility {
        bool is_excluded = false;            // with all below it
        bool is_hidden = false;              // at all times
        std::vector<const ufbx_node*> keyed; // the nodes whose animation may hide it
    };

    struct Shape {
        const ufbx_mesh* mesh = nullptr;
        const ufbx_line_curve* lines = nullptr;
        std::vector<Id<Material>> materials;
        size_t second_uv_set = 1;

        auto operator<=>(const Shape&) const = default;
    };

    struct Drawn {
        const ufbx_node* node;
        Shape shape;
    };

    [[nodiscard]] glm::dmat4 finite(const glm::dmat4& matrix, const ufbx_element& element) const {
        if (!is_finite_vector(matrix * glm::dvec4(1)))
            throw InputError(conversion_.where(element), "its transform is not finite");
        return matrix;
    }

    /// ufbx lists parents first.
    void add_nodes() {
        model_.budget.nodes.spend(source_.nodes.count + 1, conversion_.file);
        const Id<Node> root = scene_.nodes.add(
            {.matrix = finite(root_matrix(conversion_, source_.settings), source_.root_node->element)});
        for (const ufbx_node* node : source_.nodes) {
            const auto& [translation, rotation, scale] = rest_transform(*node);
            Node added{node->parent ? conversion_.nodes.at(node->parent->typed_id) : root};
            added.name = text_of(node->name);
            added.transform.translation = vector_of(translation);
            added.transform.rotation = {rotation.w, rotation.x, rotation.y, rotation.z};
            added.transform.scale = vector_of(scale);
            std::ignore = finite(added.transform.matrix(), node->element);
            conversion_.nodes.push_back(scene_.nodes.add(std::move(added)));
            visibilities_.push_back(visibility_of(*node));
        }
        for (const ufbx_display_layer* layer : source_.display_layers)
            if (!layer->visible) hidden_layers_.insert(layer->nodes.begin(), layer->nodes.end());
    }

    Visibility visibility_of(const ufbx_node& node) {
        Visibility made = node.parent ? visibilities_.at(node.parent->typed_id) : Visibility();
        if (node.is_scale_helper) return made;
        if (!ufbx_find_bool(&node.props, "Visibility Inheritance", true)) made = {made.is_excluded};
        if (is_coarse_level(node)) made.is_excluded = true;
        const ufbx_prop* property = ufbx_find_prop(&node.props, "Visibility");
        if (property && (property->flags & UFBX_PROP_FLAG_ANIMATED) != 0)
            made.keyed.push_back(&node);
        else if (!is_visible(node))
            made.is_hidden = true;
        model_.budget.key_numbers.spend(made.keyed.size(), conversion_.file);
        return made;
    }

    void collect(const ufbx_node& node, const ufbx_element& element, MaterialConverter& materials,
                 std::vector<Drawn>& all) {
        const Visibility& visibility = visibilities_[node.typed_id];
        const ufbx_node* owner = owner_of(&node);
        if (visibility.is_excluded || visibility.is_hidden || hidden_layers_.contains(owner) ||
            !ufbx_find_bool(&owner->props, "Show", true))
            return;
        if (element.type == UFBX_ELEMENT_NURBS_TRIM_SURFACE || element.type == UFBX_ELEMENT_PROCEDURAL_GEOMETRY)
            model_.options.tolerate(conversion_.where(owner->element),
                                    "trimmed NURBS and procedural geometry are not supported", "leaves it out");
        Shape shape{ufbx_as_mesh(&element), ufbx_as_line_curve(&element)};
        if (const ufbx_nurbs_surface* surface = ufbx_as_nurbs_surface(&element))
            model_.options.attempt("leaves the surface out", [&] { shape.mesh = tessellated(*surface); });
        if (shape.mesh) {
            const ufbx_material_list& stated = node.materials.count > 0 ? node.materials : owner->materials;
            const UvSets sets(*shape.mesh, stated);
            shape.second_uv_set = sets.second;
            for (const ufbx_material* material : stated) shape.materials.push_back(materials.add(*material, sets));
        }
        if (shape.mesh || shape.lines) all.push_back({&node, std::move(shape)});
    }

    const ufbx_mesh* tessellated(const ufbx_nurbs_surface& surface) {
        ufbx_unique_ptr<ufbx_mesh>& mesh = surfaces_[&surface];
        if (mesh) return mesh.get();
        ufbx_tessellate_surface_opts options{};
        options.temp_allocator = options.result_allocator = conversion_.allocator;
        options.span_subdivision_u = std::clamp<size_t>(surface.span_subdivision_u, 1, 16);
        options.span_subdivision_v = std::clamp<size_t>(surface.span_subdivision_v, 1, 16);
        ufbx_error error{};
        mesh = ufbx_unique_ptr<ufbx_mesh>(ufbx_tessellate_nurbs_surface(&surface, &options, &error));
        if (!mesh) conversion_.fail(error);
        model_.budget.vertices.spend(mesh->num_indices, conversion_.file);
        return mesh.get();
    }

    void report_losses(const ufbx_mesh& mesh, const std::string& where) const {
        if (mesh.cache_deformers.count > 0)
            model_.options.tolerate(where, "a geometry cache moves the mesh, and caches are not supported",
                                    "draws it still");
        if (mesh.skin_deformers.count > 1)
            model_.options.tolerate(where, format_text("the mesh has {} skins", mesh.skin_deformers.count),
                                    "uses the first");
        if (mesh.skin_deformers.count > 0 &&
            mesh.skin_deformers[0]->skinning_method >= UFBX_SKINNING_METHOD_DUAL_QUATERNION)
            warn(DiagnosticKind::fallback, where, "blending the skin linearly, in place of dual quaternions");
        if (mesh.subdivision_display_mode >= UFBX_SUBDIVISION_DISPLAY_HULL_AND_SMOOTH &&
            mesh.subdivision_preview_levels > 0)
            warn(DiagnosticKind::fallback, where, "drawing the control mesh of a subdivision surface");
    }

    const std::vector<Part>& parts_of(const Drawn& drawn, const glm::dvec3& origin) {
        const Shape& shape = drawn.shape;
        const auto [entry, is_new] = parts_.try_emplace(shape);
        if (!is_new) return entry->second;
        if (shape.mesh) report_losses(*shape.mesh, conversion_.where(owner_of(drawn.node)->element));
        for (const std::vector<Part>& parts : model_.add_meshes(
                 shape.mesh ? convert_mesh(conversion_, *shape.mesh, shape.materials, shape.second_uv_set, origin)
                            : std::vector{convert_lines(conversion_, *shape.lines)}))
            entry->second.insert(entry->second.end(), parts.begin(), parts.end());
        return entry->second;
    }

    /// A geometric transform and a visibility do not pass to a node's children as ours do, so each shape has a node
    /// of its own, below one for each animated visibility.
    void add_holder(const Drawn& drawn) {
        const ufbx_mesh* mesh = drawn.shape.mesh;
        // Floats would lose the detail of a building in a survey's coordinates.
        constexpr double distant = 8192;
        const glm::dvec3 first = mesh && mesh->num_vertices > 0 ? vector_of(mesh->vertices[0]) : glm::dvec3(0);
        const glm::dvec3 origin =
            is_finite_vector(first) && glm::length(first) > distant ? glm::round(first) : glm::dvec3(0);
        Node holder{.parent = conversion_.nodes[drawn.node->typed_id],
                    .matrix =
                        finite(glm::translate(matrix_of(drawn.node->geometry_to_node), origin), drawn.node->element),
                    .parts = parts_of(drawn, origin)};
        const std::vector<const ufbx_node*>& keyed = visibilities_[drawn.node->typed_id].keyed;
        model_.budget.nodes.spend(1 + keyed.size(), conversion_.file);
        model_.budget.instances.spend(holder.parts.size(), conversion_.file);
        for (const ufbx_node* node : keyed) {
            holder.parent = scene_.nodes.add({.parent = holder.parent, .visible = is_visible(*node)});
            conversion_.hidden_with.emplace(node->element_id, holder.parent);
        }
        const Id<Node> id = scene_.nodes.add(std::move(holder));
        if (!mesh) return;
        std::vector<float>& weights = scene_.nodes[id].weights;
        for (const ufbx_blend_channel* channel : blend_channels(*mesh)) {
            model_.budget.key_numbers.spend(channel->keyframes.count, conversion_.file);
            conversion_.morphed_by.emplace(channel->element_id, Conversion::MorphedNode{id, weights.size()});
            for (const double weight : shape_weights(*channel, channel->weight))
                weights.push_back(static_cast<float>(weight));
        }
        if (mesh->skin_deformers.count == 0) return;
        scene_.nodes[id].skin = add_skin(*mesh->skin_deformers[0], id, origin);
        if (maya_shows_it_elsewhere(*drawn.node, *mesh->skin_deformers[0]))
            warn(DiagnosticKind::fallback, conversion_.where(owner_of(drawn.node)->element),
                 "the mesh has moved since it was bound to its skin; placing it by its bones alone");
    }

    Id<Skin> add_skin(const ufbx_skin_deformer& source, Id<Node> holder, const glm::dvec3& origin) {
        model_.budget.key_numbers.spend(16 * (source.clusters.count + 1), conversion_.file);
        Skin skin;
        for (const ufbx_skin_cluster* cluster : source.clusters) {
            skin.joints.push_back(conversion_.nodes[cluster->bone_node->typed_id]);
            skin.inverse_binds.push_back(
                finite(glm::translate(matrix_of(cluster->geometry_to_bone), origin), cluster->element));
        }
        skin.joints.push_back(holder);
        skin.inverse_binds.emplace_back(1);
        return scene_.skins.add(std::move(skin));
    }

    Conversion& conversion_;
    PlainModel& model_;
    Scene& scene_;
    const ufbx_scene& source_;
    std::vector<Visibility> visibilities_; // for each of ufbx's nodes
    std::set<const ufbx_node*> hidden_layers_;
    std::map<const ufbx_nurbs_surface*, ufbx_unique_ptr<ufbx_mesh>> surfaces_;
    std::map<Shape, std::vector<Part>> parts_;
};

} // namespace

std::string Conversion::where(const ufbx_element& element) const {
    return element.name.length == 0 ? file : format_text("{}: '{}'", file, text_of(element.name));
}

void Conversion::fail(const ufbx_error& error) const {
    const std::string_view step = text_of(error.stack[0].function);
    switch (error.type) {
    case UFBX_ERROR_MEMORY_LIMIT:
        throw FinalInputError(file, format_text("its arrays need more than {} MiB, the limit for a file of its "
                                                "size; a count in it may be false",
                                                allocator.memory_limit >> 20));
    case UFBX_ERROR_OUT_OF_MEMORY: throw std::bad_alloc();
    case UFBX_ERROR_NODE_DEPTH_LIMIT:
        throw FinalInputError(file, format_text("its nodes nest more than {} deep", limits::node_depth));
    case UFBX_ERROR_TRUNCATED_FILE: throw InputError(file, "the file is cut short");
    case UFBX_ERROR_UNKNOWN:
        // ufbx tells these apart only by where it stopped.
        if (step == "ufbxi_process_indices") throw InputError(file, "an index of a mesh is out of range");
        if (step == "ufbxi_linearize_nodes") throw InputError(file, "a node holds itself");
        throw InputError(file, format_text("the file is damaged or cut short; ufbx stopped in {}", step));
    default: throw InputError(file, format_text("{} {}", text_of(error.description), std::string_view(error.info)));
    }
}

} // namespace fbx

Scene parse_fbx(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options) {
    PlainModel model(path, files, options);
    const uint64_t memory = std::min(limits::fbx_bytes + limits::unpacked_ratio * bytes.size(), 2 * limits::file_bytes);
    fbx::Conversion conversion{model, to_utf8(path), {.memory_limit = memory}};
    const std::string text = is_utf16(bytes) ? decode_text(std::string(bytes), conversion.file) : "";
    const auto source = fbx::parse(text.empty() ? without_byte_order_mark(bytes) : text, conversion);
    fbx::SceneConverter(conversion, *source).convert();
    return std::move(model.scene);
}

} // namespace frameproof
