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
        : scene_(scene), budget_(budget), options_(options) {
        budget.texture_pixels.start_at(options.scene_pixels);
    }

    /// Reserves the image's place in the scene. `fetch` is called at once, and may throw InputError.
    Id<Image> add(const std::function<Source()>& fetch);
    /// Says that the loader will read the image's pixels.
    void need_pixels(const TextureUse& use) { needed_.insert(scene_.textures[use.texture].image); }
    /// Decodes the images on all cores, the largest first, and runs job(0) to job(job_count - 1) alongside. Those whose
    /// pixels are not needed may go to ModelOptions::postpone_image instead.
    void decode(size_t job_count = 0, const std::function<void(size_t)>& job = {});
    [[nodiscard]] bool is_left_out(const TextureUse& use) const;

private:
    struct Encoded : Source {
        Id<Image> id;
    };

    void postpone();
    void leave_out(Id<Image> id);

    Scene& scene_;
    ModelBudget& budget_;
    const ModelOptions& options_;
    std::vector<Encoded> waiting_;
    std::set<Id<Image>> needed_;
    std::set<Id<Image>> left_out_;
};

} // namespace frameproof
