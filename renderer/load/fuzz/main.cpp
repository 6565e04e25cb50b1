#include "renderer/core/log.h"
#include "renderer/load/fuzz/targets.h"
#include "renderer/load/models/common/bytes.h"

#include <random>

extern "C" size_t LLVMFuzzerMutate(char* bytes, size_t size, size_t most);

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
    using namespace frameproof;
    static const WarningHandler silenced = set_warning_handler([](std::string_view) {});
    static const FuzzFolder folder("files");
    folder.feed(FuzzTarget::FRAMEPROOF_FUZZ_TARGET, {bytes, size});
    return 0;
}

/// Blind changes mostly break the syntax and test little else, so half of ours swap one number for an awkward one.
extern "C" size_t LLVMFuzzerCustomMutator(char* bytes, size_t size, size_t most, unsigned seed) {
    constexpr std::string_view awkward[] = {"0",          "1",    "2",     "3",    "4",     "6",     "-1",
                                            "0.5",        "255",  "5120",  "5125", "65536", "1e9",   "2147483647",
                                            "4294967295", "3e38", "-3e38", "1e-9", "1e-45", "1e308", "1e-320"};
    std::mt19937 random(seed);
    std::string text(bytes, size);
    const size_t start = text.find_first_of("-0123456789", random() % (size + 1));
    if (random() % 2 == 0 || start == std::string::npos) return LLVMFuzzerMutate(bytes, size, most);
    text.replace(start, text.find_first_not_of("-.0123456789e", start) - start, awkward[random() % std::size(awkward)]);
    if (text.size() > most) return size;

    constexpr size_t glb_json_start = 20;
    if (text.starts_with("glTF") && start >= glb_json_start) {
        for (const size_t length_offset : {8, 12}) {
            const auto length =
                static_cast<uint32_t>(frameproof::load_unaligned<uint32_t>(bytes + length_offset) + text.size() - size);
            std::memcpy(text.data() + length_offset, &length, sizeof length);
        }
    }
    return text.copy(bytes, text.size());
}
