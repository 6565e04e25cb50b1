#pragma once

#include "renderer/core/json.h"
#include "renderer/scene/settings.h"
#include "renderer/scene/user_shader.h"

namespace frameproof {

struct Shader;

struct SceneTemplate {
    Json scene;
    std::vector<std::string> outputs; // the ids of the targets and buffers that the shader writes
};

/// A scene that binds all that the shader needs, to placeholders. That of a compute or a full-screen shader runs as it
/// is.
SceneTemplate scene_template(const Shader& shader, const ShaderCode& code, const Settings& settings);

} // namespace frameproof
