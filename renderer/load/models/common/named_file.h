#pragma once

#include "renderer/core/files.h"

namespace frameproof {

struct NamedFile {
    Path path;
    std::string bytes;
};

/// Reads a file that the model `referrer` names. Letter case does not count where no name matches exactly, as on
/// Windows. A file that is not there is looked for beside `referrer` if its path is absolute, and so its author's own,
/// or if `look_beside` is set. Throws InputError.
NamedFile read_named_file(std::string_view name, const Path& referrer, const FileReader& files,
                          bool look_beside = false);

} // namespace frameproof
