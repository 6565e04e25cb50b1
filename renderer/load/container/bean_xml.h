#pragma once

#include "renderer/core/json.h"

namespace frameproof {

/// Translates bean XML into the property tree of a JSON scene, with the places of the XML.
/// Throws InputError as "NAME:LINE:COLUMN: cause".
Json parse_bean_xml(std::string_view text, std::string_view name);

} // namespace frameproof
