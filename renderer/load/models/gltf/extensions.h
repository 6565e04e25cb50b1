#pragma once

#include "renderer/core/document.h"

namespace frameproof::gltf {

/// Refuses a version or a required extension that this build cannot read, and warns of optional ones.
void check_version_and_extensions(const Field& root);

} // namespace frameproof::gltf
