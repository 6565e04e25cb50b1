#pragma once

#include "renderer/core/json.h"

namespace frameproof {

/// The JSON Schema of scene files, made from the registry. docs/scene.schema.json is a copy.
Json scene_schema();

} // namespace frameproof
