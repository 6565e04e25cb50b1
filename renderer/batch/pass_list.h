#pragma once

#include "renderer/core/json.h"

namespace frameproof {

struct Scene;

/// Adds a scene's `passes`, in the order in which they run, and its `resources` to what `info` says of it.
void list_passes_and_resources(const Scene& scene, Json::Object& json, std::string& text);

} // namespace frameproof
