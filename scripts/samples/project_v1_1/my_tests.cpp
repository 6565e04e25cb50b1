// The library's examples in the manual of version 1.1, with smaller pictures.
#include <frameproof/golden/compare/compare.h>
#include <frameproof/renderer/core/error.h>
#include <frameproof/renderer/core/log.h>
#include <frameproof/renderer/image/image.h>
#include <frameproof/renderer/image/number_array.h>
#include <frameproof/renderer/image/pixels.h>
#include <frameproof/renderer/image/png.h>
#include <frameproof/renderer/load/load.h>
#include <frameproof/renderer/renderer.h>
#include <frameproof/renderer/scene/options.h>
#include <frameproof/renderer/scene/settings.h>

#include <iostream>

using namespace frameproof;

bool picture_matches(Renderer& renderer) {
    const Image picture = renderer.render(load_input("chair.glb", {{"size", "32x32"}, {"orbit", "90,70"}}));
    const Comparison comparison = compare_images(read_png("goldens/side.png"), picture);
    for (const std::string& reason : comparison.reasons) std::cerr << reason << '\n';
    return comparison.reasons.empty();
}

bool numbers_match(Renderer& renderer) {
    Input input = load_input("prefix_sum.json");
    input.settings.outputs = {"sums"};
    Frame frame = renderer.prepare(input).submit();
    const NumberArray sums = to_numbers(frame.output("sums"));
    write_numbers("sums.npy", sums);
    const Comparison comparison =
        compare_numbers(read_numbers("sums.npy"), sums, {.tolerance = Tolerance::parse("ulps=4")});
    for (const WrongValue& value : comparison.wrong_values) std::cerr << value.place << ": " << value.found << '\n';
    return comparison.wrong_values.empty() && comparison.warnings.empty() && sums.at(9, 0) == 100;
}

bool turntable_turns(Renderer& renderer) {
    renderer.prefer_frame_rate();
    Shot shot = renderer.prepare(load_input("chair.glb", {{"size", "32x32"}, {"turntable", "3"}}));
    std::vector<Frame> frames;
    for (int index = 0; index < 3; ++index) frames.push_back(shot.submit({.index = index}));
    for (int index = 0; index < 3; ++index) write_png(std::to_string(index) + ".png", frames[index].pixels());
    return !compare_images(read_png("0.png"), read_png("1.png")).reasons.empty();
}

int main() {
    Renderer renderer({.adapter = "warp"});
    return picture_matches(renderer) && numbers_match(renderer) && turntable_turns(renderer) ? 0 : 1;
}
