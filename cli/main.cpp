#include "cli/program.h"
#include "renderer/platform/system.h"

int main(int argc, char** argv) {
    return frameproof::cli::run_program(frameproof::platform::start_program(argc, argv));
}
