#pragma once

#include "renderer/load/container/wiring/component.h"

namespace frameproof {

/// Every type that a scene file can name.
std::span<const ComponentType> component_types();

} // namespace frameproof
