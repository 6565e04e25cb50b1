#pragma once

#include "renderer/load/container/wiring/values.h"

namespace frameproof {

struct PropertySlot {
    Json* value;
    Syntax syntax;
};

/// A property of a component's definition, added if it is not there. A dotted `path` reaches into records, maps and
/// inline components. Throws InputError with the cause alone.
PropertySlot find_property(Json& definition, std::string_view path);

/// The value that text stands for in XML and in --set. Numbers and lists may do without brackets, and text without
/// quotes; what starts with a bracket is JSON. Throws InputError with the cause alone.
Json value_from_text(const Syntax& syntax, std::string_view text);

} // namespace frameproof
