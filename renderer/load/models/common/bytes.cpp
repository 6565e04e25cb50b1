#include "renderer/load/models/common/bytes.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

namespace frameproof {

std::string BytePlace::where() const {
    return format_text("{}: byte {}", to_utf8(path), offset);
}

void BytePlace::fail(std::string_view cause) const {
    throw InputError(where(), cause);
}

} // namespace frameproof
