#include "golden/run/case_frame.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/non_finite.h"
#include "renderer/scene/scene.h"

namespace frameproof {
namespace {

/// Without the "@2" of a mip level.
std::string resource_of(const std::string& output) {
    return output.substr(0, output.rfind('@'));
}

/// Empty if none of them writes it.
std::string last_writer(const std::vector<PassInfo>& passes, const std::string& output) {
    for (auto pass = passes.rbegin(); pass != passes.rend(); ++pass)
        if (std::ranges::count(pass->writes, output) + std::ranges::count(pass->writes, resource_of(output)) > 0)
            return pass->name;
    return "";
}

/// The passes on which those resources depend, in this frame or through one that persists.
std::set<std::string> contributing_passes(const std::vector<PassInfo>& passes, std::set<std::string> needed) {
    std::set<std::string> contributing;
    for (size_t known = SIZE_MAX; known != contributing.size();) {
        known = contributing.size();
        for (auto pass = passes.rbegin(); pass != passes.rend(); ++pass)
            if (std::ranges::any_of(pass->writes, [&](const std::string& name) { return needed.contains(name); })) {
                contributing.insert(pass->name);
                needed.insert(pass->reads.begin(), pass->reads.end());
            }
    }
    return contributing;
}

} // namespace

bool checks_picture(const Case& item, const Input& input, const std::vector<PassInfo>& passes, bool golden_exists) {
    if (std::ranges::count(item.expectations, "", &Expectation::of) > 0) return true;
    const bool draws = !input.scene->meshes.empty() || input.settings.skybox ||
                       !last_writer(user_passes(input, passes), "output").empty();
    return item.has_golden && (draws || golden_exists || input.settings.outputs.empty());
}

void warn_of_unchecked_passes(const Case& item, const Input& input, const std::vector<PassInfo>& passes,
                              bool with_picture) {
    const std::vector<PassInfo> own = user_passes(input, passes);
    std::set<std::string> checked;
    for (const std::string& id : input.settings.outputs) {
        checked.insert({id, resource_of(id)});
        const auto resource = find_resource(*input.scene, resource_of(id));
        if (resource && !std::holds_alternative<FrameTexture>(*resource) && last_writer(passes, id).empty())
            warn(format_text("{}: no pass writes '{}', so it holds only its initial contents", item.name, id));
    }
    // The last pass reads the picture back, with the outputs.
    if (with_picture && !passes.empty()) checked.insert(passes.back().reads.begin(), passes.back().reads.end());
    const std::set<std::string> contributing = contributing_passes(passes, std::move(checked));
    if (own.empty() || std::ranges::any_of(own, [&](const PassInfo& pass) { return contributing.contains(pass.name); }))
        return;
    std::set<std::string> written;
    for (const PassInfo& pass : own) written.insert(pass.writes.begin(), pass.writes.end());
    warn(format_text("{}: nothing that its passes write is compared; name it in 'outputs' or 'expect': {}", item.name,
                     join(std::vector(written.begin(), written.end()), ", ")));
}

CaseValues values_of(Frame& frame, const Settings& settings, const std::vector<PassInfo>& passes, bool with_picture) {
    frame.wait();
    CaseValues values{.size = settings.size};
    if (with_picture)
        values.picture = settings.bit_depth == 8 ? Operand(frame.pixels()) : Operand(to_numbers(frame.picture()));
    for (const std::string& id : settings.outputs)
        values.outputs.push_back({id, to_numbers(frame.output(id)), last_writer(passes, id)});
    return values;
}

} // namespace frameproof
