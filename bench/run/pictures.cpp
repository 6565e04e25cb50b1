#include "bench/run/pictures.h"

#include "golden/compare/compare.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"

namespace frameproof::bench {

std::string describe_picture_difference(std::string_view baseline_png, std::string_view candidate_png) {
    const Image baseline = decode_png(baseline_png, "the baseline's picture");
    const Image candidate = decode_png(candidate_png, "the candidate's picture");
    return join(compare_images(baseline, candidate).reasons, "; ");
}

} // namespace frameproof::bench
