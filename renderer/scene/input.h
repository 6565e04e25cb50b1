#pragma once

#include "renderer/scene/settings.h"

#include <memory>

namespace frameproof {

struct Scene;

/// What to render, and how.
struct Input {
    std::shared_ptr<const Scene> scene;
    Settings settings;
    std::vector<std::filesystem::path> files; // that it was loaded from
};

} // namespace frameproof
