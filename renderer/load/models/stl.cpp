#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/load/models/common/bytes.h"
#include "renderer/load/models/formats.h"
#include "renderer/load/models/line_reader.h"
#include "renderer/load/models/plain_model.h"

#include <cmath>

// Facet normals are ignored: they are often zero or wrong, and flat shading gives what they should have been.
namespace frameproof {
namespace {

constexpr size_t stl_header_size = 84;
constexpr size_t stl_facet_size = 50;

uint64_t declared_facet_count(std::string_view bytes) {
    return load_unaligned<uint32_t>(bytes.data() + stl_header_size - 4);
}

/// Binary files may begin with "solid" too, but the count of their facets holds a zero byte or matches their size.
bool is_binary_stl(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return false;
    return bytes.substr(0, stl_header_size).find('\0') != std::string_view::npos ||
           (bytes.size() >= stl_header_size &&
            bytes.size() == stl_header_size + declared_facet_count(bytes) * stl_facet_size);
}

/// Materialise Magics names a colour in the header, and clears the top bit of a facet that has its own, red lowest.
/// VisCAM and SolidView set the top bit, and put blue lowest.
std::vector<glm::vec4> facet_colors(std::string_view bytes, size_t facets) {
    const size_t tag = bytes.substr(0, stl_header_size - 8).find("COLOR=");
    const bool magics = tag != std::string_view::npos;
    const glm::vec4 shared = vertex_color(
        magics ? glm::dvec3(load_unaligned<glm::vec<3, uint8_t>>(bytes.data() + tag + 6)) / 255.0 : glm::dvec3(0.75));
    std::vector<glm::vec4> colors(magics ? 3 * facets : 0, shared);
    for (size_t facet = 0; facet < facets; ++facet) {
        const auto bits = load_unaligned<uint16_t>(bytes.data() + stl_header_size + (facet + 1) * stl_facet_size - 2);
        if ((bits >> 15 == 1) == magics) continue;
        const glm::dvec3 levels = glm::dvec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.0;
        colors.resize(3 * facets, shared);
        std::fill_n(&colors[3 * facet], 3, vertex_color(magics ? levels : glm::dvec3(levels.z, levels.y, levels.x)));
    }
    return colors;
}

Mesh read_binary_stl(std::string_view bytes, const Path& path, PlainModel& model) {
    if (bytes.size() < stl_header_size) BytePlace{path, bytes.size()}.fail("the file is cut short within its header");
    const uint64_t facets = declared_facet_count(bytes);
    if (bytes.size() < stl_header_size + facets * stl_facet_size)
        BytePlace{path, bytes.size()}.fail(
            format_text("the file is cut short: its header promises {} triangles", facets));
    model.budget.vertices.spend(3 * facets, BytePlace{path, stl_header_size - 4});

    Mesh mesh;
    mesh.vertices.positions.reserve(3 * facets);
    for (size_t vertex = 0; vertex < 3 * facets; ++vertex) {
        const size_t offset = stl_header_size + vertex / 3 * stl_facet_size + (1 + vertex % 3) * sizeof(glm::vec3);
        const glm::dvec3 position = load_unaligned<glm::vec3>(bytes.data() + offset);
        if (!std::isfinite(position.x + position.y + position.z))
            BytePlace{path, offset}.fail(format_text("a vertex of triangle {} is not finite", vertex / 3));
        mesh.vertices.positions.push_back(model.local(position));
    }
    mesh.vertices.colors = facet_colors(bytes, facets);
    return mesh;
}

Mesh read_text_stl(std::string_view text, const Path& path, PlainModel& model) {
    LineReader lines(text, path);
    Mesh mesh;
    std::vector<glm::vec3>& positions = mesh.vertices.positions;
    bool in_solid = false;
    size_t facet_start = 0;
    while (!lines.at_line_end() || lines.next_line()) {
        const std::string_view written = lines.word();
        const std::string word = to_lower(written);
        if (!in_solid && word != "solid") lines.fail_expecting("'solid'", written);
        if (word == "vertex") {
            model.budget.vertices.spend(1, lines);
            positions.push_back(model.local(glm::dvec3{lines.number(), lines.number(), lines.number()}));
        } else if (word == "endloop" || word == "endsolid") {
            if (positions.size() - facet_start != (word == "endloop" ? 3 : 0))
                lines.fail(format_text("expected a facet of 3 vertices and 'endloop', found {} and '{}'",
                                       positions.size() - facet_start, word));
            facet_start = positions.size();
        } else if (word == "normal") {
            for (int axis = 0; axis < 3; ++axis) lines.word();
        } else if (word != "solid" && word != "color" && word != "facet" && word != "outer" && word != "loop" &&
                   word != "endfacet") {
            lines.fail_expecting("an STL keyword", written);
        }
        if (word == "solid" || word == "endsolid" || word == "color") {
            in_solid = word != "endsolid";
            lines.rest();
        }
    }
    if (in_solid) lines.fail_expecting("'endsolid'", "");
    return mesh;
}

} // namespace

Scene parse_stl(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options) {
    PlainModel model(path, files, options);
    model.add(is_binary_stl(bytes) ? read_binary_stl(bytes, path, model) : read_text_stl(bytes, path, model));
    return model.finish();
}

} // namespace frameproof
