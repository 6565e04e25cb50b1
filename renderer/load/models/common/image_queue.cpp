#include "renderer/load/models/common/image_queue.h"

#include "renderer/core/error.h"
#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"
#include "renderer/image/decode.h"

#include <algorithm>
#include <utility>

namespace frameproof {

constexpr std::string_view image_remedy = "leaves the texture out";

Id<Image> ImageQueue::add(const std::function<Source()>& fetch) {
    Encoded image{{}, scene_.images.add({})};
    Size size;
    const auto measure = [&] {
        image = {fetch(), image.id};
        size = image_size(image.bytes, image.name);
    };
    if (!options_.attempt(image_remedy, measure)) {
        leave_out(image.id);
        return image.id;
    }
    budget_.bytes.spend(image.bytes.size(), image.name);
    budget_.texture_pixels.spend(size.area(), image.name);
    scene_.images[image.id].size = size;
    return waiting_.emplace_back(std::move(image)).id;
}

void ImageQueue::leave_out(Id<Image> id) {
    scene_.images[id] = Image({1, 1}, {255, 255, 255, 255}); // it keeps its place in the table
    left_out_.insert(id);
}

bool ImageQueue::is_left_out(const TextureUse& use) const {
    return left_out_.contains(scene_.textures[use.texture].image);
}

void ImageQueue::postpone() {
    if (!options_.postpone_image || options_.lenient) return;
    for (Encoded& image : std::exchange(waiting_, {})) {
        // The limit on pixels must bound the memory of what waits, too.
        if (needed_.contains(image.id) || image.bytes.size() > scene_.images[image.id].size.area() * sizeof(Rgba8))
            waiting_.push_back(std::move(image));
        else
            options_.postpone_image(image.id, std::move(image.bytes), std::move(image.name));
    }
}

void ImageQueue::decode(size_t job_count, const std::function<void(size_t)>& job) {
    postpone();
    std::stable_sort(waiting_.begin(), waiting_.end(),
                     [](const Encoded& a, const Encoded& b) { return a.bytes.size() > b.bytes.size(); });
    std::vector<Diagnostic> faults(waiting_.size());
    parallel_for(waiting_.size() + job_count, [&](size_t index) {
        if (index >= waiting_.size()) return job(index - waiting_.size());
        const TimedPhase phase("decode textures");
        Encoded& image = waiting_[index];
        try {
            scene_.images[image.id] = decode_image(std::exchange(image.bytes, {}), image.name);
        } catch (const InputError& error) {
            faults[index] = error.diagnostic();
        }
    });
    for (size_t index = 0; index < faults.size(); ++index) {
        if (!faults[index].fails()) continue;
        options_.tolerate(faults[index], image_remedy);
        leave_out(waiting_[index].id);
    }
    waiting_.clear();

    for (Material& material : scene_.materials)
        std::erase_if(material.maps, [&](const auto& entry) {
            if (!is_left_out(entry.second)) return false;
            // These factors are 1 only to let the map through.
            if (entry.first == Map::emissive) material.emissive = {};
            if (entry.first == Map::metallic_roughness) material.metallic = 0;
            return true;
        });
}

} // namespace frameproof
