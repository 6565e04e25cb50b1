#pragma once

#include <string>
#include <string_view>

namespace frameproof {

/// One Deflate block (RFC 1951) that is not the last, padded to whole bytes. It refers to nothing before it, so blocks
/// can be made in any order. Tuned for a few hundred kilobytes of filtered pixels.
std::string deflate_block(std::string_view text);

} // namespace frameproof
