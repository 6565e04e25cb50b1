#include "renderer/jobs/non_finite.h"

#include "renderer/core/log.h"
#include "renderer/jobs/session.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

TEST(NonFiniteCheck, AShaderThatIsDrawnOnceInFloatsGivesTheSamePictureAndFindings) {
    const TempFolder folder;
    const Path file = folder.write("a.hlsl", R"(float4 main(float4 at : SV_Position) : SV_Target {
        if (at.y < 1) discard;
        return float4(at.x / 50 - 0.1, floor(at.y) / 10, at.x < 1 && at.y < 3 ? FAULT : 0.5, at.y / 16);
    })");
    Session session;
    for (const auto& [fault, finding] : {std::pair{"FAULT=2", ""},
                                         {"FAULT=sqrt(at.x-9)", "2 pixels are NaN in the picture, the first at (0, 1)"},
                                         {"FAULT=1/floor(at.x)", "2 pixels are infinite"}}) {
        Input input = session.load(file, {{"size", "67x20"}, {"background", "#356789"}, {"define", fault}});
        input.settings.device = test_device_settings();
        std::vector<Image> pictures;
        pictures.reserve(2);
        for (const bool unclamped : {false, true}) {
            input.settings.unclamped = unclamped;
            const CapturedWarnings warnings;
            const DiagnosticLog log(Policy().allow(DiagnosticKind::nan));
            Frame frame = session.prepare(input).draw(0);
            EXPECT_EQ(frame.unclamped().has_value(), unclamped);
            EXPECT_TRUE(contains(warnings.text, finding));
            EXPECT_EQ(warnings.text.empty(), std::string_view(finding).empty());
            pictures.push_back(to_image(frame.pixels()));
        }
        for (size_t at = 0; at < pictures[0].pixels.size(); ++at)
            ASSERT_TRUE(is_near(pictures[1].pixels[at], pictures[0].pixels[at])) << fault << ", pixel " << at;
    }
}

} // namespace
} // namespace frameproof
