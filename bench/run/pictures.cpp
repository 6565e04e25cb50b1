#include "bench/run/pictures.h"

#include "golden/compare/compare.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"

namespace frameproof::bench {

std::string hash_picture(const Image& image) {
    const std::string_view bytes(reinterpret_cast<const char*>(image.pixels.data()), image.size.area() * sizeof(Rgba8));
    return format_text("{:016x}", hash_bytes(bytes));
}

std::string describe_picture_difference(std::string_view baseline_png, std::string_view candidate_png) {
    const Image baseline = decode_png(baseline_png, "the baseline's picture");
    const Image candidate = decode_png(candidate_png, "the candidate's picture");
    return join(compare_images(baseline, candidate).reasons, "; ");
}

} // namespace frameproof::bench
