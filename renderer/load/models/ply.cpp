#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/image/color.h"
#include "renderer/load/models/formats.h"
#include "renderer/load/models/plain_model.h"
#include "renderer/load/models/ply_reader.h"
#include "renderer/load/models/polygon.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

/// Three properties that make a vector, when the element has them all.
class PlyTriple {
public:
    PlyTriple(std::optional<size_t> x, std::optional<size_t> y, std::optional<size_t> z) {
        if (x && y && z) places_ = {*x, *y, *z};
    }

    explicit operator bool() const { return !places_.empty(); }
    [[nodiscard]] glm::dvec3 read(const PlyReader& reader) const {
        return {reader.value(places_[0]), reader.value(places_[1]), reader.value(places_[2])};
    }

private:
    std::vector<size_t> places_;
};

/// Scanners put levels of 0 to 255 in floats and in 16 bits too, so the values tell the range, and not the type.
void decode_colors(std::vector<glm::vec4>& colors, bool whole_numbers) {
    float peak = 0;
    for (const glm::vec4& color : colors) peak = std::max({peak, color.r, color.g, color.b});
    const double white = peak > 255 ? 65535 : whole_numbers || peak > 2 ? 255 : 1;
    if (whole_numbers && white == 255) {
        const auto linear = [](float level) { return from_srgb8(static_cast<uint8_t>(std::max(0.0F, level))); };
        for (glm::vec4& color : colors) color = {linear(color.r), linear(color.g), linear(color.b), 1};
    } else {
        for (glm::vec4& color : colors) color = vertex_color(glm::dvec3(color) / white);
    }
}

/// From the constant term of its spherical harmonics, whose basis function is 1 / (2 sqrt(pi)).
glm::vec4 color_of_splat(const glm::dvec3& coefficients) {
    return {glm::clamp(0.5 + 0.5 * std::numbers::inv_sqrtpi * coefficients, 0.0, 1.0), 1};
}

class PlyLoader {
public:
    PlyLoader(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options)
        : reader_(bytes, path, options), model_(path, files, options),
          triangulator_([this](uint64_t steps) { model_.budget.triangulation.spend(steps, reader_); }) {}

    Scene load() {
        const auto read_all = [&] {
            for (const PlyElement& element : reader_.elements()) read_element(element);
            reader_.check_end();
        };
        model_.options.attempt("draws what comes before", read_all);
        if (mesh_.indices.empty()) {
            mesh_.topology = edges_.empty() ? Topology::points : Topology::lines;
            mesh_.indices = std::move(edges_);
        } else if (!edges_.empty()) {
            tolerate(to_utf8(model_.path), "it has edges beside its faces", "skips the edges");
        }
        if (!corner_uvs_.empty() || !corner_colors_.empty()) give_each_corner_a_vertex();
        decode_colors(mesh_.vertices.colors, whole_colors_);
        const Id<Material> material = textured_material();
        return model_.finish(RawMesh{std::move(mesh_), material, std::move(face_sizes_)});
    }

private:
    void read_element(const PlyElement& element) {
        if (element.name == "vertex") return read_vertices(element);
        if (element.name == "face") return read_faces(element);
        if (element.name == "tristrips") return read_strips(element);
        if (element.name == "edge" && element.find({"vertex1"}) && element.find({"vertex2"}))
            return read_edges(element);
        if (element.name == "edge" || element.find({"vertex_indices", "vertex_index"}, true))
            tolerate(to_utf8(model_.path), format_text("'{}' is not supported", element.name), "skips it");
        for (uint64_t row = 0; row < element.count; ++row) reader_.read_row(element);
    }

    /// Warns if only some of the three are there, as when one is misspelt.
    [[nodiscard]] PlyTriple triple(std::string_view name, std::optional<size_t> x, std::optional<size_t> y,
                                   std::optional<size_t> z) const {
        PlyTriple found(x, y, z);
        if (!found && (x || y || z))
            tolerate(to_utf8(model_.path), format_text("the {} lack one of their three properties", name),
                     "skips them");
        return found;
    }

    /// Those of vertices come before those of faces.
    PlyTriple color_of(const PlyElement& element) {
        const auto red = element.find({"red", "diffuse_red", "r"});
        if (red && mesh_.vertices.colors.empty()) whole_colors_ = element.properties[*red].type < PlyType::f32;
        return triple("colours", red, element.find({"green", "diffuse_green", "g"}),
                      element.find({"blue", "diffuse_blue", "b"}));
    }

    void read_vertices(const PlyElement& element) {
        Vertices& vertices = mesh_.vertices;
        const PlyTriple position(element.find({"x"}), element.find({"y"}), element.find({"z"}));
        const PlyTriple normal = triple("normals", element.find({"nx", "normal_x"}), element.find({"ny", "normal_y"}),
                                        element.find({"nz", "normal_z"}));
        const PlyTriple color = color_of(element);
        const auto u = element.find({"s", "u", "texture_u", "texture_s"});
        const auto v = element.find({"t", "v", "texture_v", "texture_t"});
        const PlyTriple splat_color(element.find({"f_dc_0"}), element.find({"f_dc_1"}), element.find({"f_dc_2"}));
        if (element.find({"packed_position"}))
            reader_.fail("it holds compressed Gaussian splats, which are not supported");
        if (splat_color || (element.find({"scale_0"}) && element.find({"rot_0"})))
            model_.options.tolerate(to_utf8(model_.path), "it holds Gaussian splats, which are not supported",
                                    "draws them as points");
        if (!position) reader_.fail("the vertices have no x, y and z");
        if (!vertices.positions.empty()) reader_.fail("the header has two 'vertex' elements");
        model_.budget.vertices.spend(element.count, reader_);
        vertices.positions.reserve(element.count);
        if (normal) vertices.normals.reserve(element.count);
        if (color) vertices.colors.reserve(element.count);
        for (uint64_t row = 0; row < element.count; ++row) {
            reader_.read_row(element);
            vertices.positions.push_back(model_.local(position.read(reader_), reader_));
            if (normal) vertices.normals.emplace_back(normal.read(reader_));
            if (color) vertices.colors.push_back(glm::vec4(color.read(reader_), 1));
            if (splat_color && !color) vertices.colors.push_back(color_of_splat(splat_color.read(reader_)));
            if (u && v) vertices.uvs[0].emplace_back(reader_.value(*u), 1 - reader_.value(*v));
        }
    }

    [[nodiscard]] uint32_t vertex_at(double index) const {
        const size_t count = mesh_.vertices.positions.size();
        if (index < 0 || index >= static_cast<double>(count) || index != std::trunc(index))
            reader_.fail(format_text("index {} is out of range: there are {} vertices", index, count));
        return static_cast<uint32_t>(index);
    }

    [[nodiscard]] size_t index_list(const PlyElement& element) const {
        const auto found = element.find({"vertex_indices", "vertex_index"}, true);
        if (!found) reader_.fail(format_text("'{}' has no list of vertex_indices", element.name));
        if (!mesh_.indices.empty()) reader_.fail("the header has two elements of faces");
        return *found;
    }

    void read_faces(const PlyElement& element) {
        const size_t indices = index_list(element);
        const auto texcoord = element.find({"texcoord"}, true);
        const PlyTriple color = color_of(element);
        std::vector<uint32_t> corners;
        const size_t faces =
            std::min<size_t>(element.count, 4 * mesh_.vertices.positions.size()); // the count may be false
        mesh_.indices.reserve(3 * faces);
        face_sizes_.reserve(faces);
        const auto add_face = [&] {
            corners.clear();
            for (const double index : reader_.list(indices)) corners.push_back(vertex_at(index));
            if (corners.size() < 3) reader_.fail(format_text("a face needs 3 vertices, found {}", corners.size()));
            const auto uvs = texcoord ? reader_.list(*texcoord) : std::span<const double>();
            if (!uvs.empty() && uvs.size() != 2 * corners.size())
                reader_.fail(
                    format_text("a face of {} vertices has {} numbers in texcoord", corners.size(), uvs.size()));
            model_.budget.indices.spend(3 * (corners.size() - 2), reader_);
            for (const size_t corner : triangulator_.split(corners, mesh_.vertices.positions)) {
                mesh_.indices.push_back(corners[corner]);
                if (texcoord)
                    corner_uvs_.push_back(uvs.empty() ? glm::vec2(0)
                                                      : glm::vec2(uvs[2 * corner], 1 - uvs[2 * corner + 1]));
            }
            if (color && mesh_.vertices.colors.empty())
                corner_colors_.resize(mesh_.indices.size(), glm::vec4(color.read(reader_), 1));
            face_sizes_.push_back(static_cast<uint32_t>(corners.size() - 2));
        };
        for (uint64_t row = 0; row < element.count; ++row) {
            reader_.read_row(element);
            model_.options.attempt("leaves the face out", add_face);
        }
    }

    /// As in Stanford's scans: -1 begins another strip.
    void read_strips(const PlyElement& element) {
        const size_t indices = index_list(element);
        for (uint64_t row = 0; row < element.count; ++row) {
            reader_.read_row(element);
            const auto strip = reader_.list(indices);
            model_.budget.indices.spend(3 * strip.size(), reader_);
            for (size_t at = 0, length = 0; at < strip.size(); ++at) {
                length = strip[at] == -1 ? 0 : length + 1;
                if (length < 3) continue;
                const size_t odd = length % 2;
                mesh_.indices.insert(mesh_.indices.end(), {vertex_at(strip[at - 1 - odd]),
                                                           vertex_at(strip[at - 2 + odd]), vertex_at(strip[at])});
            }
        }
    }

    void read_edges(const PlyElement& element) {
        const std::array ends{element.find({"vertex1"}), element.find({"vertex2"})};
        model_.budget.indices.spend(2 * element.count, reader_);
        for (uint64_t row = 0; row < element.count; ++row) {
            reader_.read_row(element);
            edges_.insert(edges_.end(), {vertex_at(reader_.value(*ends[0])), vertex_at(reader_.value(*ends[1]))});
        }
    }

    void give_each_corner_a_vertex() {
        model_.budget.vertices.spend(mesh_.indices.size(), reader_);
        const auto spread = [&]<class T>(std::vector<T>& values, std::vector<T> by_corner = {}) {
            if (by_corner.empty() && !values.empty())
                for (const uint32_t index : mesh_.indices) by_corner.push_back(values[index]);
            values = std::move(by_corner);
        };
        spread(mesh_.vertices.positions);
        spread(mesh_.vertices.normals);
        spread(mesh_.vertices.uvs[0], std::move(corner_uvs_));
        spread(mesh_.vertices.colors, std::move(corner_colors_));
        mesh_.indices.clear();
    }

    Id<Material> textured_material() {
        const std::vector<std::string>& names = reader_.texture_files();
        if (names.empty()) return {};
        if (mesh_.vertices.uvs[0].empty()) {
            tolerate(to_utf8(model_.path), "it has a TextureFile but no texture coordinates", "skips the texture");
            return {};
        }
        if (names.size() > 1) {
            model_.options.tolerate(to_utf8(model_.path),
                                    format_text("it names {} textures; only one is supported", names.size()),
                                    "leaves them out");
            return {};
        }
        const Id<Image> image = model_.image(names.front(), model_.path, to_utf8(model_.path) + ": TextureFile");
        const TextureUse use{model_.scene.textures.add({image})};
        if (model_.images.is_left_out(use)) return {};
        mesh_.vertices.colors.clear(); // scanners store the same colours in both
        Material material = plain_material();
        material.maps[Map::base_color] = use;
        return model_.scene.materials.add(std::move(material));
    }

    PlyReader reader_;
    PlainModel model_;
    Triangulator triangulator_;
    Mesh mesh_;
    std::vector<uint32_t> face_sizes_;
    std::vector<uint32_t> edges_;
    std::vector<glm::vec2> corner_uvs_;
    std::vector<glm::vec4> corner_colors_;
    bool whole_colors_ = false;
};

} // namespace

Scene parse_ply(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options) {
    return PlyLoader(bytes, path, files, options).load();
}

} // namespace frameproof
