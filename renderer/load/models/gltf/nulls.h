#pragma once

#include "renderer/core/document.h"

namespace frameproof::gltf {

/// glTF has no null, but exporters write one for a key that they mean to leave out, and for NaN. Removes each key that
/// is null or is a list with a null in it, and warns.
void remove_nulls(Document& document);

} // namespace frameproof::gltf
