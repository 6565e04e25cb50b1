#include "renderer/core/pages.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace frameproof {

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
    constexpr size_t huge_page = size_t{2} << 20;
    if (std::align(huge_page, huge_page, memory, bytes)) madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

} // namespace frameproof
