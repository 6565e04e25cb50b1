#pragma once

#include "renderer/core/files.h"

namespace frameproof {

/// These throw InputError for input that is refused, and std::logic_error when what was read cannot be right.

/// Reflects DXBC or DXIL.
void fuzz_bytecode(std::string_view bytes, const Path& file);
/// Does to HLSL all that frameproof does before the compiler sees it. Includes are confined to the file's folder.
void fuzz_hlsl(std::string_view bytes, const Path& file);

} // namespace frameproof
