#pragma once

#include "renderer/load/models/common/model_options.h"

namespace frameproof::assimp {

/// Refuses COLLADA that would crash Assimp or exhaust its memory, and returns it with what Assimp would misread put in
/// other words. `name` is for messages.
std::string prepare_collada(std::string_view text, const std::string& name, const ModelOptions& options);

} // namespace frameproof::assimp
