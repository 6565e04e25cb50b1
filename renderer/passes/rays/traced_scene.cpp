#include "renderer/passes/rays/traced_scene.h"

#include "renderer/bvh/bvh.h"
#include "renderer/bvh/world_mesh.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/timings.h"
#include "renderer/passes/raster/material_variant.h"
#include "renderer/scene/framing.h"
#include "renderer/scene/images.h"
#include "renderer/shaders/constants.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <set>

namespace frameproof {
namespace {

/// Each image goes to the buffer from its first texel on.
void write_texels(SceneResources& resources, gpu::Buffer& texels, const std::map<Id<Image>, uint32_t>& firsts) {
    const std::vector images(firsts.begin(), firsts.end());
    std::mutex one_writer;
    decode_on_all_cores(images.size(), [&](size_t index, DecodeBuffers& buffers) {
        uint64_t offset = images[index].second * sizeof(Rgba8);
        const auto write_row = [&](std::span<const Rgba8> row) {
            const std::scoped_lock lock(one_writer);
            resources.uploads.write(texels, offset, std::as_bytes(row));
            offset += row.size_bytes();
            return true;
        };
        source_of(resources.scene, images[index].first)->read(write_row, buffers);
    });
}

uint32_t flags_of(const Scene& scene, const Material& material) {
    const bool transmits = material.transmission > 0 && material.shading != Shading::unlit;
    // A ray must find its way out of a volume, through the back faces.
    const bool volume = transmits && material.thickness > 0;
    const std::pair<bool, uint32_t> all[] = {{material.state.cull == Cull::front && !volume, CULLS_FRONT},
                                             {material.state.cull == Cull::back && !volume, CULLS_BACK},
                                             {!material.casts_shadow, CASTS_NO_SHADOW},
                                             {material.alpha_cutoff.has_value(), IS_ALPHA_TESTED},
                                             {material.state.blend.has_value(), IS_BLENDED},
                                             {transmits, IS_TRANSMISSIVE},
                                             {volume, IS_VOLUME},
                                             {material.shading == Shading::unlit, IS_UNLIT},
                                             {material.shading == Shading::specular_glossiness, IS_SPECULAR_GLOSSINESS},
                                             {material.shading == Shading::blinn_phong, IS_BLINN_PHONG},
                                             {material.fogged && scene.fog.color.a > 0, IS_FOGGED}};
    uint32_t flags = 0;
    for (const auto& [wanted, flag] : all) flags |= wanted ? flag : 0;
    return flags;
}

/// Rays find occlusion and thickness for themselves.
bool is_traced(Map map, uint32_t flags, bool shading) {
    if (map == Map::occlusion || map == Map::thickness) return false;
    const bool tints = map == Map::base_color || map == Map::transmission || map == Map::metallic_roughness;
    const bool cuts = map == Map::base_color || map == Map::opacity;
    return shading || (tints && (flags & IS_TRANSMISSIVE) != 0) ||
           (cuts && (flags & (IS_ALPHA_TESTED | IS_BLENDED)) != 0);
}

static_assert(BVH_MAX_DEPTH == bvh_max_depth);

template <class T>
std::span<const std::byte> contents_of(const std::vector<T>& items) {
    return std::as_bytes(std::span(items));
}

bool has_moving_maps(const Scene& scene) {
    return std::ranges::any_of(scene.materials, [](const Material& material) {
        return std::ranges::any_of(material.maps, [](const auto& map) {
            return map.second.transform.scroll != glm::vec2(0) || map.second.transform.spin != 0;
        });
    });
}

/// The lowest point of the whole sequence, so that the ground stays still under a model that jumps.
double ground_height(const Scene& scene, const Settings& settings) {
    DrawList poses(scene, settings);
    const Bounds bounds = sequence_bounds(poses, settings);
    return bounds.empty() ? 0 : bounds.least.y;
}

/// Each emissive triangle, with the share of the power that it and those before it have. Returns the power.
double list_emitters(const DrawList& draws, const WorldMesh& mesh, std::vector<glm::uvec4>& emitters) {
    std::vector<double> powers;
    double total = 0;
    for (uint32_t index = 0; index < mesh.triangles.size(); ++index) {
        const glm::uvec4& triangle = mesh.triangles[index];
        const Material& material = draws.scene().materials[{triangle.w}];
        if (material.emissive == glm::vec3(0) || material.shading == Shading::unlit) continue;
        const auto corner = [&](int which) { return glm::dvec3(mesh.positions[triangle[which]]); };
        const double area = length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
        powers.push_back(total += area * dot(draws.pose().animated(material).emissive, glm::vec3(1)));
        emitters.emplace_back(index, 0, 0, 0);
    }
    for (size_t index = 0; index < emitters.size(); ++index)
        emitters[index].y = std::bit_cast<uint32_t>(static_cast<float>(total > 0 ? powers[index] / total : 1));
    if (emitters.empty()) emitters.emplace_back(0, std::bit_cast<uint32_t>(1.0F), 0, 0);
    return total;
}

} // namespace

MaterialTable::MaterialTable(const DrawList& draws, bool shading)
    : scene_(draws.scene()), flags_(scene_.materials.size()), maps_(size_t{MAP_KINDS} * scene_.materials.size()) {
    std::set<Id<Material>> used;
    for (const Batch& batch : draws.batches())
        if (is_traceable(scene_, batch.part)) used.insert(batch.part.material);
    uint32_t scene_flags = CULLS_FRONT | CULLS_BACK | CASTS_NO_SHADOW;
    for (const Id<Material> id : used) {
        const Material& material = scene_.materials[id];
        scene_flags |= flags_[id.index] = flags_of(scene_, material);
        for (const auto& [map, use] : material.maps)
            if (is_traced(map, flags_[id.index], shading)) add_map(id, map, use);
        if (!shading) continue;
        add_lobes(macros_, material);
        if (material.anisotropy > 0) macros_["NORMAL_UV"] = macros_["HAS_TANGENT"] = "1";
        if (material.dispersion > 0) macros_["DISPERSION"] = "1";
        if (material.emissive != glm::vec3(0)) macros_["EMITTERS"] = "1";
    }
    macros_["SCENE_FLAGS"] = std::to_string(scene_flags);
}

void MaterialTable::add_map(Id<Material> material, Map map, const TextureUse& use) {
    const Texture& texture = scene_.textures[use.texture];
    if (!texture.image)
        throw InputError(
            to_utf8(scene_.file),
            format_text("material {} has a map that is not a plain image, which rays cannot read", material.index));
    const Size size = scene_.images[texture.image].size;
    const auto [place, is_new] = images_.try_emplace(texture.image, static_cast<uint32_t>(texel_count_));
    if (is_new) texel_count_ += size.area();
    if (texel_count_ > limits::traced_texels)
        throw InputError(
            to_utf8(scene_.file),
            format_text("its maps have more than {} pixels, the limit for tracing rays", limits::traced_texels));

    const Sampler& sampler = texture.sampler;
    const uint32_t how = static_cast<uint32_t>(sampler.wrap_u) | static_cast<uint32_t>(sampler.wrap_v) << 2 |
                         (sampler.magnify == Filter::nearest ? MAP_IS_NEAREST : 0) | (texture.srgb ? MAP_IS_SRGB : 0) |
                         (use.uv_set == 1 ? MAP_USES_UV1 : 0) |
                         (sampler.border != BorderColor::transparent ? MAP_HAS_OPAQUE_BORDER : 0) |
                         (sampler.border == BorderColor::white ? MAP_HAS_WHITE_BORDER : 0);
    const auto kind = static_cast<size_t>(map);
    maps_[size_t{MAP_KINDS} * material.index + kind] = {place->second, size.width, size.height, how};

    const bool is_normal = map == Map::normal || map == Map::clearcoat_normal;
    macros_[map_macro(map)] = format_text("sample_map(pixel,{},{},{})", kind, holds_color(map) ? 1 : 0,
                                          is_normal                ? "float4(.5,.5,1,1)"
                                          : map == Map::anisotropy ? "float4(1,.5,1,1)"
                                                                   : "1");
    macros_["HAS_MAPS"] = "1";
    if (sampler.wrap_u == Wrap::border || sampler.wrap_v == Wrap::border) macros_["BORDERS"] = "1";
    if (is_normal) macros_["NORMAL_UV"] = macros_["HAS_TANGENT"] = "1";
    if (use.transform != TextureTransform{}) macros_["UV_TRANSFORMS"] = "1";
}

std::vector<hlsl::MaterialConstants> MaterialTable::constants(const Pose& pose, double time) const {
    std::vector<hlsl::MaterialConstants> table;
    table.reserve(scene_.materials.size());
    for (const Material& material : scene_.materials) {
        hlsl::MaterialConstants& row = table.emplace_back(material_constants(pose.animated(material), time));
        if (material.shading != Shading::metallic_roughness) row.metallic = 0;
        if (material.shading == Shading::unlit) row.emissive = {};
        // The Beckmann lobe of that exponent (Walter and others), on a dielectric.
        if (material.shading == Shading::blinn_phong) row.roughness = std::pow(2 / (material.shininess + 2), 0.25F);
    }
    return table;
}

TracedScene::TracedScene(SceneResources& shared, bool shading)
    : Pass(shared, "bvh"), materials_(resources.draws, shading),
      changes_(resources.draws.moves() || has_moving_maps(resources.scene)), macros_(materials_.macros()) {
    macros_.merge(resources.environment.macros());
    macros_.merge(resources.lights.macros());
    macros_.erase("SHADOW_SIDE");
    const Writer upload = [&](const std::string& view_name, std::span<const std::byte> bytes, uint64_t capacity) {
        gpu::Buffer& buffer = create(view_name, resources.draws.moves() ? capacity : bytes.size());
        if (!bytes.empty()) resources.uploads.write(buffer, 0, bytes);
    };
    write_geometry(upload);
    upload("materials", contents_of(materials_.constants(resources.draws.pose(), time_.value_or(0))),
           resources.scene.materials.size() * sizeof(hlsl::MaterialConstants));
    upload("material_maps", contents_of(materials_.maps()), contents_of(materials_.maps()).size());

    gpu::Buffer& texels = create("texels", (materials_.texel_count() + 3) / 4 * sizeof(glm::uvec4));
    write_texels(resources, texels, materials_.images());

    if (const MedianCut& cut = resources.environment.cut(); !cut.cells.empty()) {
        upload("environment_cells", contents_of(cut.cells), contents_of(cut.cells).size());
        constants_.environment_threshold = cut.threshold;
        constants_.environment_inverse_integral = cut.integral > 0 ? 1 / cut.integral : 0;
    }
    if (resources.settings.ground)
        constants_.ground_height = static_cast<float>(ground_height(resources.scene, resources.settings));
}

// Typed buffers, since vkd3d reads a structured one four bytes at a time.
gpu::Buffer& TracedScene::create(const std::string& view_name, uint64_t bytes) {
    const bool structured = view_name == "materials";
    const UINT element = structured ? sizeof(hlsl::MaterialConstants) : sizeof(glm::vec4);
    const bool floats = view_name.starts_with("vertex_") || view_name == "environment_cells";
    gpu::Buffer& buffer = resources.storage.create_buffer(view_name, std::max<uint64_t>(bytes, element));
    const DXGI_FORMAT format = floats ? DXGI_FORMAT_R32G32B32A32_FLOAT : DXGI_FORMAT_R32G32B32A32_UINT;
    views_[view_name] = gpu::BufferView{&buffer, element, structured, structured ? DXGI_FORMAT_UNKNOWN : format};
    writes(buffer);
    return buffer;
}

void TracedScene::write_geometry(const Writer& write) {
    const TimedPhase phase("build the BVH");
    const auto write_fixed = [&](const std::string& view_name, const auto& items) {
        write(view_name, contents_of(items), contents_of(items).size());
    };
    WorldMesh mesh = flatten(resources.draws);
    const Bvh bvh = build_bvh(mesh.positions, mesh.triangles);
    write("bvh_nodes", contents_of(bvh.nodes), most_bvh_nodes(mesh.triangles.size()) * sizeof(BvhNode));

    std::vector<glm::uvec4> sorted;
    std::vector<glm::uvec4> edges;
    sorted.reserve(bvh.order.size());
    edges.reserve(3 * bvh.order.size());
    for (const uint32_t index : bvh.order) {
        const glm::uvec4 triangle = sorted.emplace_back(mesh.triangles[index]);
        const glm::vec3& corner = mesh.positions[triangle.x];
        edges.emplace_back(floatBitsToUint(corner), materials_.flags(triangle.w));
        edges.emplace_back(floatBitsToUint(mesh.positions[triangle.y] - corner), 0);
        edges.emplace_back(floatBitsToUint(mesh.positions[triangle.z] - corner), 0);
    }
    mesh.triangles = std::move(sorted);
    write_fixed("triangles", edges);
    write_fixed("triangle_vertices", mesh.triangles);
    write_fixed("vertex_normals", mesh.normals);
    write_fixed("vertex_tangents", mesh.tangents);
    write_fixed("vertex_uvs", mesh.uvs);
    write_fixed("vertex_colors", mesh.colors);
    if (!mesh.colors.empty()) macros_["HAS_COLOR"] = "1";

    std::vector<glm::uvec4> emitters;
    const double power = list_emitters(resources.draws, mesh, emitters);
    write_fixed("emitters", emitters);
    constants_.emitter_count = static_cast<uint32_t>(emitters.size());
    constants_.inverse_emitted_power = power > 0 ? static_cast<float>(1 / power) : 0;
}

void TracedScene::record(const FrameContext& frame) {
    const Writer copy = [&](const std::string& view_name, std::span<const std::byte> bytes, uint64_t /*capacity*/) {
        if (bytes.empty()) return;
        const gpu::UploadArena::Allocation staging = frame.list.upload().allocate(bytes.size());
        std::memcpy(staging.data, bytes.data(), bytes.size());
        frame.list.copy(staging, *std::get<gpu::BufferView>(views_.at(view_name)).buffer, 0, bytes.size());
    };
    time_ = resources.settings.time_of(frame.index);
    if (resources.draws.moves()) write_geometry(copy);
    copy("materials", contents_of(materials_.constants(resources.draws.pose(), frame.time)), 0);
}

hlsl::TraceConstants TracedScene::constants(const FrameContext& frame) const {
    const Viewpoint& camera = frame.viewpoint;
    hlsl::TraceConstants all = constants_;
    all.camera_right = camera.placement[0] * camera.half_extent.x;
    all.camera_up = camera.placement[1] * camera.half_extent.y;
    all.near_plane = static_cast<float>(camera.near_plane);
    all.far_plane = static_cast<float>(std::min(camera.far_plane, 1e29));
    all.bounces = static_cast<uint32_t>(resources.settings.bounces);
    return all;
}

} // namespace frameproof
