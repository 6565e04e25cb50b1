#pragma once

#include <functional>
#include <string_view>

namespace frameproof {

using WarningHandler = std::function<void(std::string_view)>;

/// Reports that something went unchecked, or was guessed or left out. The work goes on, but `--strict` then fails it.
/// Safe on any thread.
void warn(std::string_view message);
/// A warning that casts no doubt on the result, and that `--strict` allows.
void advise(std::string_view message);

/// Replaces the handler, which at first prints to stderr, and returns the previous one.
WarningHandler set_warning_handler(WarningHandler handler);

} // namespace frameproof
