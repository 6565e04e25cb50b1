#pragma once

#include <string>

namespace frameproof {

/// The reference of every component in Markdown, made from the registry. docs/components.md is a copy.
std::string component_reference();

} // namespace frameproof
