#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace frameproof {

enum class Unit : uint8_t { count, bytes, milliseconds };

/// The unit that a measure's name implies: "file_bytes", "frame_ms", "pass_ms/NAME". Any other is a count.
Unit unit_of(std::string_view measure);

/// A number of 0 or more, with or without a suffix that suits the unit: "50k", "5 MB", "2GiB", "4ms", "250us".
/// k, M and G are powers of 1000; Ki, Mi and Gi, of 1024.
std::optional<double> parse_quantity(std::string_view text, Unit unit);
/// For messages: what parse_quantity takes.
std::string_view quantity_examples(Unit unit);

} // namespace frameproof
