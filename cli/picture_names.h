#pragma once

#include "renderer/core/files.h"
#include "renderer/scene/input.h"

#include <set>

namespace frameproof::cli {

/// As text, since a long sequence may replace very many.
using FileSet = std::set<Path::string_type>;

/// Where `render` writes each picture. It throws InputError for an -o that would lose a picture or an input.
class PictureNames {
public:
    PictureNames(std::string pattern, const std::vector<std::string>& inputs);

    /// Checks what is known only once an input has been loaded.
    void admit(const std::string& name, const Input& input);

    [[nodiscard]] bool is_stdout() const { return pattern_ == "-"; }
    [[nodiscard]] Path path(const std::string& input, int frame) const;

private:
    std::string pattern_;
    FileSet read_;
    FileSet replaced_;
};

} // namespace frameproof::cli
