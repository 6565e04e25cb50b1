// The targets and buffers that users' passes write.
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/image/exr.h"
#include "renderer/image/npy.h"
#include "renderer/image/number_array.h"
#include "renderer/image/pack.h"
#include "renderer/load/container/wiring/assembly.h"
#include "renderer/load/container/wiring/properties.h"

#include <bit>
#include <cfloat>
#include <cmath>

namespace frameproof {

using namespace values;

namespace {

/// A row of the table of formats that a shader can write.
struct WritableFormat {
    static const std::vector<std::string_view>& names() {
        static const std::vector<std::string_view> listed = [] {
            std::vector<std::string_view> rows;
            for (const FormatInfo& info : pixel_formats())
                if (!info.is_compressed() && !(info.is_depth() && info.bytes > 4)) rows.push_back(info.name);
            return rows;
        }();
        return listed;
    }
    static PixelFormat read(const Field& field) { return find_format(names()[field.choice(names())])->format; }
    static Syntax syntax() {
        Syntax choice = choice_syntax(names());
        choice.label = "[format](passes.md#formats)";
        return choice;
    }
};

bool read_persist(Properties& in) {
    return in.get("persist", Flag{}, false, "Keeps its contents from frame to frame");
}

void read_target_shape(Properties& in, Target& target) {
    static constexpr std::string_view shapes[] = {"2d", "array", "cube", "3d", "1d"};
    target.shape = in.get("shape", Choice<TextureShape>{shapes}, "2d", "`2d` with `layers` is an array");
    target.layers = in.get("layers", Integer{{1, limits::texture_layers}}, 1,
                           "Of an array; the number of cubes; the depth of a volume");
    target.mips = in.get("mips", Integer{{1, 15}}, 1, "The number of levels, at most those of a full chain");
    target.samples = in.get("samples", Integer{{1, 32}}, 1, "For a `Texture2DMS`");
    if (target.shape == TextureShape::flat && target.layers > 1) target.shape = TextureShape::array;
    if (target.shape == TextureShape::cube) target.layers *= 6;
    const Size size = target.size.value_or(Size{});
    const bool is_depth = format_info(target.format).is_depth();
    in.check(target.layers <= limits::texture_layers, "layers",
             format_text("the limit is {} faces", limits::texture_layers));
    in.check(target.shape != TextureShape::cube || (target.size && size.width == size.height), "shape",
             "a cube needs a square 'size'");
    in.check(target.shape != TextureShape::line || (size.height == 1 && target.layers == 1 && !is_depth), "shape",
             "a 1D target needs a 'size' of height 1, one layer, and a colour format");
    in.check(
        target.shape != TextureShape::volume ||
            (target.size && std::max(size.width, size.height) <= limits::texture_layers && !is_depth),
        "shape",
        format_text("a 3D target needs a 'size' of at most {} a side, and a colour format", limits::texture_layers));
    in.check(target.samples == 1 || (target.shape == TextureShape::flat && target.mips == 1), "samples",
             "a multisampled target has one layer and one mip level");
}

constexpr Range float_range{-3.403e38, 3.403e38}; // FLT_MAX, however it is printed

float to_float(double value) {
    return static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
}

/// A device would clamp them in silence.
void require_normalised(std::span<const double> values, const FormatInfo& format) {
    if (!format.is_depth() && (format.kind == NumberKind::floating || format.is_integer())) return;
    const double least = format.kind == NumberKind::snorm ? -1 : 0;
    if (std::ranges::any_of(values, [&](double value) { return value < least || value > 1; }))
        throw InputError(format_text("{} runs from {} to 1", format.is_depth() ? "depth" : format.name, least));
}

/// Numbers are converted to a narrower format. Integers for one that holds none are its packed words.
void fill_from_numbers(Buffer& buffer, std::vector<double> numbers, bool are_floats) {
    const FormatInfo* format = buffer.format ? &format_info(*buffer.format) : nullptr;
    if (format && (format->bits[0] == 32 ? are_floats && format->is_integer() : are_floats || format->is_integer())) {
        require_normalised(numbers, *format);
        numbers.resize((numbers.size() + format->channels - 1) / format->channels * format->channels);
        buffer.contents = pack_elements(numbers, *buffer.format);
        return;
    }
    std::vector<uint32_t> words(numbers.size());
    std::ranges::transform(numbers, words.begin(), [&](double value) {
        return are_floats ? std::bit_cast<uint32_t>(to_float(value))
                          : static_cast<uint32_t>(static_cast<int64_t>(value));
    });
    buffer.contents.assign(reinterpret_cast<const char*>(words.data()), sizeof(uint32_t) * words.size());
    if (are_floats) buffer.kind = NumberKind::floating;
    // A large integer may well be the bits of a float, or a marker.
    const auto is_number = [&](double value) { return value != 0 && (are_floats || std::abs(value) < 0x1p23); };
    if ((!format || format->bits[0] == 32) && std::ranges::any_of(numbers, is_number)) buffer.holds_floats = are_floats;
}

void check_clear(const Target& target, const glm::dvec4& clear) {
    const FormatInfo& format = format_info(target.format);
    const std::array values{clear.r, clear.g, clear.b, clear.a};
    require_normalised(std::span(values).first(format.channels), format);
    if (!target.exact_clear().empty() && target.samples > 1)
        throw InputError("a multisampled target can start only as integers that a float holds, up to 2^24");
}

/// Gives a target its first contents, and the size and the format that it was not given.
void start_from_file(Assembly& assembly, Target& target, const FileName& file, bool has_format) {
    const std::string name = to_utf8(file.path);
    const std::string bytes = assembly.files().read(file.path);
    Pixels pixels = bytes.starts_with(exr_signature) ? decode_exr(bytes, name) : decode_numbers(bytes, name);
    if (pixels.is_buffer && target.size && pixels.count() == target.size->area() * target.layers)
        pixels.size = {target.size->width, target.size->height * target.layers}; // too tall to be read as a picture
    const Size layer{pixels.size.width, pixels.size.height / target.layers};
    if (pixels.size.height % target.layers != 0 || target.size.value_or(layer) != layer ||
        layer.width > limits::image_side || pixels.channels.size() > 4)
        throw InputError(name,
                         format_text("it is {}x{} with {} channels, which does not fit the target; layers lie one "
                                     "below another, and the last of three or more axes is the channels",
                                     pixels.size.width, pixels.size.height, pixels.channels.size()));
    target.size = layer;
    blame(name, [&] {
        if (!has_format) target.format = natural_format(pixels);
        target.start = assembly.scene.texture_data.add(
            {target.format, layer, target.shape, target.layers, 1, pack_pixels(pixels, target.format)});
    });
}

/// A .npy file gives its values, in the buffer's format or else as 32 bits each. Any other file gives its bytes.
void fill_from_file(Buffer& buffer, std::string bytes, const std::string& name) {
    if (!bytes.starts_with(npy_signature)) {
        buffer.contents = std::move(bytes);
        return;
    }
    Pixels array = decode_npy(bytes, name);
    const NumberType type = array.channels.front().type;
    const auto is_alike = [&](const Pixels::Channel& channel) { return is_float(channel.type) == is_float(type); };
    if (!buffer.format && std::ranges::all_of(array.channels, is_alike)) buffer.holds_floats = is_float(type);
    if (!buffer.format || format_info(*buffer.format).bits[0] == 32)
        buffer.kind = buffer.format              ? format_info(*buffer.format).kind
                      : is_float(type)           ? NumberKind::floating
                      : type >= NumberType::int8 ? NumberKind::signed_integer
                                                 : NumberKind::unsigned_integer;
    buffer.contents = blame(
        name, [&] { return buffer.format ? pack_elements(std::move(array), *buffer.format) : pack_words(array); });
}

} // namespace

Recipe target_recipe(Properties& in) {
    Target outline;
    outline.format = in.get("format", WritableFormat{}, "rgba16f", "Only the `_srgb` formats encode");
    if (const auto size = in.optional("size", Vector<2, int>{{1, limits::image_side}}, "In pixels"))
        outline.size = Size{size->x, size->y};
    outline.scale = in.get("scale", Number{{0.001, 8}}, 1, "In place of `size`: relative to the picture");
    in.at_most_one_of({"size", "scale"});
    in.check(outline.size.value_or(Size{}).area() <= limits::image_pixels, "size",
             format_text("the limit is {} pixels in all", limits::image_pixels));
    read_target_shape(in, outline);
    outline.clear = in.optional("clear", Vector<4>{float_range},
                                "What it starts as. By default zeros, and for depth the far plane");
    if (auto& clear = outline.clear) {
        *clear = clamp(*clear, double{-FLT_MAX}, double{FLT_MAX});
        blame(in.source("clear"), [&] { check_clear(outline, *clear); });
    }
    const auto file = in.optional(
        "file", File{}, "In place of `clear`: an image or a `.npy`. It gives the default `size` and `format`");
    in.at_most_one_of({"clear", "file"});
    in.at_most_one_of({"scale", "file"});
    in.check(!file || outline.samples == 1, "file", "a multisampled target cannot start from a file");
    outline.persist = read_persist(in);
    in.will_cost(
        {.pixels = static_cast<double>(outline.size.value_or(Size{}).area()) * outline.layers * outline.samples});
    return [=, has_format = in.source().find("format").has_value()](Assembly& assembly) -> Product {
        Target target = outline;
        target.name = assembly.name_or("target");
        if (file) {
            blame(file->source, [&] { start_from_file(assembly, target, *file, has_format); });
            const std::string& texels = assembly.scene.texture_data[target.start].bytes;
            assembly.charge({.pixels = static_cast<double>(texels.size()) / sizeof(Rgba8)}, file->source);
        }
        return assembly.scene.targets.add(std::move(target));
    };
}

Recipe buffer_recipe(Properties& in) {
    Buffer outline;
    outline.bytes = in.optional("bytes", Scalar<uint32_t>{{4, limits::scene_shader_bytes}},
                                "A multiple of 4; by default, the size of the contents. The rest is zeros")
                        .value_or(0);
    const auto floats = in.get("floats", Numbers{1, float_range}, Json::Array{}, "Its first values");
    const auto integers = in.get("integers", Numbers{1, {INT32_MIN, UINT32_MAX}, true}, Json::Array{},
                                 "In place of `floats`: 32-bit values, signed or not");
    const auto file =
        in.optional("file", File{}, "In place of `floats`: its first bytes, raw, or the values of a `.npy`");
    in.at_most_one_of({"floats", "integers", "file"});
    outline.format =
        in.optional("format", WritableFormat{}, "Of a typed buffer; by default, 32 bits for each component");
    const bool has_floats = in.source().find("floats").has_value();
    if (has_floats || !integers.empty())
        blame(in.source(has_floats ? "floats" : "integers"),
              [&] { fill_from_numbers(outline, has_floats ? floats : integers, has_floats); });
    const auto counter =
        in.optional("counter", in.reference(Family::buffer),
                    "Its first integer counts appends and consumes. By default there is a hidden one, from 0");
    outline.persist = read_persist(in);
    in.check(outline.bytes > 0 || !outline.contents.empty() || file, "bytes",
             "a buffer needs 'bytes', 'floats', 'integers' or 'file'");
    in.check(outline.bytes % 4 == 0, "bytes", "expected a multiple of 4");
    in.will_cost({.bytes = static_cast<double>(std::max<size_t>(outline.bytes, outline.contents.size()))});
    return [=, source = in.source("bytes"), counter_source = in.source("counter")](Assembly& assembly) -> Product {
        Buffer buffer = outline;
        buffer.name = assembly.name_or("buffer");
        if (file) {
            blame(file->source,
                  [&] { fill_from_file(buffer, assembly.files().read(file->path), to_utf8(file->path)); });
            assembly.charge({.bytes = static_cast<double>(buffer.contents.size())}, file->source);
        }
        if (buffer.bytes == 0) buffer.bytes = static_cast<uint32_t>((buffer.contents.size() + 3) / 4 * 4);
        if (buffer.bytes < buffer.contents.size())
            source.fail(format_text("the contents take {} bytes", buffer.contents.size()));
        if (counter) buffer.counter = std::get<Id<Buffer>>(assembly.product(*counter));
        if (counter && assembly.scene.buffers[buffer.counter].holds_floats.value_or(false))
            counter_source.fail("a counter is an integer, and this buffer holds floats");
        return assembly.scene.buffers.add(std::move(buffer));
    };
}

} // namespace frameproof
