#pragma once

#include "renderer/load/models/common/budget.h"
#include "renderer/scene/scene.h"

#include <functional>

namespace frameproof {

/// Collects a model's encoded images, so that all are measured against the limits before any is decoded.
class ImageQueue {
public:
    ImageQueue(Scene& scene, ModelBudget& budget) : scene_(scene), budget_(budget) {}

    /// Reserves the image's place in the scene. `name` is for messages.
    Id<Image> add(std::string bytes, std::string name);
    /// Decodes the images on all cores, the largest first, and runs job(0) to job(job_count - 1) alongside.
    void decode(size_t job_count = 0, const std::function<void(size_t)>& job = {});

private:
    struct Encoded {
        [[noreturn]] void fail(std::string_view cause) const;

        std::string bytes;
        std::string name;
        Id<Image> id;
    };

    Scene& scene_;
    ModelBudget& budget_;
    std::vector<Encoded> waiting_;
};

} // namespace frameproof
