#pragma once

#include "renderer/core/document.h"
#include "renderer/load/models/common/model_options.h"

#include <set>

namespace frameproof::gltf {

/// Removes the extensions that the options ignore. Then refuses a version or a required extension that this build
/// cannot read, and warns of optional ones.
void check_version_and_extensions(Document& document, const ModelOptions& options);

/// Those that the file uses and version 1.0 drew without.
std::set<std::string> extensions_new_since_1_0(const Field& root);

} // namespace frameproof::gltf
