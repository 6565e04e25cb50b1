#include "renderer/os/processor.h"

#include <array>
#include <cstdint>
#include <tuple>

#if defined(_M_X64) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(__x86_64__)
#include <cpuid.h>
#endif

namespace frameproof::os {

#if defined(_M_X64) || defined(__x86_64__)
std::string processor_kind() {
    const auto registers = [](int leaf) {
        std::array<uint32_t, 4> values{};
#ifdef _MSC_VER
        __cpuidex(reinterpret_cast<int*>(values.data()), leaf, 0);
#else
        __get_cpuid_count(leaf, 0, values.data(), &values[1], &values[2], &values[3]);
#endif
        return values;
    };
    const auto maker = registers(0);
    const auto basic = registers(1);
    const auto extended = registers(7);
    const std::array letters{maker[1], maker[3], maker[2]};
    std::string kind(reinterpret_cast<const char*>(letters.data()), sizeof letters);
    kind.append(" ").append(std::to_string((basic[0] >> 8 & 0xF) + (basic[0] >> 20 & 0xFF)));
    for (const auto& [name, bits, bit] : {std::tuple{" sse4.1", basic[2], 19},
                                          {" fma", basic[2], 12},
                                          {" avx", basic[2], 28},
                                          {" f16c", basic[2], 29},
                                          {" avx2", extended[1], 5},
                                          {" avx512", extended[1], 16}})
        if ((bits >> bit & 1) != 0) kind += name;
    return kind;
}
#else
std::string processor_kind() {
    return "not x86-64";
}
#endif

} // namespace frameproof::os
