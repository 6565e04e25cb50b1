#pragma once

#include "renderer/core/files.h"
#include "renderer/scene/options.h"

#include <map>
#include <string>
#include <vector>

namespace frameproof {

struct InputFile {
    /// One that a folder or a glob has turned up has that folder's roots, so that no link among them leads out.
    [[nodiscard]] Options with_origin(Options options) const {
        return origin.empty() ? options : options.add("origin", origin);
    }

    std::string file;
    std::string folder; // its own, below the one that all inputs share; may be empty
    std::string origin;
};

struct InputFiles {
    std::vector<InputFile> files;
    std::map<std::string, size_t> passed_over; // the files of folders that are no models, by extension
};

/// Whether its extension is that of a model, a scene or a pixel shader.
bool is_rendered_file(const Path& path);

/// A folder stands for every model below it, a glob for its matches, and @FILE for the lines of that file. A glob that
/// matches nothing stays, to be reported as a missing file. Throws InputError for a folder or a list with no input.
InputFiles find_inputs(const std::vector<std::string>& arguments, const Options& options);

inline constexpr const char* input_files_help =
    "a folder of models, a glob such as 'assets/**/*.glb', or @FILE for a list";

} // namespace frameproof
