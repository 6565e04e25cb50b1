#pragma once

#include "renderer/compiler/shader.h"

namespace frameproof {

/// fullscreen.hlsl as signed DXIL, for a pixel shader that is DXIL: a pipeline cannot mix the two kinds of bytecode.
/// It is written here, with no compiler, since its output must bear whatever semantic the pixel shader has chosen.
/// `uv` is that input. The position takes the first register that it leaves.
std::string fullscreen_dxil(const SignatureElement& uv);

} // namespace frameproof
