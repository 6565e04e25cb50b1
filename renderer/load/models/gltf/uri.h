#pragma once

#include "renderer/core/document.h"

namespace frameproof::gltf {

/// The bytes of a data URI, or of the local file that a relative URI names.
std::string read_uri(const Field& uri, const FileReader& files);

} // namespace frameproof::gltf
