#include "renderer/load/models/common/bytes.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

namespace frameproof {

void BytePlace::fail(std::string_view cause) const {
    throw InputError(format_text("{}: byte {}: {}", to_utf8(path), offset, cause));
}

} // namespace frameproof
