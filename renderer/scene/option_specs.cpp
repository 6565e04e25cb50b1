#include "renderer/scene/options.h"

#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/image/color.h"
#include "renderer/scene/user_shader.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace frameproof {
namespace {

using Text = std::string_view;
using enum OptionSpec::Kind;

[[noreturn]] void expected(Text form, Text found) {
    throw InputError(format_text("expected {}, found '{}'", form, found));
}

int count_up_to(Text text, int most) {
    return static_cast<int>(whole_number_in(text, 1, most));
}

std::vector<double> number_list(Text text, char separator, size_t fewest, size_t most, Text form) {
    std::vector<double> numbers;
    const std::string lower = to_lower(text);
    for (const Text part : split(lower, separator)) {
        const auto number = parse_number(part);
        if (!number || std::abs(*number) > 1e30) expected(form, text);
        numbers.push_back(*number);
    }
    if (numbers.size() < fewest || numbers.size() > most) expected(form, text);
    return numbers;
}

template <class Result>
Result one_of(Text text, std::initializer_list<Text> names) {
    const auto* found = std::find(names.begin(), names.end(), to_lower(text));
    if (found == names.end())
        throw InputError(format_text("unknown value '{}'{}", text, suggest(text, {names.begin(), names.size()})));
    return static_cast<Result>(found - names.begin());
}

bool is_on(Text text) {
    return one_of<bool>(text, {"false", "true"});
}

std::string name_from(Text text) {
    if (text.empty()) throw InputError("the value is empty");
    return std::string(text);
}

Size size_from(Text text) {
    const auto sides = number_list(text, 'x', 2, 2, "WIDTHxHEIGHT, such as 1920x1080");
    for (const double side : sides)
        if (side < 1 || side > limits::image_side || side != std::trunc(side))
            expected(format_text("whole sides from 1 to {}", limits::image_side), text);
    const Size size{static_cast<int>(sides[0]), static_cast<int>(sides[1])};
    if (size.area() > limits::image_pixels) expected(format_text("at most {} pixels", limits::image_pixels), text);
    return size;
}

Orbit orbit_from(Text text) {
    const auto numbers = number_list(text, ',', 2, 3, "THETA,PHI or THETA,PHI,RADIUS");
    if (numbers.size() == 2) return {numbers[0], numbers[1]};
    if (numbers[2] < 0) expected("a radius of 0 or more", text);
    return {numbers[0], numbers[1], numbers[2]};
}

std::array<double, 3> point_from(Text text) {
    const auto numbers = number_list(text, ',', 3, 3, "X,Y,Z");
    return {numbers[0], numbers[1], numbers[2]};
}

Rgba8 background_from(Text text) {
    if (to_lower(text) == "transparent") return {};
    const auto color = parse_color(text);
    if (!color || color->a != 255) expected("'#RRGGBB', '#RGB', a name such as 'white', or 'transparent'", text);
    return *color;
}

Rgba8 color_from(Text text) {
    const auto color = parse_hex_color(text);
    if (!color || color->a != 255) expected("'#RRGGBB'", text);
    return *color;
}

std::string override_from(Text text) {
    const size_t dot = text.find('.');
    const size_t equals = text.find('=');
    if (dot == 0 || equals == Text::npos || dot == Text::npos || dot + 1 >= equals) expected("ID.PROPERTY=VALUE", text);
    return std::string(text);
}

// clang-format off
constexpr OptionSpec specs[] = {
    {.name = "size", .placeholder = "WxH", .help = "Pixels (default 1280x720)",
     .apply = [](Settings& s, Text t) { s.size = size_from(t); }},
    {.name = "adapter", .placeholder = "auto|hardware|warp|INDEX|NAME",
     .help = "The device; see 'frameproof adapters' (default auto)",
     .apply = [](Settings& s, Text t) { s.device.adapter = name_from(t); }, .rival = "warp"},
    {.name = "warp", .kind = flag, .help = "Use the software device: WARP on Windows, lavapipe on Linux",
     .apply = [](Settings& s, Text t) { s.device.adapter = is_on(t) ? "warp" : "auto"; }, .rival = "adapter"},
    {.name = "msaa", .placeholder = "N", .help = "Samples per pixel (default 4)",
     .apply = [](Settings& s, Text t) { s.msaa = count_up_to(t, 1024); }},
    {.name = "supersample", .placeholder = "N", .help = "Render N times wider and higher, then average down",
     .apply = [](Settings& s, Text t) { s.supersample = count_up_to(t, 8); }},
    {.name = "channel", .placeholder = "color|depth|normals|ids", .help = "What the picture shows (default color)",
     .apply = [](Settings& s, Text t) { s.channel = one_of<OutputChannel>(t, {"color", "depth", "normals", "ids"}); }},
    {.name = "bit-depth", .placeholder = "8|16|32",
     .help = "Bits in a channel of the picture; 32 is floats of linear light (default 8)",
     .apply = [](Settings& s, Text t) { s.bit_depth = 8 << one_of<int>(t, {"8", "16", "32"}); }},

    {.name = "renderer", .placeholder = "raster|path",
     .help = "The rasteriser, or the path-traced reference (default raster)",
     .apply = [](Settings& s, Text t) { s.renderer = one_of<RenderMethod>(t, {"raster", "path"}); }},
    {.name = "samples", .placeholder = "N", .help = "Paths for each pixel, with --renderer path (default 64)",
     .apply = [](Settings& s, Text t) { s.samples = count_up_to(t, limits::path_samples); }},
    {.name = "bounces", .placeholder = "N",
     .help = "The most surfaces that a path scatters at; 1 is direct light (default 12)",
     .apply = [](Settings& s, Text t) { s.bounces = static_cast<int>(whole_number_in(t, 0, limits::path_bounces)); }},
    {.name = "ground", .kind = flag, .help = "A floor under the model that shows only its shadow",
     .apply = [](Settings& s, Text t) { s.ground = is_on(t); }},
    {.name = "occlusion", .kind = flag, .help = "Ambient occlusion, for the rasteriser",
     .apply = [](Settings& s, Text t) { s.occlusion = is_on(t); }},
    {.name = "translucent-glass", .kind = flag, .help = "Let a transparent background show through glass",
     .apply = [](Settings& s, Text t) { s.translucent_glass = is_on(t); }},

    {.name = "orbit", .placeholder = "THETA,PHI[,RADIUS]",
     .help = "The eye around the target, in degrees; 0,90 looks along -Z",
     .apply = [](Settings& s, Text t) { s.orbit = orbit_from(t); }, .rival = "camera"},
    {.name = "target", .placeholder = "X,Y,Z", .help = "The point to look at (default: the model's centre)",
     .apply = [](Settings& s, Text t) { s.target = point_from(t); }},
    {.name = "fov", .placeholder = "DEG", .help = "Vertical field of view (default 45)",
     .apply = [](Settings& s, Text t) { s.fov = number_in(t, 0.01, 179); }},
    {.name = "camera", .placeholder = "NAME", .help = "A camera of the file, by name or index",
     .apply = [](Settings& s, Text t) { s.camera = name_from(t); }, .rival = "orbit"},

    {.name = "env", .placeholder = "FILE|studio|product|none",
     .help = "Light from an equirectangular .hdr or .exr, or a built-in studio (default studio)",
     .apply = [](Settings& s, Text t) { s.env = name_from(t); }},
    {.name = "env-intensity", .placeholder = "FACTOR", .help = "Scales the environment's light",
     .apply = [](Settings& s, Text t) { s.env_intensity = number_in(t, 0, 1e6); }},
    {.name = "env-rotation", .placeholder = "DEG", .help = "Turns the environment about +Y",
     .apply = [](Settings& s, Text t) { s.env_rotation = number_in(t, -3600, 3600); }},
    {.name = "skybox", .kind = flag, .help = "Draw the environment as the background",
     .apply = [](Settings& s, Text t) { s.skybox = is_on(t); }},
    {.name = "background", .placeholder = "#RRGGBB|transparent",
     .help = "Appears in the PNG exactly as given (default #3A3D42)",
     .apply = [](Settings& s, Text t) { s.background = background_from(t); }},
    {.name = "exposure", .placeholder = "STOPS", .help = "Brightens by 2^STOPS before the tone map",
     .apply = [](Settings& s, Text t) { s.exposure = number_in(t, -32, 32); }},
    {.name = "tonemap", .placeholder = "neutral|aces|none",
     .help = "Khronos PBR Neutral, ACES, or a clamp (default neutral)",
     .apply = [](Settings& s, Text t) { s.tonemap = one_of<ToneMap>(t, {"neutral", "aces", "none"}); }},

    {.name = "time", .placeholder = "SECONDS", .help = "Scene time of the first frame",
     .apply = [](Settings& s, Text t) { s.time = number_in(t, 0, limits::seconds); }},
    {.name = "animation", .placeholder = "NAME", .help = "An animation of the file, by name or index",
     .apply = [](Settings& s, Text t) { s.animation = name_from(t); }},
    {.name = "frames", .placeholder = "N", .help = "A sequence of N frames in time",
     .apply = [](Settings& s, Text t) { s.frames = count_up_to(t, limits::frames); }, .rival = "turntable"},
    {.name = "fps", .placeholder = "F", .help = "Frames per second of a sequence (default 30)",
     .apply = [](Settings& s, Text t) { s.fps = number_in(t, 0.001, 100'000); }},
    {.name = "turntable", .placeholder = "N", .help = "A sequence of N views, once around the model",
     .apply = [](Settings& s, Text t) { s.turntable = count_up_to(t, limits::frames); }, .rival = "frames"},

    {.name = "scene", .placeholder = "NAME", .help = "A scene of a glTF file, by name or index",
     .apply = [](Settings& s, Text t) { s.scene = name_from(t); }},
    {.name = "variant", .placeholder = "NAME", .help = "A material variant of a glTF file, by name or index",
     .apply = [](Settings& s, Text t) { s.variant = name_from(t); }},
    {.name = "up", .placeholder = "y|z", .help = "The model's up axis (default: the file's own, or else y)",
     .apply = [](Settings& s, Text t) { s.up = one_of<UpAxis>(t, {"y", "z"}); }},
    {.name = "color", .placeholder = "#RRGGBB", .help = "The colour of a model's meshes that have no material",
     .apply = [](Settings& s, Text t) { s.color = color_from(t); }},
    {.name = "point-size", .placeholder = "PIXELS",
     .help = "The side of the square that each point of a cloud is drawn as (default 1)",
     .apply = [](Settings& s, Text t) { s.point_size = number_in(t, 1, 16); }},
    {.name = "lenient", .kind = flag,
     .help = "Draw what can be drawn of a model with missing or malformed parts, and warn of each",
     .apply = [](Settings& s, Text t) { s.lenient = is_on(t); }},
    {.name = "ignore-extension", .kind = list, .placeholder = "NAME",
     .help = "Draw a glTF file as if it did not use this extension",
     .apply = [](Settings& s, Text t) { s.ignored_extensions.push_back(name_from(t)); }},
    {.name = "set", .kind = list, .placeholder = "ID.PROPERTY=VALUE",
     .help = "Override a property of a scene's component",
     .apply = [](Settings& s, Text t) { s.set.push_back(override_from(t)); }},
    {.name = "shader-model", .placeholder = "X.Y",
     .help = "The shader model of users' shaders; from 6.0 on, DXC compiles them",
     .apply = [](Settings& s, Text t) { s.shader_model = shader_model_from(t); }},
    {.name = "define", .kind = list, .placeholder = "NAME[=VALUE]", .help = "Define a macro in users' shaders",
     .apply = [](Settings& s, Text t) { s.defines.push_back(name_from(t)); }, .letter = 'D'},
    {.name = "include", .kind = list, .placeholder = "DIR",
     .help = "Look here too for the #include files of users' shaders",
     .apply = [](Settings& s, Text t) { s.include_folders.push_back(utf8_path(name_from(t))); }, .letter = 'I'},
    {.name = "root", .kind = list, .placeholder = "DIR",
     .help = "One more folder tree that inputs may read, and suites may keep goldens in",
     .apply = [](Settings& s, Text t) { std::ranges::copy(split_path_list(name_from(t)), std::back_inserter(s.roots)); }},
    {.name = "origin", .kind = value,
     .apply = [](Settings& s, Text t) { s.origin = utf8_path(t); }},
    {.name = "scene-text", .kind = value,
     .apply = [](Settings& s, Text t) { s.scene_text = t; }},
    {.name = "confine", .placeholder = "DIR", .help = "Refuse an input that reads any file outside this folder tree",
     .apply = [](Settings& s, Text t) { s.confine = utf8_path(name_from(t)); }},

    {.name = "allow", .kind = list, .placeholder = "KIND[,KIND...]",
     .help = "Let findings of these kinds pass, such as nan or unchecked; they are still reported",
     .apply = [](Settings& s, Text t) { s.findings.allow(t); }},
    {.name = "strict", .kind = flag,
     .help = "Fail also on a fallback: an optional glTF extension that is not drawn, or a mended fault",
     .apply = [](Settings& s, Text t) { if (is_on(t)) s.findings.forbid(DiagnosticKind::fallback); }},
    {.name = "allow-blank", .kind = flag, .help = "Accept a picture in which none of the scene's geometry shows",
     .apply = [](Settings& s, Text t) { s.allow_blank = is_on(t); }},
    {.name = "no-batching", .kind = flag,
     .help = "One draw call for each object, even where instancing could merge them",
     .apply = [](Settings& s, Text t) { s.batching = !is_on(t); }},
    {.name = "timeout", .placeholder = "SECONDS", .help = "Give up on a frame after this long (default 60)",
     .apply = [](Settings& s, Text t) { s.device.timeout = number_in(t, 0.001, limits::seconds); }},
    {.name = "debug", .kind = flag,
     .help = "Turn on the debug layer (Vulkan validation on Linux) and show its messages",
     .apply = [](Settings& s, Text t) { s.device.debug = is_on(t); }},
};
// clang-format on

constexpr bool rival_is_mutual(const OptionSpec& spec) {
    return spec.rival.empty() || std::ranges::any_of(specs, [&](const OptionSpec& other) {
               return other.name == spec.rival && other.rival == spec.name;
           });
}
static_assert(std::ranges::all_of(specs, rival_is_mutual));

} // namespace

std::span<const OptionSpec> option_specs() {
    return specs;
}

} // namespace frameproof
