#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/load/models/common/named_file.h"
#include "renderer/load/models/formats.h"
#include "renderer/load/models/line_reader.h"
#include "renderer/load/models/mtl.h"
#include "renderer/load/models/obj_geometry.h"
#include "renderer/load/models/polygon.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace frameproof {
namespace {

class ObjLoader {
public:
    ObjLoader(std::string_view text, const Path& path, const FileReader& files, const ModelOptions& options)
        : lines_(text, path, LineReader::Dialect::wavefront), model_(path, files, options),
          triangulator_([this](uint64_t steps) { model_.budget.triangulation.spend(steps, lines_); }) {}

    Scene load() {
        while (lines_.next_line()) model_.options.attempt("skips the line", [&] { read_statement(lines_.keyword()); });
        std::vector<ObjGeometry::Batch> batches = geometry_.finish();

        MaterialLibrary library(model_);
        bool has_libraries = !library_names_.empty();
        if (!has_libraries && material_names_.size() > 1)
            tolerate(material_names_[1].where, "no 'mtllib' names a material library", "draws it plain");
        for (const Mention& mention : library_names_) {
            if (material_names_.size() > 1)
                has_libraries &= read_library(library, mention);
            else
                warn(DiagnosticKind::fallback, mention.where,
                     format_text("'{}' is never used, since no 'usemtl' names a material", mention.name));
        }
        std::map<size_t, Id<Material>> materials{{0, {}}};
        for (const ObjGeometry::Batch& batch : batches) {
            const auto [entry, is_new] = materials.try_emplace(batch.material);
            const auto& [name, where] = material_names_[batch.material];
            if (is_new) entry->second = library.material(name);
            if (is_new && !entry->second && has_libraries)
                tolerate(where, format_text("no material library defines '{}'", name), "draws it plain");
        }
        library.finish();
        std::vector<RawMesh> meshes;
        meshes.reserve(batches.size());
        for (ObjGeometry::Batch& batch : batches)
            meshes.push_back({std::move(batch.mesh), materials[batch.material], std::move(batch.face_sizes)});
        return model_.finish(std::move(meshes));
    }

private:
    struct Mention {
        std::string name;
        std::string where;
    };

    /// Whether the file was there.
    bool read_library(MaterialLibrary& library, const Mention& mention) {
        NamedFile file;
        const auto read = [&] { file = read_named_file(unquoted(mention.name), model_.path, model_.files); };
        if (!model_.options.attempt("draws its materials plain", [&] { blame(mention.where, read); })) return false;
        model_.budget.bytes.spend(file.bytes.size(), lines_);
        library.read(file.bytes, file.path);
        return true;
    }

    void read_statement(std::string_view keyword) {
        const char letter = keyword.size() == 1 ? keyword[0] : '\0';
        if (letter == 'v') return read_position();
        if (letter == 'f') return read_element(Topology::triangles, 3);
        if (keyword == "vt") return read_uv();
        if (keyword == "vn") return read_normal();
        if (letter == 'l') return read_element(Topology::lines, 2);
        if (letter == 'p') return read_element(Topology::points, 1);
        if (letter == 's') return read_smoothing_group();
        if (keyword == "usemtl") return use_material(std::string(lines_.rest()));
        if (keyword == "mtllib") return name_libraries(lines_.rest());
        if (keyword == "g" || keyword == "o" || keyword == "mg" || keyword == "usemap" || has_warned_) return;
        tolerate(lines_.where(), format_text("'{}' is not supported", keyword.substr(0, 20)),
                 "skips it, and any other such statement");
        has_warned_ = true;
    }

    glm::dvec3 read_triple() {
        return glm::dvec3{lines_.number_or_nan(), lines_.number_or_nan(), lines_.number_or_nan()};
    }

    // Each of these three adds its item before it reads it, so that a line that is skipped keeps its number.

    /// "v X Y Z" may go on with a weight, which only curves use, or with a colour.
    void read_position() {
        Vertices& lists = geometry_.lists;
        listed_.spend(1, lines_);
        lists.positions.emplace_back(NAN);
        lists.positions.back() = model_.local(read_triple(), lines_);
        std::array<double, 4> more{};
        size_t count = 0;
        while (count < more.size() && !lines_.at_line_end()) more[count++] = lines_.number_or_nan();
        if (count == 2 || !lines_.at_line_end()) lines_.fail("expected a position, with a weight or a colour at most");
        if (count < 3) return;
        const glm::dvec3 color(more[0], more[1], more[2]);
        colors_are_bytes_ = colors_are_bytes_ || std::max({color.r, color.g, color.b}) >= 2;
        lists.colors.resize(lists.positions.size(), glm::vec4(1));
        lists.colors.back() = vertex_color(colors_are_bytes_ ? color / 255.0 : color);
    }

    void read_uv() {
        listed_.spend(1, lines_);
        glm::vec2& uv = geometry_.lists.uvs[0].emplace_back(0, 1);
        uv = glm::dvec2{lines_.number_or_nan(), lines_.at_line_end() ? 1 : 1 - lines_.number_or_nan()};
    }

    void read_normal() {
        listed_.spend(1, lines_);
        geometry_.lists.normals.emplace_back(0);
        geometry_.lists.normals.back() = read_triple();
    }

    /// Indices count from 1, or back from the latest when they are negative.
    [[nodiscard]] uint32_t list_place(std::string_view text, size_t count, std::string_view kind) const {
        const int64_t index = lines_.to_integer(text);
        const auto size = static_cast<int64_t>(count);
        if (index == 0 || index > size || index < -size)
            lines_.fail(format_text("index {} is out of range: there are {} {}, counted from 1", index, count, kind));
        return static_cast<uint32_t>(index < 0 ? size + index : index - 1);
    }

    ObjCorner read_corner() {
        std::string_view text = lines_.word();
        const auto take = [&] {
            const std::string_view part(text.begin(), std::ranges::find(text, '/'));
            text.remove_prefix(std::min(part.size() + 1, text.size()));
            return part;
        };
        const Vertices& lists = geometry_.lists;
        ObjCorner corner{list_place(take(), lists.positions.size(), "vertices")};
        if (const auto uv = take(); !uv.empty()) corner.uv = list_place(uv, lists.uvs[0].size(), "texture coordinates");
        if (!text.empty()) corner.normal = list_place(text, lists.normals.size(), "normals");
        return corner;
    }

    void read_element(Topology topology, size_t least) {
        corners_.clear();
        scratch_.clear();
        while (!lines_.at_line_end()) {
            model_.budget.indices.spend(corners_.size() < least ? 1 : least, lines_);
            corners_.push_back(read_corner());
        }
        if (corners_.size() < least)
            lines_.fail(format_text("expected at least {} vertices, found {}", least, corners_.size()));
        for (uint32_t at = 0; at < corners_.size(); ++at) {
            if (topology == Topology::lines && at > 1) scratch_.push_back(at - 1);
            scratch_.push_back(topology == Topology::triangles ? corners_[at].position : at);
        }
        const std::span<const uint32_t> order =
            topology == Topology::triangles ? triangulator_.split(scratch_, geometry_.lists.positions) : scratch_;
        model_.budget.vertices.spend(geometry_.add(topology, corners_, order, material_, smoothing_group_), lines_);
    }

    void read_smoothing_group() {
        const std::string group = to_lower(lines_.word());
        if (group.empty() || group == "off" || group == "on")
            smoothing_group_ = group == "on" ? 1 : 0;
        else
            smoothing_group_ = static_cast<uint32_t>(lines_.to_integer(group));
    }

    void use_material(const std::string& name) {
        const auto [entry, is_new] = material_numbers_.try_emplace(name, material_names_.size());
        if (is_new) material_names_.push_back({name, lines_.where()});
        material_ = entry->second;
    }

    /// Spaces part the names, by the specification, but exporters also leave them within one.
    void name_libraries(std::string_view names) {
        constexpr std::string_view name_end = ".mtl ";
        const std::string lower = to_lower(names);
        for (size_t start = 0; start < names.size();) {
            const size_t end = std::min(lower.find(name_end, start), names.size()) + name_end.size();
            const std::string name(trim(names.substr(start, end - start)));
            if (named_libraries_.insert(name).second) library_names_.push_back({name, lines_.where()});
            start = end;
        }
    }

    LineReader lines_;
    PlainModel model_;
    LocalQuota listed_{limits::scene_vertices, "positions, normals and texture coordinates"};
    Triangulator triangulator_;
    ObjGeometry geometry_;
    std::vector<ObjCorner> corners_;
    std::vector<uint32_t> scratch_;

    std::vector<Mention> library_names_;
    std::set<std::string> named_libraries_;
    std::vector<Mention> material_names_{Mention()};                // the first is no material
    std::map<std::string, size_t> material_numbers_{{"(null)", 0}}; // as Blender writes it
    size_t material_ = 0;
    uint32_t smoothing_group_ = 0;
    bool colors_are_bytes_ = false;
    bool has_warned_ = false;
};

} // namespace

Scene parse_obj(std::string_view text, const Path& path, const FileReader& files, const ModelOptions& options) {
    return ObjLoader(text, path, files, options).load();
}

} // namespace frameproof
