#include "renderer/load/models/gltf/asset.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/values.h"
#include "renderer/load/models/gltf/fields.h"

#include <algorithm>
#include <set>

namespace frameproof::gltf {
namespace {

constexpr std::string_view known_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp", // these two are metadata, with no effect on the picture
    "KHR_xmp_json_ld",
};

bool is_known_extension(std::string_view name) {
    return std::ranges::count(known_extensions, name) > 0;
}

/// Removes every use and mention of an extension. Returns whether there was one.
bool remove_extension(Json& json, const std::string& name) {
    size_t removed = 0;
    if (auto* items = std::get_if<Json::Array>(&json.value))
        for (Json& item : *items) removed += remove_extension(item, name) ? 1 : 0;
    auto* members = std::get_if<Json::Object>(&json.value);
    if (!members) return removed > 0;
    for (auto& [key, member] : *members) {
        if (auto* uses = std::get_if<Json::Object>(&member.value); uses && key == "extensions")
            removed += std::erase_if(*uses, [&](const Json::Member& use) { return use.first == name; });
        if (auto* names = std::get_if<Json::Array>(&member.value); names && key.starts_with("extensions"))
            removed += std::erase_if(*names, [&](const Json& item) {
                return std::holds_alternative<std::string>(item.value) && std::get<std::string>(item.value) == name;
            });
        removed += remove_extension(member, name) ? 1 : 0;
    }
    return removed > 0;
}

void ignore_extensions(Document& document, const ModelOptions& options) {
    for (const std::string& name : options.ignored_extensions)
        if (!remove_extension(document.json, name) && !is_known_extension(name))
            advise(
                to_utf8(document.path),
                format_text("--ignore-extension {}: the file does not use it, and frameproof does not know it", name));
}

} // namespace

void check_version_and_extensions(Document& document, const ModelOptions& options) {
    ignore_extensions(document, options);
    const Field root = document.root();
    const Field asset = root.at("asset");
    const Field version = asset.at("version");
    // Some exporters of glTF 1 wrote it as a number.
    if (const std::string text = typed_text(version); !text.starts_with("2.") && text != "2")
        version.fail(format_text("glTF {} is not supported; only version 2 is", text));
    if (const auto least = asset.find("minVersion"); least && least->text() != "2.0")
        least->fail(format_text("the file needs glTF {}; only 2.0 is supported", least->text()));

    std::set<std::string_view> seen;
    for (const Field& name : items_of(root, "extensionsRequired"))
        if (!is_known_extension(name.text()) && seen.insert(name.text()).second)
            options.tolerate(name.where(), format_text("the required extension {} is not supported", name.text()),
                             "draws without it");
    for (const Field& name : items_of(root, "extensionsUsed"))
        if (!is_known_extension(name.text()) && seen.insert(name.text()).second)
            warn(DiagnosticKind::fallback, to_utf8(root.document().path),
                 format_text("the optional extension {} is not supported; drawing without it", name.text()));
}

} // namespace frameproof::gltf
