#include "renderer/scene/images.h"

namespace frameproof {

void set_source(Scene& scene, Id<Image> image, std::shared_ptr<const ImageSource> source) {
    scene.images[image].size = source->size;
    scene.image_sources[image] = std::move(source);
}

std::shared_ptr<const ImageSource> source_of(const Scene& scene, Id<Image> image) {
    if (const auto found = scene.image_sources.find(image); found != scene.image_sources.end()) return found->second;
    const PixelView pixels(scene.images[image]);
    return std::make_shared<ImageSource>(pixels.size,
                                         [pixels](const RowSink& sink, auto& /*buffers*/) { give_rows(pixels, sink); });
}

void decode_images(Scene& scene) {
    const std::vector waiting(scene.image_sources.begin(), scene.image_sources.end());
    decode_on_all_cores(waiting.size(), [&](size_t index, DecodeBuffers& buffers) {
        scene.images[waiting[index].first] = waiting[index].second->decode(buffers);
    });
    scene.image_sources.clear();
}

void check_images(const Scene& scene) {
    const std::vector waiting(scene.image_sources.begin(), scene.image_sources.end());
    decode_on_all_cores(waiting.size(),
                        [&](size_t index, DecodeBuffers& buffers) { waiting[index].second->check(buffers); });
}

} // namespace frameproof
