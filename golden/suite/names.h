#pragma once

#include "renderer/core/glob.h"

#include <string>
#include <string_view>

namespace frameproof {

/// A case's name as a relative path that is valid on every system and stays in its folder. Slashes make subfolders;
/// what a file name cannot hold is percent-encoded. Throws InputError with the cause alone.
std::string file_stem_of(std::string_view case_name);

/// Drops repeated files, and labels each with its stem, or where two share one, with its path from `base`.
void label_by_stem(std::vector<GlobMatch>& files, const Path& base);

/// What stands for the case's name in the files of one of its outputs. The picture's id is empty.
inline std::string golden_name(std::string_view case_name, std::string_view output) {
    return std::string(case_name).append(output.empty() ? "" : ".").append(output);
}

} // namespace frameproof
