#pragma once

#include "renderer/load/container/wiring/assembly.h"
#include "renderer/load/container/wiring/properties.h"

namespace frameproof {

Sampler read_sampler(Properties& in);

/// Reads how a texture is sampled and transformed. `source` runs with the recipe.
Recipe texture_recipe(Properties& in, const std::function<Texture(Assembly&)>& source);

} // namespace frameproof
