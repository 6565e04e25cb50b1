#pragma once

#include "renderer/load/models/common/model_options.h"
#include "renderer/scene/material.h"

namespace frameproof {

/// White, matt and double-sided, since most formats promise no winding.
Material plain_material();
/// The same in grey or in the colour of --color, for a mesh that has neither a material nor vertex colours.
Material default_material(const ModelOptions& options);

} // namespace frameproof
