#pragma once

#include "renderer/core/files.h"

namespace frameproof {

/// The text with U+FFFD in place of whatever is not UTF-8, such as a Latin-1 letter in a file name.
std::string to_valid_utf8(std::string_view text);

/// Whether the bytes start with a byte-order mark of UTF-16.
bool is_utf16(std::string_view bytes);
/// The text in a file's bytes, as UTF-8 with no byte-order mark. UTF-16 is converted. Other bytes stay as they are, so
/// a comment may be in any code page. `name` is for messages. Throws InputError for binary data.
std::string decode_text(std::string bytes, std::string_view name);
std::string read_text(const Path& path, const FileReader& files = {});

} // namespace frameproof
