#include "renderer/passes/user/user_passes.h"

#include "renderer/passes/frame/pass.h"

namespace frameproof {

void add_user_passes(SceneResources& resources, Passes& passes, UserPass::Stage stage) {
    const UserSlot when = stage == UserPass::Stage::before_scene ? UserSlot::before_scene : UserSlot::after_scene;
    for (const UserPass& pass : resources.scene.passes)
        if (resources.shades() && pass.stage == stage)
            passes.push_back(
                (pass.kind == UserPass::Kind::compute ? make_compute_pass : make_draw_pass)(resources, pass, when));
}

} // namespace frameproof
