#include "renderer/passes/user/user_passes.h"

#include "renderer/passes/frame/pass_list.h"

namespace frameproof {
namespace {

void add_user_passes(SceneResources& resources, Passes& passes, UserPass::Stage stage, UserSlot when) {
    for (const UserPass& pass : resources.scene.passes)
        if (resources.shades() && pass.stage == stage)
            passes.push_back(
                (pass.kind == UserPass::Kind::compute ? make_compute_pass : make_draw_pass)(resources, pass, when));
}

} // namespace

void add_early_user_passes(SceneResources& resources, Passes& passes) {
    add_user_passes(resources, passes, UserPass::Stage::before_scene, UserSlot::before_scene);
}

void add_late_user_passes(SceneResources& resources, Passes& passes) {
    add_user_passes(resources, passes, UserPass::Stage::after_scene, UserSlot::after_scene);
}

} // namespace frameproof
