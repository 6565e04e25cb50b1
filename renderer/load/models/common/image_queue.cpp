#include "renderer/load/models/common/image_queue.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/timings.h"
#include "renderer/core/workers.h"
#include "renderer/image/decode.h"

#include <algorithm>
#include <utility>

namespace frameproof {

void ImageQueue::Encoded::fail(std::string_view cause) const {
    throw InputError(format_text("{}: {}", name, cause));
}

Id<Image> ImageQueue::add(std::string bytes, std::string name) {
    Encoded image{std::move(bytes), std::move(name), scene_.images.add({})};
    budget_.bytes.spend(image.bytes.size(), image);
    budget_.texture_pixels.spend(image_size(image.bytes, image.name).area(), image);
    return waiting_.emplace_back(std::move(image)).id;
}

void ImageQueue::decode(size_t job_count, const std::function<void(size_t)>& job) {
    std::stable_sort(waiting_.begin(), waiting_.end(),
                     [](const Encoded& a, const Encoded& b) { return a.bytes.size() > b.bytes.size(); });
    parallel_for(waiting_.size() + job_count, [&](size_t index) {
        if (index >= waiting_.size()) return job(index - waiting_.size());
        const TimedPhase phase("decode textures");
        const Encoded image = std::move(waiting_[index]);
        scene_.images[image.id] = decode_image(image.bytes, image.name);
    });
    waiting_.clear();
}

} // namespace frameproof
