#pragma once

#include "renderer/core/document.h"
#include "renderer/load/models/common/model_options.h"

namespace frameproof::gltf {

/// Removes the extensions that the options ignore. Then refuses a version or a required extension that this build
/// cannot read, and warns of optional ones.
void check_version_and_extensions(Document& document, const ModelOptions& options);

} // namespace frameproof::gltf
