#pragma once

#include "renderer/core/files.h"
#include "renderer/scene/render_state.h"
#include "renderer/scene/texture.h"

#include <string>
#include <variant>

namespace frameproof {

/// "6.0", from text such as "6.0", "6_0" or "6". Throws InputError.
std::string shader_model_from(std::string_view text);

/// One entry point of a user's shader.
struct ShaderCode {
    Path file;        // for messages, and the start of #include paths
    std::string code; // HLSL, or bytecode that begins with "DXBC"
    std::string entry = "main";
    std::vector<std::string> defines;        // NAME or NAME=VALUE
    std::optional<std::string> shader_model; // by default, that of the settings
    std::vector<std::string> compiler_options;
    std::string root_signature; // as HLSL writes one; gives the static samplers, if the entry point has none
};

/// A texture that passes write and read.
struct Target {
    /// `clear` as a texel, if it has integers that a float would round. Direct3D clears from floats.
    /// Throws InputError, with the cause alone, for one that the format cannot hold.
    [[nodiscard]] std::string exact_clear() const;

    std::string name;
    PixelFormat format = PixelFormat::rgba16f;
    std::optional<Size> size; // by default, the picture's size times `scale`
    double scale = 1;
    TextureShape shape = TextureShape::flat;
    int layers = 1; // as in TextureData
    int mips = 1;   // at most those of a full chain
    int samples = 1;
    std::optional<glm::dvec4> clear; // what it starts as; by default zeros, or the far plane's depth
    Id<TextureData> start;           // in place of that, in the target's own format and shape
    bool persist = false;            // only the first frame starts it afresh
};

/// A structured, raw, typed or constant buffer, as the shader declares it. It starts as `contents`, then zeros.
struct Buffer {
    std::string name;
    uint32_t bytes = 0; // a multiple of 4
    std::string contents;
    NumberKind kind = NumberKind::unsigned_integer; // of its values, unless a shader declares them
    std::optional<PixelFormat> format;              // of a typed buffer; by default, 32 bits for each component
    Id<Buffer> counter;                             // by default, one of its own that starts at 0
    bool persist = false;
    std::optional<bool> holds_floats; // or else integers, where its contents were given as numbers of one kind
};

/// Textures that every frame has.
enum class FrameTexture : uint8_t {
    scene,        // the drawn scene as the PNG would hold it, sRGB-encoded
    scene_linear, // the same, decoded to linear when sampled
    depth,        // its depth buffer
    output,       // the picture, written as is; when no pass writes it, the picture is the scene
    scene_hdr     // the scene's light before the tone map, as floats
};
inline constexpr std::string_view frame_texture_names[] = {"scene", "scene_linear", "depth", "output", "scene_hdr"};

using ShaderResource = std::variant<Id<Texture>, Id<Target>, Id<Buffer>, FrameTexture>;

/// A resource or a part of one, which may differ in each iteration of a repeated pass.
struct ResourceView {
    [[nodiscard]] const ShaderResource& resource(int iteration) const { return turns[iteration % turns.size()]; }
    [[nodiscard]] std::optional<int> advanced(std::optional<int> first, int iteration) const {
        return first ? std::optional(*first + iteration * step) : first;
    }

    std::vector<ShaderResource> turns;
    std::optional<int> mip;
    std::optional<int> layer;
    std::optional<int> offset; // in bytes, of indirect arguments
    int step = 0;              // each iteration adds it to the one of those three that is given
    bool previous = false;     // what a target held when the frame before ended
};

/// Values that frameproof knows. Those up to normal_matrix fill any constant of their name, and replace its
/// initialiser. The rest fill only a constant that has no initialiser.
/// Those from "view" to "identity" are matrices.
inline constexpr std::string_view builtin_value_names[] = {"time",
                                                           "frame",
                                                           "resolution",
                                                           "eye",
                                                           "light_direction",
                                                           "light_color",
                                                           "ambient",
                                                           "view",
                                                           "projection",
                                                           "view_projection",
                                                           "world",
                                                           "world_view_projection",
                                                           "normal_matrix",
                                                           "world_view",
                                                           "inverse_view",
                                                           "inverse_projection",
                                                           "inverse_view_projection",
                                                           "inverse_world",
                                                           "previous_view",
                                                           "previous_projection",
                                                           "previous_view_projection",
                                                           "previous_world",
                                                           "previous_world_view_projection",
                                                           "identity",
                                                           "inverse_resolution",
                                                           "near",
                                                           "far",
                                                           "delta_time",
                                                           "iteration"};

struct ConstantValue {
    /// Unpadded: the elements of an array in order, a matrix row by row. With several, they belong to `times`, or
    /// else take turns in the iterations of a repeated pass.
    std::vector<std::vector<double>> values;
    std::vector<double> times;
    std::string builtin;   // in place of those
    bool has_bits = false; // some values are the bits of floats, which only a uint can take
};

/// A value for a name or a register that a shader declares.
template <class Value>
struct Binding {
    std::string name;
    Value value;
    std::string where; // its place in the scene file, for messages
};

struct ShaderBindings {
    /// Names reach into structs and their arrays, as in "lights[1].color". Values are converted to the declared type.
    std::vector<Binding<ConstantValue>> constants;
    std::vector<Binding<std::vector<ResourceView>>> resources; // several fill an array
    /// A sampler that is not listed is the root signature's, that of the texture whose name is part of its own, or else
    /// the default one.
    std::vector<Binding<Sampler>> samplers;
    std::string where;
};

/// The stages before the rasteriser.
struct GeometryShaders {
    ShaderCode vertex;
    std::optional<ShaderCode> hull;
    std::optional<ShaderCode> domain;
    std::optional<ShaderCode> geometry;
    /// What feeds a semantic of the vertex shader: another of a mesh's, or a buffer.
    std::vector<Binding<std::variant<std::string, Id<Buffer>>>> inputs;
};

struct MaterialShaders {
    GeometryShaders geometry;
    ShaderCode pixel;
    ShaderBindings bindings;
};

enum class Primitive : uint8_t { points, lines, line_strip, triangles, triangle_strip };

/// A user's draw or dispatch. Passes run in the order of Scene::passes, within their stage.
struct UserPass {
    enum class Kind : uint8_t { draw, compute };
    enum class Stage : uint8_t { before_scene, after_scene };

    std::string name;
    Kind kind = Kind::draw;
    Stage stage = Stage::after_scene;
    std::optional<ShaderCode> shader; // the pixel or the compute shader; a draw may have none
    ShaderBindings bindings;
    int repeat = 1;

    // Draws.
    std::optional<GeometryShaders> geometry; // none: one triangle that covers the targets
    std::vector<ResourceView> targets;       // by SV_Target index; none: FrameTexture::output, if a shader writes one
    std::optional<ResourceView> depth;
    RenderState state{.cull = Cull::none};
    glm::vec4 blend_constant{1};
    uint32_t vertices = 3; // 0: it draws the nodes that name it
    uint32_t instances = 1;
    Primitive primitive = Primitive::triangles;

    // Dispatches. With none of these, there is a thread for each texel of the first texture that the shader writes.
    std::optional<glm::uvec3> groups;
    std::optional<glm::uvec3> threads; // rounded up to whole groups
    std::optional<ResourceView> indirect;
};

/// The conventions of the engine that a scene's shaders come from.
struct Conventions {
    bool row_vectors = false; // mul(vector, matrix)
    bool left_handed = false;
    bool reversed_z = false;
    bool encoded_output = false; // custom materials write what the PNG holds
};

} // namespace frameproof
