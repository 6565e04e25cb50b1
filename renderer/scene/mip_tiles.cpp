#include "renderer/scene/mip_tiles.h"

#include "renderer/core/limits.h"
#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <mutex>

namespace frameproof {
namespace {

static_assert(limits::image_side <= 64 * MipTiles::tile.width);

/// The bits of the tiles that hold those columns of texels.
uint64_t tile_bits(int first, int last) {
    return (~uint64_t{0} << first / MipTiles::tile.width) & (~uint64_t{0} >> (63 - last / MipTiles::tile.width));
}

/// Visits the ranges of texels, both ends included, that coordinates from `least` to `most` may read along one side.
void visit_texels(double least, double most, int side, Wrap wrap, const auto& visit) {
    // A level is read only where a pixel spans under two of its texels. With MSAA a pixel's centre may lie outside its
    // triangle, and the filter reads one texel further.
    constexpr double margin = 6;
    least = least * side - margin;
    most = most * side + margin;
    if (!(most - least + 2 < side)) return visit(0, side - 1);
    if (wrap == Wrap::clamp || wrap == Wrap::border)
        return visit(static_cast<int>(std::clamp(least, 0.0, side - 1.0)),
                     static_cast<int>(std::clamp(most, 0.0, side - 1.0)));
    const auto first = static_cast<int>(std::clamp(least - side * std::floor(least / side), 0.0, side - 1.0));
    const int last = first + static_cast<int>(most - least) + 1;
    for (const auto& [from, to] : {std::pair{first, std::min(last, side - 1)}, {0, last - side}}) {
        if (to < from) continue;
        visit(from, to);
        if (wrap == Wrap::mirror) visit(side - 1 - to, side - 1 - from);
    }
}

/// A corner on its way to the screen: its pixel, from the centre of the picture, is xy / z.
struct ProjectedCorner {
    glm::dvec3 position;
    glm::dvec2 uv;
};
using ProjectedTriangle = std::array<ProjectedCorner, 3>;

bool is_out_of_view(const ProjectedTriangle& corners, Size target) {
    const glm::dvec2 half = glm::dvec2(target.width, target.height) / 2.0 + 1.0;
    unsigned beyond = ~0U;
    for (const auto& [at, uv] : corners)
        beyond &= (at.z <= 0 ? 1 : 0) | (at.x > half.x * at.z ? 2 : 0) | (at.x < -half.x * at.z ? 4 : 0) |
                  (at.y > half.y * at.z ? 8 : 0) | (at.y < -half.y * at.z ? 16 : 0);
    return beyond != 0;
}

/// A lower bound, over the triangle's quads of pixels, on the largest of du/dx, dv/dx, du/dy and dv/dy in texels. No
/// device takes less than that for the footprint that chooses a mip level. Infinite for a triangle with no area.
///
/// On the screen q = 1 / z and p = q * uv are linear, so a step in x changes uv by (p_x * q - p * q_x) / (q * q').
/// That numerator is linear too, and so has its bounds at the corners.
double least_footprint(const ProjectedTriangle& corners, const glm::dvec2& texels) {
    constexpr double quad_pixels = 2;      // how far outside the triangle a quad's differences are taken
    constexpr double snapping = 1.0 / 256; // how far the rasteriser may move an edge
    std::array<double, 3> q{};
    std::array<glm::dvec2, 3> pixel{};
    std::array<glm::dvec2, 3> p{};
    for (size_t i = 0; i < 3; ++i) {
        if (!(corners[i].position.z > 0)) return 0;
        q[i] = 1 / corners[i].position.z;
        pixel[i] = glm::dvec2(corners[i].position) * q[i];
        p[i] = (corners[i].uv - corners[0].uv) * texels * q[i];
    }
    const glm::dvec2 a = pixel[1] - pixel[0];
    const glm::dvec2 b = pixel[2] - pixel[0];
    if (a == glm::dvec2(0) || b == glm::dvec2(0) || a == b) return HUGE_VAL;
    // The gradients are these over twice the area, which is left out until snapping has been allowed for.
    const glm::dvec2 p_x = p[1] * b.y - p[2] * a.y;
    const glm::dvec2 p_y = p[2] * a.x - p[1] * b.x;
    const double q_x = (q[1] - q[0]) * b.y - (q[2] - q[0]) * a.y;
    const double q_y = (q[2] - q[0]) * a.x - (q[1] - q[0]) * b.x;
    const double area = std::abs(a.x * b.y - a.y * b.x) +
                        2 * snapping * (std::abs(a.x) + std::abs(a.y) + std::abs(b.x) + std::abs(b.y));

    glm::dvec4 least(HUGE_VAL);
    glm::dvec4 most(-HUGE_VAL);
    for (size_t i = 0; i < 3; ++i) {
        const glm::dvec4 numerators(p_x * q[i] - p[i] * q_x, p_y * q[i] - p[i] * q_y);
        least = min(least, numerators);
        most = max(most, numerators);
    }
    const glm::dvec2 drift = abs(p_x * q_y - p_y * q_x) * (quad_pixels / area);
    const glm::dvec4 steps = max(least, -most) - glm::dvec4(drift, drift);
    const double nearest = std::max({q[0], q[1], q[2]}) + quad_pixels * (std::abs(q_x) + std::abs(q_y)) / area;
    return std::max({steps.x, steps.y, steps.z, steps.w}) / (area * nearest * nearest);
}

/// Maps of one batch that read the same tiles of their images.
struct MapGroup {
    const Batch* batch;
    uint8_t uv_set;
    TextureTransform transform;
    Sampler sampler;
    Size size;
    bool operator==(const MapGroup&) const = default;
};

void add_triangles(MipTiles& tiles, const DrawList& list, const MapGroup& maps, const Viewpoint& viewpoint, Size target,
                   double time) {
    const Batch& batch = *maps.batch;
    const Mesh& mesh = list.scene().meshes[batch.part.mesh];
    const Vertices& vertices = batch.shape ? list.shapes()[batch.shape] : mesh.vertices;
    const std::vector<glm::vec2>& uvs = vertices.uvs[maps.uv_set];
    if (uvs.empty()) return tiles.add_levels(0);
    const glm::dmat3 transform(maps.transform.matrix(time));
    const glm::dvec2 texels(maps.size.width, maps.size.height);
    const glm::dmat4 to_clip = viewpoint.projection() * viewpoint.view();
    const glm::dmat4x3 clip_to_pixels(target.width / 2.0, 0, 0, 0, target.height / 2.0, 0, 0, 0, 0, 0, 0, 1);
    for (const Instance& instance : std::span(list.instances()).subspan(batch.first, batch.count)) {
        const glm::dmat4x3 to_pixels = clip_to_pixels * to_clip * instance.matrix();
        for (size_t first = 0; first < corner_count(mesh); first += 3) {
            ProjectedTriangle corners;
            double rounding = 0; // of the coordinates, as floats
            for (size_t i = 0; i < 3; ++i) {
                const uint32_t vertex = vertex_of_corner(mesh, first + i);
                const glm::dvec3 uv(uvs[vertex], 1);
                corners[i] = {to_pixels * glm::dvec4(vertices.positions[vertex], 1), transform * uv};
                const glm::dvec3 terms = abs(transform[0] * uv.x) + abs(transform[1] * uv.y) + abs(transform[2]);
                rounding = std::max(rounding, 4 * FLT_EPSILON * std::max(terms.x, terms.y));
            }
            if (is_out_of_view(corners, target)) continue;
            constexpr double device_error = 0.9;
            const double footprint = device_error * least_footprint(corners, texels) / maps.sampler.anisotropy -
                                     rounding * std::max(texels.x, texels.y);
            tiles.add_box(footprint >= 1 ? std::ilogb(footprint) : 0,
                          min(min(corners[0].uv, corners[1].uv), corners[2].uv) - rounding,
                          max(max(corners[0].uv, corners[1].uv), corners[2].uv) + rounding, maps.sampler);
        }
    }
}

/// The groups of the posed list, each with its images. Maps whose levels the triangles on the screen do not choose get
/// them all, and no group.
std::vector<std::pair<MapGroup, std::vector<MipTiles*>>> group_maps(const DrawList& list,
                                                                    std::map<Id<Image>, MipTiles>& images) {
    const Scene& scene = list.scene();
    const bool has_shadows =
        std::any_of(scene.lights.begin(), scene.lights.end(), [](const Light& light) { return light.shadow_size > 0; });
    std::vector<std::pair<MapGroup, std::vector<MipTiles*>>> groups;
    for (const Batch& batch : list.batches()) {
        const Material& material = list.pose().animated(scene.materials[batch.part.material]);
        const bool is_filled =
            scene.meshes[batch.part.mesh].topology == Topology::triangles && !material.state.wireframe;
        const auto first_of_batch = std::ssize(groups);
        for (const auto& [map, use] : material.maps) {
            const Texture& texture = scene.textures[use.texture];
            const auto image = images.find(texture.image);
            if (image == images.end()) continue;
            const bool cuts_shadow =
                has_shadows && material.alpha_cutoff && (map == Map::base_color || map == Map::opacity);
            if (!is_filled || cuts_shadow || texture.sampler.mip == MipFilter::none) {
                image->second.add_levels(0);
                continue;
            }
            const MapGroup group{&batch, use.uv_set, use.transform, texture.sampler, image->second.size()};
            const auto found = std::find_if(groups.begin() + first_of_batch, groups.end(),
                                            [&](const auto& known) { return known.first == group; });
            (found != groups.end() ? *found : groups.emplace_back(group, std::vector<MipTiles*>()))
                .second.push_back(&image->second);
        }
    }
    return groups;
}

} // namespace

MipTiles::MipTiles(Size size) : size_(size) {
    for (int mip = 0; mip < mip_count(size); ++mip) {
        starts_.push_back(rows_.size());
        rows_.resize(rows_.size() + (mip_size(size, mip).height + tile.height - 1) / tile.height);
    }
    constexpr size_t small_area = size_t{128} * 128;
    while (mip_size(size, small_mip_).area() > small_area) ++small_mip_;
    add_levels(small_mip_);
}

void MipTiles::add(const MipTiles& other) {
    std::ranges::transform(rows_, other.rows_, rows_.begin(), std::bit_or());
}

void MipTiles::add_levels(int first_mip) {
    for (int mip = first_mip; mip < std::ssize(starts_); ++mip) {
        const Size level = mip_size(size_, mip);
        std::fill_n(&rows_[starts_[mip]], (level.height - 1) / tile.height + 1, tile_bits(0, level.width - 1));
    }
}

void MipTiles::add_box(int first_mip, const glm::dvec2& least, const glm::dvec2& most, const Sampler& sampler) {
    const double reach = sampler.anisotropy > 1 ? 1 : 0; // no specification says how far that filter reads
    for (int mip = first_mip; mip < small_mip_; ++mip) {
        const Size level = mip_size(size_, mip);
        uint64_t columns = 0;
        visit_texels(least.x, most.x + reach, level.width, sampler.wrap_u,
                     [&](int first, int last) { columns |= tile_bits(first, last); });
        visit_texels(least.y, most.y + reach, level.height, sampler.wrap_v, [&](int first, int last) {
            for (int row = first / tile.height; row <= last / tile.height; ++row) rows_[starts_[mip] + row] |= columns;
        });
    }
}

bool MipTiles::contains(const MipTiles& other) const {
    return std::ranges::equal(rows_, other.rows_, [](uint64_t own, uint64_t wanted) { return (wanted & ~own) == 0; });
}

int MipTiles::top_mip() const {
    const auto first_row =
        static_cast<size_t>(std::ranges::find_if(rows_, [](uint64_t bits) { return bits != 0; }) - rows_.begin());
    // Halving an odd side rounds it, which would change the level that a pixel chooses.
    const int exact_halvings = std::countr_zero(static_cast<unsigned>(size_.width | size_.height));
    return std::min(static_cast<int>(std::ranges::upper_bound(starts_, first_row) - starts_.begin()) - 1,
                    exact_halvings);
}

std::map<Id<Image>, MipTiles> sampled_tiles(DrawList& list, const Framing& framing, const Settings& settings,
                                            Size target) {
    if (list.scene().image_sources.empty() || settings.traces_paths()) return {};
    const TimedPhase phase("find sampled tiles");
    constexpr double texels_per_triangle = 8; // that take as long to upload as it takes to look at
    constexpr double triangles_per_group = 100;
    std::map<Id<Image>, MipTiles> images;
    double allowed_triangles = 0;
    for (const auto& [image, source] : list.scene().image_sources)
        allowed_triangles +=
            static_cast<double>(images.emplace(image, list.scene().images[image].size).first->second.size().area()) /
            texels_per_triangle;

    const std::optional<double> posed = list.time();
    for (int frame = 0; frame < settings.frame_count(); ++frame) {
        list.set_time(settings.time_of(frame));
        const auto groups = group_maps(list, images);
        auto triangles = static_cast<double>(list.instances().size()) + triangles_per_group;
        for (const Vertices& shape : list.shapes()) triangles += static_cast<double>(shape.positions.size());
        for (const auto& [maps, tiles] : groups)
            triangles += triangles_per_group +
                         static_cast<double>(maps.batch->count) *
                             static_cast<double>(primitive_count(list.scene().meshes[maps.batch->part.mesh]));
        if (triangles * settings.frame_count() > allowed_triangles) {
            images.clear();
            break;
        }
        const Viewpoint viewpoint = framing.viewpoint(list, frame);
        std::mutex mutex;
        parallel_for(groups.size(), [&](size_t index) {
            const MapGroup& maps = groups[index].first;
            MipTiles found(maps.size);
            add_triangles(found, list, maps, viewpoint, target, settings.time_of(frame).value_or(0));
            const std::scoped_lock lock(mutex);
            for (MipTiles* image : groups[index].second) image->add(found);
        });
    }
    list.set_time(posed);
    return images;
}

} // namespace frameproof
