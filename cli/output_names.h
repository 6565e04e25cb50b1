#pragma once

#include "renderer/core/files.h"
#include "renderer/scene/input.h"

#include <set>

namespace frameproof::cli {

/// As text, since a long sequence may replace very many.
using FileSet = std::set<Path::string_type>;

/// One file of each frame: the picture, or a target or buffer.
struct Destination {
    [[nodiscard]] bool is_stdout() const { return pattern == "-"; }
    [[nodiscard]] std::string extension() const { return is_stdout() ? ".png" : lower_extension(utf8_path(pattern)); }
    [[nodiscard]] Path path(const std::string& input, int frame) const;
    /// As it was typed, for messages.
    [[nodiscard]] std::string option() const { return id.empty() ? "-o " + pattern : "--save " + id + '=' + pattern; }

    std::string id; // empty for the picture
    std::string pattern;
};

/// Throws InputError for destinations that would lose an output or an input.
class OutputNames {
public:
    OutputNames(std::vector<Destination> destinations, const std::vector<std::string>& inputs);

    /// Checks what is known only once an input has been loaded.
    void admit(const std::string& name, const Input& input);

private:
    std::vector<Destination> destinations_;
    FileSet read_;
    FileSet replaced_;
};

} // namespace frameproof::cli
