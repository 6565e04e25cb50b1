#include "renderer/jobs/coverage.h"

#include "renderer/core/log.h"
#include "renderer/scene/scene.h"

#include <algorithm>

namespace frameproof {
namespace {

/// Reflection does not say whether a UAV is written, so one that was given contents may be only an input.
bool keeps_its_contents(const Drawing& drawing, const ShaderResource& resource, const std::string& name) {
    const Scene& scene = *drawing.input().scene;
    const auto* buffer = std::get_if<Id<Buffer>>(&resource);
    const auto* target = std::get_if<Id<Target>>(&resource);
    if (!(buffer && !scene.buffers[*buffer].contents.empty()) &&
        !(target && scene.targets[*target].start && scene.targets[*target].mips == 1))
        return false;
    const DiagnosticLog repeated({}, DiagnosticLog::Mode::silent);
    const Pixels start = drawing.contents_at_start(scene, name);
    Input input = drawing.input();
    input.settings.outputs = {name};
    const int frame = std::min(1, input.settings.frame_count() - 1); // nothing may move at time 0
    return drawing.variant(std::move(input)).submit({.index = frame}).output(name).bytes == start.bytes;
}

/// For each write, whether an output or the picture may be computed from it.
std::vector<bool> checked_writes(const std::vector<WriteInfo>& writes, bool with_picture, bool is_sequence) {
    std::vector<size_t> pending;
    for (size_t index = 0; index < writes.size(); ++index)
        for (const std::string& output : writes[index].outputs)
            if (with_picture || !output.empty()) pending.push_back(index);
    std::vector<bool> checked(writes.size());
    while (!pending.empty()) {
        const size_t index = pending.back();
        pending.pop_back();
        checked[index] = true;
        for (const WriteInfo::Source& source : writes[index].sources)
            if (!checked[source.write] && (is_sequence || !source.previous_frame)) pending.push_back(source.write);
    }
    return checked;
}

} // namespace

std::vector<std::pair<std::string, std::string>> unchecked_writes(const Drawing& drawing, bool with_picture) {
    const Scene& scene = *drawing.input().scene;
    if (drawing.user_passes().empty()) return {};
    // One mip level of what a pass writes is enough.
    std::set<std::pair<std::string, std::string>> reached;
    const std::vector<WriteInfo>& all = drawing.shot().writes();
    const std::vector<bool> checked = checked_writes(all, with_picture, drawing.input().settings.frame_count() > 1);
    for (size_t index = 0; index < all.size(); ++index) {
        if (!checked[index]) continue;
        reached.emplace(all[index].pass, all[index].resource);
        // The pass may only read, through a UAV, what another frame or pass has left there.
        for (const WriteInfo::Source& source : all[index].sources)
            reached.emplace(all[index].pass, all[source.write].resource);
    }
    std::vector<std::pair<std::string, std::string>> writes;
    for (const PassInfo& pass : drawing.user_passes())
        for (const std::string& name : pass.writes) {
            const std::optional<ShaderResource> resource = find_resource(scene, name);
            const auto* target = resource ? std::get_if<Id<Target>>(&*resource) : nullptr;
            // A depth buffer does its work within the pass.
            if (resource && !reached.contains({pass.name, name}) &&
                !(target && format_info(scene.targets[*target].format).is_depth()) &&
                !keeps_its_contents(drawing, *resource, name))
                writes.emplace_back(pass.name, name);
        }
    return writes;
}

} // namespace frameproof
