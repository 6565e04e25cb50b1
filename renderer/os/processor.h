#pragma once

#include <string>

namespace frameproof::os {

/// Such as "GenuineIntel 6 sse4.1 fma avx f16c avx2": the maker, the family, and the instructions that decide how a
/// software device and the C library round. Two processors of one kind give the same numbers.
std::string processor_kind();

} // namespace frameproof::os
