#pragma once

#include <string_view>
#include <vector>

namespace frameproof {

/// Something that a build has only when its library was found.
struct Feature {
    std::string_view name;
    bool built;
};

/// As `--version` lists them.
std::vector<Feature> optional_features();

} // namespace frameproof
