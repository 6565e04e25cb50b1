#pragma once

#include "renderer/core/json.h"

namespace frameproof {

/// Text that ends in a newline, in which only a list or an object longer than `width` is spread over lines. `space`
/// follows each comma and colon within a line.
std::string to_compact_json(const Json& json, size_t width, std::string_view space = " ");

} // namespace frameproof
