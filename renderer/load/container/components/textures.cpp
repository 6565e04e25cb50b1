#include "renderer/load/container/components/materials.h"

#include "renderer/core/limits.h"
#include "renderer/image/decode.h"
#include "renderer/image/npy.h"
#include "renderer/image/pack.h"
#include "renderer/scene/patterns.h"

namespace frameproof {

using namespace values;

namespace {

TextureUse read_texture_use(Properties& in) {
    TextureUse use;
    use.uv_set = in.get("uv_set", Scalar<uint8_t>{{0, 1}}, 0, "Which of a mesh's texture coordinates it follows");
    TextureTransform& transform = use.transform;
    transform.scale = in.get("scale", Vector<2, float>{}, 1, "Multiplies the coordinates, so 4 repeats it four times");
    transform.rotation = glm::radians(in.get("rotation", Float{}, 0, "Degrees, as in KHR_texture_transform"));
    transform.offset = in.get("offset", Vector<2, float>{}, 0, "Added after the scale and the rotation");
    transform.scroll = in.get("scroll", Vector<2, float>{}, 0, "Added to the offset each second");
    transform.spin = glm::radians(in.get("spin", Float{}, 0, "Added to the rotation each second"));
    return use;
}

Recipe pattern_recipe(Properties& in, const std::function<Image(int side)>& paint, bool srgb = true) {
    const int side = in.get("size", Integer{{1, limits::image_side / 2.0}}, 256, "Pixels along each side");
    in.will_cost({.pixels = static_cast<double>(side) * side});
    return texture_recipe(
        in, [=](Assembly& assembly) { return Texture{.image = assembly.scene.images.add(paint(side)), .srgb = srgb}; });
}

int read_cells(Properties& in) {
    return in.get("cells", Integer{{1, limits::image_side}}, 8, "Along each side");
}

Noise read_noise(Properties& in) {
    Noise noise{.period = read_cells(in)};
    noise.octaves = in.get("octaves", Integer{{1, 12}}, 4, "Each adds finer detail");
    noise.seed = in.get("seed", seed, 1, "Another seed gives another pattern");
    return noise;
}

std::vector<glm::vec4> read_ramp(Properties& in) {
    return in.get("colors", ListOf(Color{}, 1), Json::Array{0, 1}, "At even steps, mixed in linear light");
}

Texture npy_texture(Assembly& assembly, const FileName& file) {
    const std::string name = to_utf8(file.path);
    TextureData texture = blame(file.source, [&] {
        const Pixels array = decode_npy(assembly.files().read(file.path), name);
        checked_image_size(array.size.width, array.size.height, name);
        const PixelFormat format = blame(name, [&] { return natural_format(array); });
        return TextureData{
            .format = format, .size = array.size, .bytes = blame(name, [&] { return pack_pixels(array, format); })};
    });
    assembly.charge({.pixels = static_cast<double>(texture.bytes.size()) / sizeof(Rgba8)}, file.source);
    return {.data = assembly.scene.texture_data.add(std::move(texture)), .srgb = false};
}

} // namespace

Sampler read_sampler(Properties& in) {
    static constexpr std::string_view filters[] = {"nearest", "linear"};
    static constexpr std::string_view mip_filters[] = {"none", "nearest", "linear"};
    static constexpr std::string_view wraps[] = {"repeat", "clamp", "mirror", "border"};
    static constexpr std::string_view borders[] = {"transparent", "black", "white"};
    Sampler sampler;
    sampler.magnify = in.get("filter", Choice<Filter>{filters}, "linear", "Between pixels");
    sampler.minify = in.optional("min_filter", Choice<Filter>{filters}, "When shrunk; by default `filter`")
                         .value_or(sampler.magnify);
    sampler.mip = in.get("mip_filter", Choice<MipFilter>{mip_filters}, "linear", "Between mip levels");
    sampler.wrap_u = in.get("wrap", Choice<Wrap>{wraps}, "repeat", "Outside 0 to 1");
    sampler.wrap_v = in.optional("wrap_v", Choice<Wrap>{wraps}, "For V; by default `wrap`").value_or(sampler.wrap_u);
    sampler.wrap_w = in.optional("wrap_w", Choice<Wrap>{wraps}, "For the depth of a volume; by default `wrap`");
    sampler.border =
        in.get("border", Choice<BorderColor>{borders}, "transparent", "The colour that the wrap `border` gives");
    sampler.compare = in.get("compare", Choice<Compare>{compare_names}, "less_equal", "For a `SamplerComparisonState`");
    sampler.anisotropy = in.get("anisotropy", Scalar<uint8_t>{{1, 16}}, 1, "Sharpens it at grazing angles");
    return sampler;
}

Recipe texture_recipe(Properties& in, const std::function<Texture(Assembly&)>& source) {
    const Sampler sampler = in.shared("Sampler", read_sampler);
    const TextureUse use = in.shared("Texture transform", read_texture_use);
    return [=](Assembly& assembly) -> Product {
        Texture texture = source(assembly);
        texture.sampler = sampler;
        return TextureUse{assembly.scene.textures.add(texture), use.uv_set, use.transform};
    };
}

Recipe image_recipe(Properties& in) {
    const FileName file = in.required("file", File{}, "Relative to the scene file. A `.npy` has no mips");
    const auto srgb = in.optional("srgb", Flag{},
                                  "Whether colour maps and your shaders decode it; maps of data never do. By default "
                                  "true, except for floats, `.npy`, and a DDS file whose format is not sRGB");
    return texture_recipe(in, [=](Assembly& assembly) {
        Texture texture =
            lower_extension(file.path) == ".npy" ? npy_texture(assembly, file) : assembly.texture_file(file);
        texture.srgb = srgb.value_or(texture.srgb);
        return texture;
    });
}

Recipe checker_recipe(Properties& in) {
    const auto colors = in.get("colors", ListOf(Color{}, 2), Json::Array{1, 0}, "Two; the first is at the top left");
    in.check(colors.size() == 2, "colors", "expected two colours");
    const int cells = read_cells(in);
    return pattern_recipe(in, [=](int side) { return checker_pattern(side, cells, colors[0], colors[1]); });
}

Recipe gradient_recipe(Properties& in) {
    return pattern_recipe(in, [colors = read_ramp(in)](int side) { return gradient_pattern(side, colors); });
}

Recipe noise_recipe(Properties& in) {
    const std::vector<glm::vec4> colors = read_ramp(in);
    const Noise noise = read_noise(in);
    return pattern_recipe(in, [=](int side) { return noise_pattern(side, noise, colors); });
}

Recipe bumps_recipe(Properties& in) {
    const double height = in.get("height", Number{}, 0.1, "Of the highest bump, in cells");
    const Noise noise = read_noise(in);
    return pattern_recipe(
        in, [=](int side) { return bump_pattern(side, noise, height); }, false);
}

Recipe fence_recipe(Properties& in) {
    const Fence fence{read_cells(in), in.get("wire_width", Number{{0.001, 1}}, 0.15, "As a fraction of a cell"),
                      in.get("frame_width", Number{{0, 0.5}}, 0.06, "As a fraction of the image"),
                      in.get("wire_color", Color{}, "#C8CCD0", "Darker towards the wire's edges"),
                      in.get("frame_color", Color{}, "#80858A", "Darker towards the frame's edges")};
    return pattern_recipe(in, [=](int side) { return fence_pattern(side, fence); });
}

} // namespace frameproof
