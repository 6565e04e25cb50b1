#pragma once

#include <string>
#include <string_view>

namespace frameproof {

/// A case's name as a relative path that is valid on every system and stays in its folder. Slashes make subfolders;
/// what a file name cannot hold is percent-encoded. Throws InputError with the cause alone.
std::string file_stem_of(std::string_view case_name);

} // namespace frameproof
