#pragma once

#include "renderer/core/diagnostic.h"
#include "renderer/image/image.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace frameproof {

struct DeviceSettings {
    std::string adapter = "auto"; // auto, hardware, warp, an index, or part of a name
    bool debug = false;
    double timeout = 60; // seconds that one frame may take

    bool operator==(const DeviceSettings&) const = default;
};

enum class ToneMap : uint8_t { neutral, aces, none };
enum class UpAxis : uint8_t { y, z };
enum class OutputChannel : uint8_t { color, depth, normals, ids };
enum class RenderMethod : uint8_t { raster, path };

/// Degrees.
struct Orbit {
    double theta = 0;
    double phi = 90;
    std::optional<double> radius;
};

/// Every render option, typed. Options makes one from text; docs/commands.md gives the meanings.
struct Settings {
    [[nodiscard]] int frame_count() const { return std::max({turntable, frames, 1}); }
    /// The scene time of a frame. None is the rest pose.
    [[nodiscard]] std::optional<double> time_of(int frame) const;
    /// Whether `env` names one of the built-in studios, and whether it names a file.
    [[nodiscard]] bool has_studio() const { return env == "studio" || env == "product"; }
    [[nodiscard]] bool has_env_file() const { return !has_studio() && env != "none"; }
    /// Whether the picture is transparent where nothing is drawn.
    [[nodiscard]] bool is_transparent() const { return background.a == 0 && !skybox; }
    [[nodiscard]] bool has_translucent_glass() const { return translucent_glass && is_transparent(); }
    /// `findings`, with the rows that `allow_blank` and `lenient` stand for.
    [[nodiscard]] Policy policy() const;
    /// A channel of data is always rasterised.
    [[nodiscard]] bool traces_paths() const {
        return channel == OutputChannel::color && renderer == RenderMethod::path;
    }

    DeviceSettings device;

    Size size{1280, 720};
    int msaa = 4;
    int supersample = 1;
    OutputChannel channel = OutputChannel::color;

    std::optional<Orbit> orbit;
    std::optional<std::array<double, 3>> target;
    std::optional<double> fov;
    std::optional<std::string> camera;

    std::string env = "studio"; // studio, product, none, or a file
    double env_intensity = 1;
    double env_rotation = 0;
    bool skybox = false;
    Rgba8 background{0x3A, 0x3D, 0x42, 0xFF};
    double exposure = 0;
    ToneMap tonemap = ToneMap::neutral;

    std::optional<double> time;
    std::optional<std::string> animation;
    int frames = 0; // 0 is a still
    double fps = 30;
    int turntable = 0;

    std::optional<std::string> scene;
    std::optional<std::string> variant;
    std::vector<std::string> set;
    std::string shader_model; // empty is 5.0, or 5.1 for a shader that needs it
    std::vector<std::string> defines;
    std::vector<std::filesystem::path> include_folders;
    std::optional<std::filesystem::path> confine;

    bool allow_blank = false;
    bool batching = true;

    /// Of the picture's channels. 8 and 16 are tone-mapped and sRGB-encoded; 32 is floats of scene-linear light.
    int bit_depth = 8;
    /// The targets and buffers that each frame reads back, by id. "ID@2" is a target's mip level 2, and
    /// "ID@*" stands for ID, "ID@1" and so on.
    std::vector<std::string> outputs;

    bool lenient = false;
    std::vector<std::string> ignored_extensions;
    std::optional<UpAxis> up; // by default the file's own, or else +Y
    std::optional<Rgba8> color;
    double point_size = 1;

    RenderMethod renderer = RenderMethod::raster;
    int samples = 64; // paths for each pixel
    int bounces = 12;
    bool ground = false;
    bool occlusion = false;
    bool translucent_glass = false;

    Policy findings; // --allow and --strict
    std::vector<std::filesystem::path> roots;
    /// The file or folder whose roots the input has. load_input makes it the input, unless a suite or a folder holds
    /// that.
    std::filesystem::path origin;

    // No option sets these.
    bool numbers_materials = false; // OutputChannel::ids shows materials in place of nodes
    bool readable_depth = false;    // so that FrameRequest::on_write sees a multisampled depth buffer too
    bool unclamped = false;         // so that Frame::unclamped has a value, where it can
    /// A scene in JSON, which is loaded in place of what the input's file holds. The file's path still serves for
    /// messages, and for the paths in the scene.
    std::string scene_text;
};

inline Policy Settings::policy() const {
    Policy policy = findings;
    if (allow_blank) policy.allow(DiagnosticKind::blank);
    if (lenient) policy.allow(DiagnosticKind::guess);
    return policy;
}

inline std::optional<double> Settings::time_of(int frame) const {
    if (!time && !animation && frames == 0) return std::nullopt;
    // A turntable holds the moment that it was given, unless it was asked to play an animation.
    const bool advances = turntable == 0 || animation;
    return time.value_or(0) + (advances ? frame / fps : 0);
}

} // namespace frameproof
