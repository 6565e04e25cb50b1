#pragma once

#include "golden/run/tries.h"

namespace frameproof {

// What a Watch keeps of a suite's cases.

/// Changes with anything that the suite says of the case.
std::string watch_key(const Case& item);
/// For each case, its results if they still hold, and otherwise none. `watch` may be null.
std::vector<Tries::Results> kept_results(const std::vector<Case>& cases, const Watch* watch);
std::set<std::string> names_in(const std::vector<Tries::Results>& results);
/// Records them with the files that they depend on, and watches those.
void keep_results(const std::vector<Case>& cases, const std::vector<Tries::Results>& results, const Path& goldens,
                  Watch& watch);

} // namespace frameproof
