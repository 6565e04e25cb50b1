#pragma once

#include "renderer/core/document.h"

namespace frameproof::gltf {

/// glTF has no null, but exporters write one for a key that they mean to leave out, and for NaN. Removes each key that
/// is null or is a list with a null in it, and warns.
void remove_nulls(Document& document);

/// If a null caused this error, the same with what --lenient does about it. Otherwise the message as it is.
std::string with_null_remedy(std::string_view message);

} // namespace frameproof::gltf
