#pragma once

#include "renderer/passes/user/user_tables.h"

namespace frameproof {

/// `pass` is one of the scene's. These throw InputError when its shaders and what it binds do not fit.
std::unique_ptr<Pass> make_draw_pass(SceneResources& resources, const UserPass& pass, UserSlot when);
std::unique_ptr<Pass> make_compute_pass(SceneResources& resources, const UserPass& pass, UserSlot when);

} // namespace frameproof
