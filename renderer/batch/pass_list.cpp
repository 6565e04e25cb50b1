#include "renderer/batch/pass_list.h"

#include "renderer/scene/scene.h"

#include <algorithm>

namespace frameproof {
namespace {

/// The ids that take turns in it.
std::string ids_in(const Scene& scene, const ResourceView& view) {
    std::vector<std::string> ids;
    ids.reserve(view.turns.size());
    for (const ShaderResource& resource : view.turns) {
        const auto* target = std::get_if<Id<Target>>(&resource);
        const auto* buffer = std::get_if<Id<Buffer>>(&resource);
        const auto* own = std::get_if<FrameTexture>(&resource);
        ids.push_back(target   ? scene.targets[*target].name
                      : buffer ? scene.buffers[*buffer].name
                      : own    ? std::string(frame_texture_names[static_cast<size_t>(*own)])
                               : "(a texture)");
    }
    return join(ids, "/") + (view.mip ? format_text("@{}", *view.mip) : "");
}

Json::Object describe_pass(const Scene& scene, const UserPass& pass) {
    const ShaderCode& shader = pass.shader ? *pass.shader : pass.geometry->vertex;
    Json::Array targets;
    Json::Array bound;
    targets.reserve(pass.targets.size() + 1);
    for (const ResourceView& view : pass.targets) targets.emplace_back(ids_in(scene, view));
    if (pass.depth) targets.emplace_back(ids_in(scene, *pass.depth));
    if (pass.kind == UserPass::Kind::draw && targets.empty()) targets.emplace_back("output");
    for (const auto& binding : pass.bindings.resources)
        for (const ResourceView& view : binding.value) bound.emplace_back(ids_in(scene, view));
    return {{"name", pass.name},
            {"type", pass.kind == UserPass::Kind::compute ? "compute_pass"
                     : pass.geometry                      ? "draw_pass"
                                                          : "fullscreen_pass"},
            {"stage", pass.stage == UserPass::Stage::before_scene ? "before_scene" : "after_scene"},
            {"shader", to_utf8(relative_path(shader.file))},
            {"entry", shader.entry},
            {"repeat", pass.repeat},
            {"targets", std::move(targets)},
            {"resources", std::move(bound)}};
}

Json::Object describe_target(const Target& target) {
    return {{"name", target.name},
            {"type", "target"},
            {"format", format_info(target.format).name},
            target.size ? Json::Member{"size", Json::Array{target.size->width, target.size->height}}
                        : Json::Member{"scale", target.scale},
            {"layers", target.layers},
            {"mips", target.mips},
            {"samples", target.samples},
            {"persist", target.persist}};
}

/// Its name, and then the rest but for what is usual.
std::string listed_row(const Json::Object& item) {
    std::vector<std::string> parts;
    for (const auto& [key, member] : std::span(item).subspan(1)) {
        const auto* word = std::get_if<std::string>(&member.value);
        const std::string value = word ? *word : replace_all(to_json_text(member, false), "\"", "");
        if (value == "1" || value == "false" || value == "[]" || value == "after_scene") continue;
        parts.push_back(value == "true" ? key : word && key != "entry" ? value : format_text("{} {}", key, value));
    }
    return format_text("    {:<15} {}\n", std::get<std::string>(item.front().second.value), join(parts, ", "));
}

} // namespace

void list_passes_and_resources(const Scene& scene, Json::Object& json, std::string& text) {
    const auto add = [&](const char* key, const std::vector<Json::Object>& items) {
        json.emplace_back(key, Json::Array(items.begin(), items.end()));
        if (!items.empty()) text += format_text("  {}\n", key);
        for (const Json::Object& item : items) text += listed_row(item);
    };
    std::vector<Json::Object> passes;
    for (const UserPass::Stage stage : {UserPass::Stage::before_scene, UserPass::Stage::after_scene})
        for (const UserPass& pass : scene.passes)
            if (pass.stage == stage) passes.push_back(describe_pass(scene, pass));
    add("passes", passes);

    std::vector<Json::Object> resources;
    resources.reserve(scene.targets.size() + scene.buffers.size());
    for (const Target& target : scene.targets) resources.push_back(describe_target(target));
    for (const Buffer& buffer : scene.buffers)
        resources.push_back(
            {{"name", buffer.name}, {"type", "buffer"}, {"bytes", buffer.bytes}, {"persist", buffer.persist}});
    add("resources", resources);
}

} // namespace frameproof
