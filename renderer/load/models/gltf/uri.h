#pragma once

#include "renderer/core/document.h"
#include "renderer/load/models/common/named_file.h"

namespace frameproof::gltf {

/// The local file that a relative URI names; or the bytes of a data URI, with no path.
NamedFile read_uri(const Field& uri, const FileReader& files, TextureSearch* search = nullptr);

} // namespace frameproof::gltf
