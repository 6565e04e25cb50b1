#include "golden/compare/comparison_json.h"

namespace frameproof {

Json to_json(const Metrics& metrics) {
    Json json = Json::Object{{"pixels", Json::Object{{"compared", metrics.compared_pixels},
                                                     {"differing", metrics.differing_pixels},
                                                     {"wrong", metrics.wrong_pixels},
                                                     {"max_error", metrics.max_error}}},
                             {"drift", metrics.drift},
                             {"rmse", metrics.rmse},
                             {"psnr", metrics.psnr}};
    if (metrics.ssim) json.set("ssim", *metrics.ssim);
    if (metrics.flip) json.set("flip", Json::Object{{"mean", metrics.flip->mean}, {"max", metrics.flip->max}});
    return json;
}

Json to_json(const Region& region) {
    return Json::Array{region.x, region.y, region.width, region.height};
}

} // namespace frameproof
