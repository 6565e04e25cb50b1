#pragma once

#include "renderer/passes/scene_resources.h"

namespace frameproof {

/// Where in the frame a user's program runs.
enum class UserSlot : uint8_t { before_scene, material, after_scene };

/// Binds the textures, buffers and samplers of a user's program by name. `drawn` holds the targets that it draws into.
/// Throws InputError for a name that one side lacks, a resource of the wrong kind, and one both read and written.
gpu::ResourceTables bind_user_tables(SceneResources& resources, const gpu::Program& program,
                                     const ShaderBindings& bindings, UserSlot when,
                                     std::vector<const gpu::Resource*> drawn = {});

} // namespace frameproof
