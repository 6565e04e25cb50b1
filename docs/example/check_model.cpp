// Renders a model on the software device, and compares the picture with a golden image.
#include <frameproof/golden/compare/compare.h>
#include <frameproof/renderer/core/error.h>
#include <frameproof/renderer/image/png.h>
#include <frameproof/renderer/load/load.h>
#include <frameproof/renderer/renderer.h>

#include <iostream>
#include <string>

int main(int argc, char** argv) {
    using namespace frameproof;
    if (argc != 3) {
        std::cerr << "usage: check_model MODEL GOLDEN.png\n";
        return 2;
    }
    try {
        Renderer renderer({.adapter = "warp"});
        const Image picture = renderer.render(load_input(argv[1], {{"size", "160x90"}}));
        const Comparison comparison = compare_images(read_png(argv[2]), picture);
        for (const std::string& reason : comparison.reasons) std::cerr << reason << '\n';
        return comparison.passed() ? 0 : 1;
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return static_cast<int>(error.code());
    }
}
