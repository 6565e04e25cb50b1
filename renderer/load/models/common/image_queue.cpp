#include "renderer/load/models/common/image_queue.h"

#include "renderer/core/error.h"
#include "renderer/core/timings.h"
#include "renderer/scene/images.h"

#include <algorithm>
#include <utility>

namespace frameproof {

constexpr std::string_view image_remedy = "leaves the texture out";

Id<Image> ImageQueue::add(const std::function<Source()>& fetch) {
    const Id<Image> id = scene_.images.add({});
    const auto measure = [&] {
        Source image = fetch();
        const size_t bytes = image.bytes.size();
        const Size size = image_size(image.bytes, image.name);
        budget_.bytes.spend(bytes, image.name);
        budget_.texture_pixels.spend(size.area(), image.name);
        if ((pixels_ += size.area()) <= options_.decoded_pixels) image.file.clear(); // no need to read it twice
        // The limit on pixels must bound the memory of what stays encoded, too.
        waiting_.push_back({id, bytes, image.file.empty() && bytes > 2 * size.area() * sizeof(Rgba8)});
        set_source(scene_, id, ImageSource::of(std::move(image), size));
    };
    if (!options_.attempt(image_remedy, measure)) leave_out(id);
    return id;
}

void ImageQueue::leave_out(Id<Image> id) {
    scene_.images[id] = Image({1, 1}, {255, 255, 255, 255}); // it keeps its place in the table
    left_out_.insert(id);
}

bool ImageQueue::is_left_out(const TextureUse& use) const {
    return left_out_.contains(scene_.textures[use.texture].image);
}

void ImageQueue::decode(size_t job_count, const std::function<void(size_t)>& job) {
    std::ranges::stable_sort(waiting_, std::greater(), &Waiting::bytes);
    std::vector<Diagnostic> faults(waiting_.size());
    decode_on_all_cores(waiting_.size() + job_count, [&](size_t index, DecodeBuffers& buffers) {
        if (index >= waiting_.size()) return job(index - waiting_.size());
        const TimedPhase phase("decode textures");
        const ImageSource& source = *scene_.image_sources.at(waiting_[index].id);
        try {
            if (pixels_ <= options_.decoded_pixels || waiting_[index].is_smaller_decoded)
                scene_.images[waiting_[index].id] = source.decode(buffers);
            else if (options_.lenient)
                source.check(buffers);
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
    std::erase_if(scene_.image_sources, [&](const auto& entry) { return !scene_.images[entry.first].pixels.empty(); });

    for (Material& material : scene_.materials)
        std::erase_if(material.maps, [&](const auto& entry) {
            if (!is_left_out(entry.second)) return false;
            // These factors are 1 only to let the map through.
            if (entry.first == Map::emissive) material.emissive = {};
            if (entry.first == Map::metallic_roughness) material.metallic = 0;
            return true;
        });
}

void ImageQueue::decode_all() {
    decode();
    decode_images(scene_);
}

} // namespace frameproof
