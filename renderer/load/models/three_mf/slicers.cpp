#include "renderer/load/models/three_mf/model_part.h"

#include <algorithm>
#include <set>

namespace frameproof::three_mf {
namespace {

/// Calls `visit` at each <object> of a slicer's settings that the model has, with its children still to be read.
void for_each_object(ZipArchive& archive, std::string_view name, ModelPart& root, const auto& visit) {
    if (!archive.has(name)) return;
    const std::string text = read_xml(archive, name);
    XmlReader xml(text, archive.where(name));
    std::set<ResourceId> seen;
    xml.for_each_child([&] {
        if (xml.name() != "object") return;
        const auto found = root.objects.find(whole_number(xml, "id"));
        if (found != root.objects.end() && seen.insert(found->first).second) visit(xml, found->second);
    });
}

void tolerate_negative_volume(const XmlReader& xml, const ModelOptions& options) {
    options.tolerate(xml.where(), "a negative volume is to be cut from the part, which only a slicer does",
                     "draws the part uncut");
}

/// PrusaSlicer and its forks keep an object's volumes as ranges of the triangles of one mesh.
void remove_ranges(XmlReader& xml, Object& object, const ModelOptions& options) {
    size_t next = 0;
    xml.for_each_child([&] {
        if (xml.name() != "volume") return;
        const size_t first = 3 * size_t{whole_number(xml, "firstid")};
        const size_t end = 3 * (size_t{whole_number(xml, "lastid")} + 1);
        if (first < next || first > end || end > object.indices.size())
            xml.fail("the volume's triangles are not in the mesh, or are another volume's");
        next = end;
        bool is_printed = true;
        xml.for_each_child([&] {
            const auto key = xml.attribute("key");
            const auto value = xml.attribute("value");
            if ((key == "modifier" && value == "1") || (key == "volume_type" && value != "ModelPart"))
                is_printed = false;
            if (key == "volume_type" && value == "NegativeVolume") tolerate_negative_volume(xml, options);
        });
        if (!is_printed) std::ranges::fill(std::span(object.indices).subspan(first, end - first), absent);
    });
}

/// Bambu Studio and OrcaSlicer keep them as components, in the same order. Two may share one mesh, and so one id.
void remove_components(XmlReader& xml, Object& object, const ModelOptions& options) {
    std::multimap<ResourceId, Reference*> unmatched;
    for (Reference& component : object.components) unmatched.emplace(component.object, &component);
    xml.for_each_child([&] {
        if (xml.name() != "part") return;
        const auto [first, end] = unmatched.equal_range(whole_number(xml, "id"));
        if (first == end) return;
        const std::string_view type = xml.attribute("subtype").value_or("normal_part");
        if (type == "negative_part") tolerate_negative_volume(xml, options);
        if (type != "normal_part") first->second->object = absent;
        unmatched.erase(first);
    });
    std::erase_if(object.components, [](const Reference& component) { return component.object == absent; });
}

} // namespace

void remove_slicer_volumes(ZipArchive& archive, ModelPart& root, const ModelOptions& options) {
    options.attempt("draws modifiers as if they were parts", [&] {
        for_each_object(archive, "Metadata/Slic3r_PE_model.config", root,
                        [&](XmlReader& xml, Object& object) { remove_ranges(xml, object, options); });
        for_each_object(archive, "Metadata/model_settings.config", root,
                        [&](XmlReader& xml, Object& object) { remove_components(xml, object, options); });
    });
}

} // namespace frameproof::three_mf
