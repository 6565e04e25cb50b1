#pragma once

#include "renderer/image/image_source.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// Gives the image its size, and leaves its pixels with their source.
void set_source(Scene& scene, Id<Image> image, std::shared_ptr<const ImageSource> source);
/// Of any image. If that has been decoded, this refers to its pixels.
std::shared_ptr<const ImageSource> source_of(const Scene& scene, Id<Image> image);

/// These two work on all cores, on the images that have not been decoded, and throw InputError for a damaged one.
void decode_images(Scene& scene);
void check_images(const Scene& scene);

} // namespace frameproof
