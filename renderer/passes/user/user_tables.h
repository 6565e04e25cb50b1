#pragma once

#include "renderer/passes/frame/pass.h"

namespace frameproof {

/// Where in the frame a user's program runs.
enum class UserSlot : uint8_t { before_scene, material, after_scene };

/// The texture of a view in one iteration. Throws InputError with the cause alone.
gpu::TextureView texture_of(SceneResources& resources, const ResourceView& view, UserSlot when, int iteration);

/// Binds the textures, buffers and samplers of a user's program by name or register. `drawn` holds the targets that it
/// draws into. Throws InputError for a name that one side lacks, a resource of the wrong kind, and one both read and
/// written.
gpu::ResourceTables bind_user_tables(Pass& pass, const gpu::Program& program, const ShaderBindings& bindings,
                                     UserSlot when, int iteration = 0, std::span<const gpu::TargetView> drawn = {});

} // namespace frameproof
