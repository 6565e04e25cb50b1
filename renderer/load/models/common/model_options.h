#pragma once

#include "renderer/scene/settings.h"
#include "renderer/scene/table.h"

#include <functional>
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

    /// If set, it may be given an image to decode later, whose place in the model has only its size.
    std::function<void(Id<Image>, std::string bytes, std::string name)> postpone_image;
};

} // namespace frameproof
