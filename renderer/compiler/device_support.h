#pragma once

#include "renderer/compiler/shader.h"
#include "renderer/core/adapter_info.h"

namespace frameproof {

/// Throws InputError, naming the feature and the device, when the device cannot run the shader.
void check_device_support(const Shader& shader, const Capabilities& capabilities, const AdapterInfo& adapter);

} // namespace frameproof
