#pragma once

#include "renderer/core/adapter_info.h"

#include <optional>
#include <span>
#include <string_view>

namespace frameproof::gpu {

/// The adapter that `wanted` means: auto, hardware, warp, an index, or part of a name in any letter case.
/// `adapters` is in order of preference.
std::optional<size_t> choose_adapter(std::span<const AdapterInfo> adapters, std::string_view wanted);

} // namespace frameproof::gpu
