#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"
#include "renderer/load/models/common/bytes.h"
#include "renderer/load/models/formats.h"
#include "renderer/load/models/line_reader.h"
#include "renderer/load/models/plain_model.h"

#include <algorithm>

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
    if (is_utf16(bytes)) return false;
    return bytes.substr(0, stl_header_size).find('\0') != std::string_view::npos ||
           (bytes.size() >= stl_header_size &&
            bytes.size() == stl_header_size + declared_facet_count(bytes) * stl_facet_size);
}

uint16_t facet_attribute(std::string_view bytes, size_t facet) {
    return load_unaligned<uint16_t>(bytes.data() + stl_header_size + (facet + 1) * stl_facet_size - 2);
}

/// Materialise Magics names a colour in the header, and clears the top bit of a facet that has its own, red lowest.
/// VisCAM and SolidView set the top bit, and put blue lowest. Other programs set or clear it and mean nothing by it,
/// so black on every facet is no colour.
std::vector<glm::vec4> facet_colors(std::string_view bytes, size_t facets) {
    const size_t tag = bytes.substr(0, stl_header_size - 8).find("COLOR=");
    const bool magics = tag != std::string_view::npos;
    const glm::vec4 shared = vertex_color(
        magics ? glm::dvec3(load_unaligned<glm::vec<3, uint8_t>>(bytes.data() + tag + 6)) / 255.0 : glm::dvec3(0.75));
    std::vector<glm::vec4> colors(magics ? 3 * facets : 0, shared);
    size_t black = 0;
    while (black < facets && facet_attribute(bytes, black) == (magics ? 0 : 0x8000)) ++black;
    if (black == facets) return colors;
    for (size_t facet = 0; facet < facets; ++facet) {
        const uint16_t bits = facet_attribute(bytes, facet);
        if ((bits >> 15 == 1) == magics) continue;
        const glm::dvec3 levels = glm::dvec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.0;
        colors.resize(3 * facets, shared);
        std::fill_n(&colors[3 * facet], 3, vertex_color(magics ? levels : glm::dvec3(levels.z, levels.y, levels.x)));
    }
    return colors;
}

/// The header's count, checked against the file's length.
uint64_t facet_count(std::string_view bytes, const PlainModel& model) {
    const BytePlace end{model.path, bytes.size()};
    if (bytes.size() < stl_header_size) end.fail("the file is cut short within its header");
    const uint64_t declared = declared_facet_count(bytes);
    const uint64_t room = (bytes.size() - stl_header_size) / stl_facet_size;
    const bool fills_file = bytes.size() == stl_header_size + room * stl_facet_size;
    if (declared == room) return room;
    if (fills_file && (declared == 0 || declared == UINT32_MAX)) { // a program that streams its facets cannot go back
        warn(DiagnosticKind::fallback, to_utf8(model.path),
             format_text("the header's count of triangles is not set; the file's length says {}", room));
        return room;
    }
    if (declared > room) {
        model.options.tolerate(end.where(),
                               format_text("the file is cut short: its header promises {} triangles", declared),
                               format_text("draws the {} that are there", room));
        return room;
    }
    const std::string fault =
        format_text("the header counts {} triangles, and the file has room for {}", declared, room);
    if (fills_file) {
        tolerate(to_utf8(model.path), fault, "draws them all");
        return room;
    }
    warn(DiagnosticKind::fallback, to_utf8(model.path),
         fault + "; skipping the rest, which is no whole number of triangles");
    return declared;
}

Mesh read_binary_stl(std::string_view bytes, PlainModel& model) {
    const uint64_t facets = facet_count(bytes, model);
    model.budget.vertices.spend(3 * facets, BytePlace{model.path, stl_header_size - 4});

    Mesh mesh;
    std::vector<glm::vec3>& positions = mesh.vertices.positions;
    positions.resize(3 * facets);
    for (size_t facet = 0; facet < facets; ++facet)
        for (size_t corner = 0; corner < 3; ++corner) {
            const size_t offset = stl_header_size + facet * stl_facet_size + (1 + corner) * sizeof(glm::vec3);
            const auto axis = [&](size_t at) { return load_unaligned<float>(&bytes[offset + at * sizeof(float)]); };
            positions[3 * facet + corner] = model.local({axis(0), axis(1), axis(2)}, BytePlace{model.path, offset});
        }
    mesh.vertices.colors = facet_colors(bytes, facets);
    return mesh;
}

class TextStlReader {
public:
    TextStlReader(std::string_view text, PlainModel& model) : lines_(text, model.path), model_(model) {}

    Mesh read() {
        while (!lines_.at_line_end() || lines_.next_line()) {
            if (!in_solid_ && positions_.empty())
                read_statement(); // what does not begin as STL is no STL
            else if (!model_.options.attempt("skips the line", [&] { read_statement(); }))
                lines_.rest();
        }
        if (in_solid_)
            model_.options.attempt("draws the whole facets", [&] { lines_.fail_expecting("'endsolid'", ""); });
        positions_.resize(facet_start_);
        return {Topology::triangles, {std::move(positions_)}};
    }

private:
    void read_statement() {
        const std::string_view written = lines_.word();
        std::string word = to_lower(written);
        if (word == "end") word += to_lower(lines_.word()); // as in "end loop"
        if (!in_solid_ && word != "solid") lines_.fail_expecting("'solid'", written);
        if (word == "vertex") {
            model_.budget.vertices.spend(1, lines_);
            positions_.push_back(
                model_.local({lines_.number_or_nan(), lines_.number_or_nan(), lines_.number_or_nan()}, lines_));
        } else if (word == "endloop" || word == "endsolid") {
            end_facet(word);
        } else if (word == "normal") {
            for (int axis = 0; axis < 3; ++axis) lines_.word();
        } else if (word != "solid" && word != "color" && word != "facet" && word != "outer" && word != "loop" &&
                   word != "endfacet") {
            lines_.fail_expecting("an STL keyword", written);
        }
        if (word == "solid" || word == "endsolid" || word == "color") {
            in_solid_ = word != "endsolid";
            lines_.rest();
        }
    }

    void end_facet(std::string_view word) {
        const size_t count = positions_.size() - facet_start_;
        if (count != (word == "endloop" ? 3 : 0)) {
            model_.options.tolerate(
                lines_.where(),
                format_text("expected a facet of 3 vertices and 'endloop', found {} and '{}'", count, word),
                "leaves the facet out");
            positions_.resize(facet_start_);
        }
        facet_start_ = positions_.size();
    }

    LineReader lines_;
    PlainModel& model_;
    std::vector<glm::vec3> positions_;
    size_t facet_start_ = 0;
    bool in_solid_ = false;
};

} // namespace

Scene parse_stl(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options) {
    PlainModel model(path, files, options);
    return model.finish(
        RawMesh{is_binary_stl(bytes) ? read_binary_stl(bytes, model) : TextStlReader(bytes, model).read()});
}

} // namespace frameproof
