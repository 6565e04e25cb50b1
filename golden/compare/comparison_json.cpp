#include "golden/compare/comparison_json.h"

#include "renderer/core/text.h"

namespace frameproof {

Json to_json(const Metrics& metrics) {
    Json json = Json::Object{
        {"pixels", Json::Object{{"compared", metrics.compared_pixels},
                                {"differing", metrics.differing_pixels},
                                {"wrong", metrics.wrong_pixels},
                                {"max_error", metrics.values ? metrics.values->max_absolute : metrics.max_error}}},
        {"drift", metrics.drift},
        {"rmse", metrics.rmse},
        {"psnr", metrics.psnr}};
    if (metrics.ssim) json.set("ssim", *metrics.ssim);
    if (metrics.flip) json.set("flip", Json::Object{{"mean", metrics.flip->mean}, {"max", metrics.flip->max}});
    if (const auto& values = metrics.values)
        json.set("values", Json::Object{{"compared", values->compared},
                                        {"differing", values->differing},
                                        {"wrong", values->wrong},
                                        {"nan", values->nans},
                                        {"infinite", values->infinities},
                                        {"max_absolute", values->max_absolute},
                                        {"max_relative", values->max_relative},
                                        {"max_ulps", values->max_ulps}});
    return json;
}

Json to_json(std::span<const WrongValue> values) {
    const auto number = [](const std::string& text) {
        const auto finite = parse_number(text);
        return finite ? Json(*finite) : Json(text);
    };
    Json::Array items;
    for (const WrongValue& value : values) {
        Json item = Json::Object{{"place", value.place}, {"index", value.index}, {"channel", value.channel}};
        if (!value.expected.empty()) item.set("expected", number(value.expected));
        item.set("found", number(value.found));
        items.push_back(std::move(item));
    }
    return items;
}

Json to_json(const Region& region) {
    return Json::Array{region.x, region.y, region.width, region.height};
}

} // namespace frameproof
