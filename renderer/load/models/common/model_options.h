#pragma once

#include "renderer/scene/settings.h"

#include <string_view>

namespace frameproof {

/// How to read a model. Settings has the same members, and docs/models.md their meanings.
struct ModelOptions {
    static ModelOptions from(const Settings& settings);

    /// For a fault that only a guess can get past. It throws InputError, or under --lenient warns and returns.
    /// `remedy` says what is then done, as in "leaves the texture out".
    void tolerate(std::string_view fault, std::string_view remedy) const;

    std::optional<std::string> scene;
    std::optional<std::string> variant;
    bool lenient = false;
    std::vector<std::string> ignored_extensions;
    std::optional<UpAxis> up;
    std::optional<Rgba8> color;
};

} // namespace frameproof
