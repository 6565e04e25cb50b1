#include "renderer/core/log.h"
#include "renderer/load/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
    using namespace frameproof;
    static const WarningHandler silenced = set_warning_handler([](std::string_view) {});
    static const FuzzFolder folder("files");
    folder.feed(FuzzTarget::FRAMEPROOF_FUZZ_TARGET, {bytes, size});
    return 0;
}
