#pragma once

#include "renderer/load/models/common/budget.h"
#include "renderer/load/models/common/model_options.h"
#include "renderer/scene/scene.h"

#include <functional>
#include <set>

namespace frameproof {

/// Collects a model's encoded images, so that all are measured against the limits before any is decoded.
/// Under --lenient, one that cannot be read or decoded is left out, with the maps that use it.
class ImageQueue {
public:
    struct Source {
        std::string bytes;
        std::string name; // for messages
    };

    ImageQueue(Scene& scene, ModelBudget& budget, const ModelOptions& options)
        : scene_(scene), budget_(budget), options_(options) {}

    /// Reserves the image's place in the scene. `fetch` is called at once, and may throw InputError.
    Id<Image> add(const std::function<Source()>& fetch);
    /// Decodes the images on all cores, the largest first, and runs job(0) to job(job_count - 1) alongside.
    void decode(size_t job_count = 0, const std::function<void(size_t)>& job = {});
    /// For a model that needs no pixels to be read: hands the images to ModelOptions::postpone_image, if it may.
    void postpone();
    [[nodiscard]] bool is_left_out(const TextureUse& use) const;

private:
    struct Encoded : Source {
        [[noreturn]] void fail(std::string_view cause) const;

        Id<Image> id;
    };

    void leave_out(Id<Image> id, std::string_view fault);

    Scene& scene_;
    ModelBudget& budget_;
    const ModelOptions& options_;
    std::vector<Encoded> waiting_;
    std::set<Id<Image>> left_out_;
};

} // namespace frameproof
