#pragma once

#include "renderer/image/image_source.h"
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
    using Source = EncodedImage;

    ImageQueue(Scene& scene, ModelBudget& budget, const ModelOptions& options)
        : scene_(scene), budget_(budget), options_(options) {
        budget.texture_pixels.start_at(options.scene_pixels);
    }

    /// Reserves the image's place in the scene. `fetch` is called at once, and may throw InputError.
    Id<Image> add(const std::function<Source()>& fetch);
    /// Decodes the images on all cores, the largest first, unless ModelOptions::decoded_pixels leaves that for later.
    /// Runs job(0) to job(job_count - 1) alongside.
    void decode(size_t job_count = 0, const std::function<void(size_t)>& job = {});
    /// For a loader that reads their pixels at random.
    void decode_all();
    [[nodiscard]] bool is_left_out(const TextureUse& use) const;

private:
    struct Waiting {
        Id<Image> id;
        size_t bytes;
        bool is_smaller_decoded;
    };

    void leave_out(Id<Image> id);

    Scene& scene_;
    ModelBudget& budget_;
    const ModelOptions& options_;
    std::vector<Waiting> waiting_;
    uint64_t pixels_ = 0;
    std::set<Id<Image>> left_out_;
};

} // namespace frameproof
