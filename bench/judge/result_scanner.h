#pragma once

#include "renderer/core/json.h"

namespace frameproof::bench {

/// A result's JSON without the counters and set-up times of its entries. A history can be a gigabyte of those, and
/// stepping over them is several times quicker than parsing them. Throws InputError for text that is damaged or
/// unusual, which is for parse_json to read or to refuse.
Json scan_result_times(std::string_view text);

} // namespace frameproof::bench
