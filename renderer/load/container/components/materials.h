#pragma once

#include "renderer/load/container/wiring/assembly.h"
#include "renderer/load/container/wiring/properties.h"
#include "renderer/scene/material.h"

namespace frameproof {

Sampler read_sampler(Properties& in);

/// Reads how a texture is sampled and transformed. `source` runs with the recipe.
Recipe texture_recipe(Properties& in, const std::function<Texture(Assembly&)>& source);

inline constexpr std::string_view compare_names[] = {"never",   "less",      "equal",         "less_equal",
                                                     "greater", "not_equal", "greater_equal", "always"};

/// A kind of value: the name of a common blend, or its factors and operations. "none" reads as no blend.
struct BlendValue {
    [[nodiscard]] static std::optional<Blend> read(const Field& field);
    [[nodiscard]] static Syntax syntax();
};

/// Reads the fixed-function state into a material whose colour, alpha test and shaders have been set.
void read_pipeline_state(Properties& in, Material& material);

} // namespace frameproof
