// Draws four views of a model from one upload, and saves one view's picture and another's depth buffer.
#include <frameproof/renderer/core/error.h>
#include <frameproof/renderer/image/number_array.h>
#include <frameproof/renderer/image/png.h>
#include <frameproof/renderer/load/load.h>
#include <frameproof/renderer/renderer.h>

#include <iostream>
#include <vector>

int main(int argc, char** argv) {
    using namespace frameproof;
    if (argc != 2) {
        std::cerr << "usage: turntable MODEL\n";
        return 2;
    }
    try {
        Renderer renderer({.adapter = "warp"});
        Input input = load_input(argv[1], {{"size", "160x90"}, {"turntable", "4"}});
        input.settings.outputs = {"depth"};
        Shot shot = renderer.prepare(input);
        std::vector<Frame> frames;
        frames.reserve(4);
        for (int index = 0; index < 4; ++index) frames.push_back(shot.submit({.index = index}));
        write_png("front.png", frames[0].pixels());
        write_numbers("back.npy", frames[2].output("depth"));
        return 0;
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return static_cast<int>(error.code());
    }
}
