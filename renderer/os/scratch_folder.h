#pragma once

#include "renderer/core/error.h"
#include "renderer/core/write_file.h"

namespace frameproof::os {

/// A new temporary folder, which is removed with its contents. Throws OutputError.
class ScratchFolder {
public:
    ScratchFolder() {
        std::error_code error;
        const Path parent = std::filesystem::temp_directory_path(error);
        if (!error) path_ = temporary_path(absolute(parent));
        if (error || !create_directory(path_, error))
            throw OutputError("cannot make a temporary folder: " + error.message());
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        remove_all(path_, ignored);
    }

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

} // namespace frameproof::os
