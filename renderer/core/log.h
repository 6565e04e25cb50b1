#pragma once

#include <functional>
#include <string_view>

namespace frameproof {

using WarningHandler = std::function<void(std::string_view)>;

/// Reports something that the user should know of but that does not stop the work. Safe on any thread.
void warn(std::string_view message);

/// Replaces the handler, which at first prints to stderr, and returns the previous one.
WarningHandler set_warning_handler(WarningHandler handler);

} // namespace frameproof
