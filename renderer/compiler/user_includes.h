#pragma once

#include "renderer/core/files.h"
#include "renderer/scene/settings.h"

#include <deque>

namespace frameproof {

/// A file's bytes as the compiler wants them. Throws InputError when they are not text.
std::string hlsl_text(std::string_view bytes, const Path& file);

/// Serves the #include lines of one compilation: beside the including file first, then in the -I folders.
class UserIncludes {
public:
    UserIncludes(Path main_file, const Settings& settings);

    /// As HlslRequest::include.
    const std::string* operator()(std::string_view name, const char* parent);
    /// Why the first #include failed, or nothing.
    [[nodiscard]] const std::string& failure() const { return failure_; }

private:
    struct Included {
        Path path;
        int depth = 0;
        std::string text;
    };
    Included open(std::string_view name, const Included& parent) const;

    std::vector<Path> folders_;
    FileReader files_;
    std::deque<Included> included_; // the main file is first
    std::string failure_;
};

} // namespace frameproof
