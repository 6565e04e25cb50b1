#pragma once

#include "renderer/core/files.h"
#include "renderer/image/texture_data.h"
#include "renderer/scene/render_state.h"
#include "renderer/scene/texture.h"

#include <array>
#include <string>
#include <variant>

namespace frameproof {

inline constexpr std::array<std::string_view, 12> shader_models{"5.0", "5.1", "6.0", "6.1", "6.2", "6.3",
                                                                "6.4", "6.5", "6.6", "6.7", "6.8", "6.9"};

/// One of shader_models, from text such as "6.0", "6_0" or "6". Throws InputError.
std::string shader_model_from(std::string_view text);

/// One entry point of a user's shader.
struct ShaderCode {
    Path file;        // for messages, and the start of #include paths
    std::string code; // HLSL, or bytecode that begins with "DXBC"
    std::string entry = "main";
    std::vector<std::string> defines;        // NAME or NAME=VALUE
    std::optional<std::string> shader_model; // by default, that of the settings
    std::vector<std::string> compiler_options;
};

/// A texture that passes write and read. It starts each frame as zeros.
struct Target {
    std::string name;
    PixelFormat format = PixelFormat::rgba16f;
    std::optional<Size> size; // by default, the picture's size times `scale`
    double scale = 1;
    bool persist = false; // only the first frame starts it afresh
};

/// A structured, raw or typed buffer, as the shader declares it. It starts each frame as `contents`, then zeros.
struct Buffer {
    std::string name;
    uint32_t bytes = 0; // a multiple of 4
    std::vector<uint32_t> contents;
    NumberKind kind = NumberKind::unsigned_integer; // of its values, unless a shader declares them
    bool persist = false;
};

/// Textures that every frame has.
enum class FrameTexture : uint8_t {
    scene,        // the drawn scene as the PNG would hold it, sRGB-encoded
    scene_linear, // the same, decoded to linear when sampled
    depth,        // its depth buffer, 0 at the near plane
    output,       // the picture, written as is; when no pass writes it, the picture is the scene
    scene_hdr     // the scene's light before the tone map, as floats
};
inline constexpr std::string_view frame_texture_names[] = {"scene", "scene_linear", "depth", "output", "scene_hdr"};

using ShaderResource = std::variant<Id<Texture>, Id<Target>, Id<Buffer>, FrameTexture>;

/// A value for a name that a shader declares.
template <class Value>
struct Binding {
    std::string name;
    Value value;
    std::string where; // its place in the scene file, for messages
};

struct ShaderBindings {
    /// Names reach into structs and their arrays, as in "lights[1].color". Values are unpadded: the elements of an
    /// array in order, a matrix row by row. They are converted to the declared type.
    std::vector<Binding<std::vector<double>>> constants;
    std::vector<Binding<ShaderResource>> resources;
    /// A sampler that is not listed is that of the texture whose name is part of its own, or else the default one.
    std::vector<Binding<Sampler>> samplers;
    std::string where;
};

struct MaterialShaders {
    ShaderCode vertex;
    ShaderCode pixel;
    ShaderBindings bindings;
};

/// A full-screen pixel shader or a compute shader. Passes run in the order of Scene::passes, within their stage.
struct UserPass {
    enum class Kind : uint8_t { fullscreen, compute };
    enum class Stage : uint8_t { before_scene, after_scene };

    std::string name;
    Kind kind = Kind::fullscreen;
    Stage stage = Stage::after_scene;
    ShaderCode shader;
    ShaderBindings bindings;

    // Full-screen passes.
    std::vector<Id<Target>> targets; // by SV_Target index; none: FrameTexture::output
    std::optional<Blend> blend;

    // Compute passes. With neither, there is a thread for each pixel of the first texture that the shader writes.
    std::optional<glm::uvec3> groups;
    std::optional<glm::uvec3> threads; // rounded up to whole groups
};

} // namespace frameproof
