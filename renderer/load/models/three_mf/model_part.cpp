#include "renderer/load/models/three_mf/model_part.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/utf8.h"
#include "renderer/image/color.h"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <set>

namespace frameproof::three_mf {
namespace {

bool is_supported(std::string_view extension) {
    constexpr std::string_view supported[] = {"/core/2015/02", "/material/2015/02", "/production/2015/06",
                                              "/trianglesets/2021/07"};
    return std::ranges::any_of(supported, [&](std::string_view end) { return extension.ends_with(end); });
}

std::vector<std::string_view> words_of(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    std::vector<std::string_view> words;
    for (size_t at = 0; (at = text.find_first_not_of(spaces, at)) != std::string_view::npos; at += words.back().size())
        words.push_back(text.substr(at, text.find_first_of(spaces, at) - at));
    return words;
}

uint32_t to_whole_number(const XmlReader& xml, std::string_view name, std::string_view text) {
    std::string_view digits = trim(text);
    if (digits.starts_with('+')) digits.remove_prefix(1);
    uint32_t value = absent;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, value).ptr != end || value == absent)
        xml.fail(format_text("{}: expected a whole number from 0, found '{}'", name, text));
    return value;
}

std::string_view required(const XmlReader& xml, std::string_view name) {
    const auto text = xml.attribute(name);
    if (!text) xml.fail(format_text("<{}> lacks its attribute '{}'", xml.name(), name));
    return *text;
}

class PartReader {
public:
    PartReader(std::string_view text, const std::string& where, PlainModel& model)
        : xml_(text, where), model_(model), part_{where} {}

    ModelPart read() {
        read_root();
        for_each_child([&](std::string_view name) {
            if (name == "resources") for_each_child([&](std::string_view resource) { read_resource(resource); });
            if (name == "build") for_each("item", [&] { part_.build.push_back(reference()); });
        });
        return std::move(part_);
    }

private:
    /// Gives `visit` each name without its prefix, unless that is of a namespace that we lack.
    void for_each_child(const auto& visit) {
        xml_.for_each_child([&] {
            const std::string_view name = xml_.name();
            const size_t colon = name.find(':');
            visit(colon == std::string_view::npos || foreign_prefixes_.contains(name.substr(0, colon))
                      ? name
                      : name.substr(colon + 1));
        });
    }

    void for_each(std::string_view wanted, const auto& read_child) {
        for_each_child([&](std::string_view name) {
            if (name == wanted) read_child();
        });
    }

    [[nodiscard]] double to_number(std::string_view name, std::string_view text) const {
        const auto value = parse_number(text);
        if (!value || std::abs(*value) > FLT_MAX)
            xml_.fail(format_text("{}: expected a finite number, found '{}'{}", name, text,
                                  text.find(',') == std::string_view::npos ? "" : "; 3MF has no decimal comma"));
        return *value;
    }

    [[nodiscard]] float number(std::string_view name) const {
        return static_cast<float>(to_number(name, required(xml_, name)));
    }

    [[nodiscard]] float fraction(std::string_view name, float otherwise) const {
        return xml_.attribute(name) ? std::clamp(number(name), 0.0F, 1.0F) : otherwise;
    }

    [[nodiscard]] std::vector<uint32_t> whole_numbers(std::string_view name) const {
        std::vector<uint32_t> values;
        for (const std::string_view word : words_of(required(xml_, name)))
            values.push_back(to_whole_number(xml_, name, word));
        return values;
    }

    [[nodiscard]] glm::vec4 color(std::string_view name) const {
        const std::string_view text = trim(required(xml_, name));
        const auto levels = parse_hex_color(text);
        if (!levels) xml_.fail(format_text("{}: expected #RRGGBB or #RRGGBBAA, found '{}'", name, text));
        return {from_srgb8(levels->r), from_srgb8(levels->g), from_srgb8(levels->b), levels->a / 255.0F};
    }

    template <class T>
    T choice(std::string_view name, T otherwise, std::initializer_list<std::pair<std::string_view, T>> choices) const {
        const auto text = xml_.attribute(name);
        if (!text) return otherwise;
        std::vector<std::string_view> known;
        for (const auto& [word, value] : choices) {
            if (word == trim(*text)) return value;
            known.push_back(word);
        }
        xml_.fail(format_text("{}: '{}' is unknown{}", name, *text, suggest(*text, known)));
    }

    void read_root() {
        if (xml_.name() != "model" && !xml_.name().ends_with(":model"))
            xml_.fail(format_text("expected <model>, found <{}>", xml_.name()));
        part_.millimetres = choice("unit", 1.0,
                                   {{"micron", 0.001},
                                    {"millimeter", 1},
                                    {"centimeter", 10},
                                    {"inch", 25.4},
                                    {"foot", 304.8},
                                    {"meter", 1000}});
        constexpr std::string_view declaration = "xmlns:";
        for (const auto& [name, value] : xml_.attributes())
            if (name.starts_with(declaration))
                (is_supported(value) ? own_prefixes_ : foreign_prefixes_)
                    .emplace(name.substr(declaration.size()), value);
        for (const std::string_view prefix : words_of(xml_.attribute("requiredextensions").value_or(""))) {
            if (own_prefixes_.contains(prefix)) continue;
            const auto found = foreign_prefixes_.find(prefix);
            model_.options.tolerate(xml_.where(),
                                    format_text("it requires the extension {}, which is not supported",
                                                found == foreign_prefixes_.end() ? prefix : found->second),
                                    "draws the model without it");
        }
    }

    void read_resource(std::string_view name) {
        using enum PropertyGroup::Kind;
        const auto id = [&] {
            model_.budget.nodes.spend(1, xml_);
            const ResourceId given = whole_number(xml_, "id");
            if (!ids_.insert(given).second) xml_.fail(format_text("two resources have the id {}", given));
            return given;
        };
        const auto add = [&](auto& resources, const auto& read_one) {
            const ResourceId given = id();
            resources[given] = read_one();
        };
        if (name == "object") add(part_.objects, [&] { return read_object(); });
        if (name == "basematerials") add(part_.groups, [&] { return read_colors(materials, "base", "displaycolor"); });
        if (name == "colorgroup") add(part_.groups, [&] { return read_colors(colors, "color", "color"); });
        if (name == "compositematerials") add(part_.groups, [&] { return read_composites(); });
        if (name == "texture2dgroup") add(part_.groups, [&] { return read_coordinates(); });
        if (name == "multiproperties") add(part_.groups, [&] { return read_layers(); });
        if (name == "texture2d") add(part_.textures, [&] { return read_texture(); });
        if (name.ends_with("displayproperties")) add(part_.displays, [&] { return read_displays(); });
    }

    Reference reference() {
        model_.budget.nodes.spend(1, xml_);
        Reference made{.object = whole_number(xml_, "objectid"), .place = xml_.place()};
        for (const auto& [name, value] : xml_.attributes())
            if (name.ends_with(":path")) made.part = value;
        const auto words = words_of(xml_.attribute("transform").value_or(""));
        if (!words.empty() && words.size() != 12)
            xml_.fail(format_text("transform: expected 12 numbers, found {}", words.size()));
        for (int at = 0; at < std::ssize(words); ++at)
            made.transform[at / 3][at % 3] = to_number("transform", words[at]);
        return made;
    }

    Object read_object() {
        Object object{xml_.place()};
        object.property.group = whole_number(xml_, "pid", absent);
        for (const auto& [name, value] : xml_.attributes()) {
            if (name.ends_with("resolution") && (value == "lowres" || value == "obfuscated")) object.is_stand_in = true;
            if (name.ends_with(":slicestackid")) // the specification's own samples have only a box beside them
                warn(DiagnosticKind::fallback, part_.where, "drawing the objects' meshes in place of their slices");
        }
        object.property.entries.fill(whole_number(xml_, "pindex", 0));
        for_each_child([&](std::string_view name) {
            if (name == "mesh") read_mesh(object);
            if (name == "components") for_each("component", [&] { object.components.push_back(reference()); });
            if (name == "metadatagroup") for_each("metadata", [&] { read_cura_setting(object); });
            note_other_shape(object, name);
        });
        return object;
    }

    /// Writers often fail to list these extensions as required.
    static void note_other_shape(Object& object, std::string_view name) {
        constexpr std::string_view shapes[] = {"beamlattice", "booleanshape", "displacementmesh", "levelset",
                                               "mirrormesh"};
        if (std::ranges::any_of(shapes, [&](std::string_view shape) { return name.ends_with(shape); }))
            object.unsupported = name;
    }

    void read_cura_setting(Object& object) {
        const auto name = xml_.attribute("name");
        if (name != "cura:anti_overhang_mesh" && name != "cura:cutting_mesh" && name != "cura:infill_mesh") return;
        std::string value;
        xml_.for_each_child([] {}, &value);
        object.is_modifier = object.is_modifier || trim(value) == "True";
    }

    void read_mesh(Object& object) {
        for_each_child([&](std::string_view name) {
            if (name == "vertices")
                for_each("vertex", [&] {
                    model_.budget.vertices.spend(1, xml_);
                    object.positions.push_back({number("x"), number("y"), number("z")});
                });
            if (name == "triangles") for_each("triangle", [&] { read_triangle(object); });
            note_other_shape(object, name);
        });
    }

    void read_triangle(Object& object) {
        model_.budget.indices.spend(3, xml_);
        std::array<uint32_t, 3> corners{};
        const auto read_corners = [&] {
            corners = {whole_number(xml_, "v1"), whole_number(xml_, "v2"), whole_number(xml_, "v3")};
            if (const uint32_t most = std::ranges::max(corners); most >= object.positions.size())
                xml_.fail(
                    format_text("index {} is out of range: there are {} vertices", most, object.positions.size()));
        };
        // A slicer's settings count the triangles, so one that is left out keeps its place.
        if (!model_.options.attempt("leaves the triangle out", read_corners)) corners.fill(absent);
        object.indices.insert(object.indices.end(), corners.begin(), corners.end());
        if (xml_.attributes().size() <= 3) return;

        if (xml_.attribute("paint_color") || xml_.attribute("slic3rpe:mmu_segmentation")) object.is_painted = true;
        const uint32_t first = whole_number(xml_, "p1", absent);
        if (first == absent) return;
        const ResourceId group = whole_number(xml_, "pid", object.property.group);
        object.properties.resize(object.indices.size() / 3, object.property);
        object.properties.back() = {group, {first, whole_number(xml_, "p2", first), whole_number(xml_, "p3", first)}};
    }

    /// The specification's own samples name display properties on an entry, and its schema on the group.
    void add_color(PropertyGroup& group, const glm::vec4& value, ResourceId display) {
        group.colors.push_back(value);
        group.displays.push_back(whole_number(xml_, "displaypropertiesid", display));
        ++group.size;
    }

    PropertyGroup read_colors(PropertyGroup::Kind kind, std::string_view element, std::string_view attribute) {
        PropertyGroup group{kind};
        const ResourceId display = whole_number(xml_, "displaypropertiesid", absent);
        for_each(element, [&] { add_color(group, color(attribute), display); });
        return group;
    }

    PropertyGroup read_composites() {
        const auto bases = part_.groups.find(whole_number(xml_, "matid"));
        if (bases == part_.groups.end() || bases->second.kind != PropertyGroup::Kind::materials)
            xml_.fail("matid: no <basematerials> before this has that id");
        std::vector<glm::vec4> parts;
        for (const uint32_t entry : whole_numbers("matindices")) {
            if (entry >= bases->second.size) xml_.fail(format_text("matindices: there is no material {}", entry));
            parts.push_back(bases->second.colors[entry]);
        }
        if (parts.empty()) xml_.fail("matindices: it is empty");
        glm::vec4 mean(0);
        for (const glm::vec4& part : parts) mean += part / static_cast<float>(parts.size());

        PropertyGroup group;
        const ResourceId display = whole_number(xml_, "displaypropertiesid", absent);
        for_each("composite", [&] {
            const auto shares = words_of(required(xml_, "values"));
            glm::dvec4 sum(0);
            double total = 0;
            for (size_t at = 0; at < std::min(shares.size(), parts.size()); ++at) {
                const double share = std::max(to_number("values", shares[at]), 0.0);
                sum += share * glm::dvec4(parts[at]);
                total += share;
            }
            add_color(group, total > 0 ? glm::vec4(sum / total) : mean, display);
        });
        return group;
    }

    PropertyGroup read_coordinates() {
        PropertyGroup group{.kind = PropertyGroup::Kind::coordinates, .texture = whole_number(xml_, "texid")};
        if (xml_.attribute("displaypropertiesid"))
            warn(DiagnosticKind::fallback, xml_.where(), "drawing the texture without its maps of gloss and metal");
        for_each("tex2coord", [&] { group.uvs.push_back({number("u"), 1 - number("v")}); });
        group.size = group.uvs.size();
        return group;
    }

    PropertyGroup read_layers() {
        constexpr size_t most_layers = 16;
        PropertyGroup group{PropertyGroup::Kind::layers};
        const auto methods = words_of(xml_.attribute("blendmethods").value_or(""));
        for (const ResourceId id : whole_numbers("pids")) {
            const size_t below = group.layers.size();
            group.layers.push_back({id, below > 0 && below <= methods.size() && methods[below - 1] == "multiply"});
        }
        if (group.layers.empty() || group.layers.size() > most_layers)
            xml_.fail(format_text("pids: expected 1 to {} layers, found {}", most_layers, group.layers.size()));
        for_each("multi", [&] {
            std::vector<uint32_t> entries = whole_numbers("pindices");
            entries.resize(group.layers.size()); // those that are missing are 0
            group.layer_entries.insert(group.layer_entries.end(), entries.begin(), entries.end());
            ++group.size;
        });
        return group;
    }

    [[nodiscard]] TextureFile read_texture() const {
        const auto wrap = [&](std::string_view name) {
            using enum Wrap;
            return choice(name, repeat, {{"wrap", repeat}, {"mirror", mirror}, {"clamp", clamp}, {"none", border}});
        };
        const Filter filter = xml_.attribute("filter") == "nearest" ? Filter::nearest : Filter::linear;
        return {std::string(required(xml_, "path")),
                {.magnify = filter, .minify = filter, .wrap_u = wrap("tilestyleu"), .wrap_v = wrap("tilestylev")}};
    }

    std::vector<Material> read_displays() {
        std::vector<Material> displays;
        for_each_child([&](std::string_view name) {
            model_.budget.nodes.spend(1, xml_);
            Material& material = displays.emplace_back(plain_material());
            if (name == "pbmetallic") {
                material.metallic = fraction("metallicness", 0);
                material.roughness = fraction("roughness", 1);
            } else if (name == "pbspecular") {
                material.shading = Shading::specular_glossiness;
                material.specular_color = xml_.attribute("specularcolor") ? color("specularcolor") : glm::vec4(0.04F);
                material.roughness = 1 - fraction("glossiness", 0);
            } else if (name == "translucent") {
                material.transmission = 1;
                material.roughness = fraction("roughness", 0);
                if (const auto indices = words_of(xml_.attribute("refractiveindex").value_or("")); !indices.empty())
                    material.ior = static_cast<float>(std::clamp(to_number("refractiveindex", indices[0]), 1.0, 10.0));
            }
        });
        return displays;
    }

    XmlReader xml_;
    PlainModel& model_;
    ModelPart part_;
    std::map<std::string_view, std::string> own_prefixes_; // each with its namespace
    std::map<std::string_view, std::string> foreign_prefixes_;
    std::set<ResourceId> ids_;
};

} // namespace

uint32_t whole_number(const XmlReader& xml, std::string_view name, std::optional<uint32_t> otherwise) {
    return otherwise && !xml.attribute(name) ? *otherwise : to_whole_number(xml, name, required(xml, name));
}

std::string read_xml(ZipArchive& archive, std::string_view name) {
    return decode_text(archive.read(name), archive.where(name));
}

ModelPart read_model_part(ZipArchive& archive, std::string_view name, PlainModel& model) {
    const std::string text = read_xml(archive, name);
    const TimedPhase phase("parse 3MF");
    return PartReader(text, archive.where(name), model).read();
}

} // namespace frameproof::three_mf
