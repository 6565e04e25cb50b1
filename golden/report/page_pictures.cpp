#include "golden/report/page_pictures.h"

#include "renderer/core/format.h"
#include "renderer/core/parallel.h"
#include "renderer/image/convert.h"
#include "renderer/image/number_array.h"
#include "renderer/image/png.h"

#include <utility>

namespace frameproof {
namespace {

constexpr size_t element_overhead = 256; // its tags, its description, and a PNG's headers
constexpr size_t exr_header_bytes = 512;
constexpr size_t most_preview_pixels = size_t{480} * 270;
constexpr size_t fewest_preview_pixels = size_t{16} * 16;
constexpr size_t most_bytes_per_preview_pixel = 6; // RGBA that does not compress, in base 64

std::string to_base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    text.reserve((bytes.size() + 2) / 3 * 4);
    for (size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; ++i) bits = bits << 8 | (i < group.size() ? static_cast<uint8_t>(group[i]) : 0U);
        for (size_t i = 0; i < 4; ++i) text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

struct PageFile : PagePicture {
    size_t group = 0;
    size_t bytes = 0;              // that it would take of the page
    std::string text;              // in base 64
    std::optional<Size> full_size; // of the picture, when `text` is a preview of it
};

std::vector<PageFile> page_files(const std::vector<std::vector<PagePicture>>& groups) {
    std::vector<PageFile> files;
    for (size_t group = 0; group < groups.size(); ++group)
        for (const PagePicture& picture : groups[group]) {
            std::error_code absent;
            const uintmax_t size = file_size(picture.folder / picture.file, absent);
            if (absent) read_file(picture.folder / picture.file); // it says why
            files.push_back({picture, group, static_cast<size_t>(size) / 3 * 4 + element_overhead});
        }
    return files;
}

/// The side of the blocks that become one pixel each, and the size that this leaves.
std::pair<int, Size> preview_scale(Size size, size_t most_pixels) {
    for (int factor = 1;; ++factor)
        if (const Size small{(size.width + factor - 1) / factor, (size.height + factor - 1) / factor};
            small.area() <= std::max<size_t>(most_pixels, 1))
            return {factor, small};
}

/// One pixel of each block. Floats and integers stay numbers, so that the page can expose them.
Pixels sample_for_preview(const Pixels& picture, size_t most_bytes) {
    const size_t stride = picture.element_bytes();
    const auto [factor, size] = preview_scale(picture.size, most_bytes / stride);
    Pixels small{.size = size, .channels = picture.channels};
    for (int y = 0; y < picture.size.height; y += factor)
        for (int x = 0; x < picture.size.width; x += factor)
            small.bytes.append(picture.bytes, (static_cast<size_t>(y) * picture.size.width + x) * stride, stride);
    return small;
}

/// Each pixel is the mean of a block. In a heat map it is the reddest, so that one wrong pixel still shows.
Image downsample_for_preview(const PixelView& picture, size_t most_pixels, bool is_heat_map) {
    const auto [factor, size] = preview_scale(picture.size, most_pixels);
    Image small(size);
    for (int y = 0; y < small.size.height; ++y)
        for (int x = 0; x < small.size.width; ++x) {
            std::array<size_t, 4> sums{};
            size_t count = 0;
            Rgba8 reddest = picture.row(y * factor)[static_cast<size_t>(x) * factor];
            for (int row = y * factor; row < std::min((y + 1) * factor, picture.size.height); ++row)
                for (int column = x * factor; column < std::min((x + 1) * factor, picture.size.width);
                     ++column, ++count) {
                    const Rgba8 pixel = picture.row(row)[column];
                    sums = {sums[0] + pixel.r, sums[1] + pixel.g, sums[2] + pixel.b, sums[3] + pixel.a};
                    if (pixel.r > reddest.r) reddest = pixel;
                }
            const auto mean = [&](size_t c) { return static_cast<uint8_t>(sums.at(c) / std::max<size_t>(count, 1)); };
            small.at(x, y) = is_heat_map ? reddest : Rgba8{mean(0), mean(1), mean(2), mean(3)};
        }
    return small;
}

void make_preview(PageFile& file, std::string_view bytes, size_t most_pixels) {
    const Operand values = Operand::decode(bytes, to_utf8(file.folder / file.file));
    file.full_size = values.size();
    if (!is_unorm(values.type())) {
        const Pixels small = sample_for_preview(values.numbers(), most_pixels * sizeof(Rgba8) - exr_header_bytes);
        file.text = to_base64(encode_numbers(small, lower_extension(file.file)));
        return;
    }
    const Image shown = values.view() ? Image() : to_preview(values.numbers());
    file.text = to_base64(
        encode_png(downsample_for_preview(values.view().value_or(shown), most_pixels, file.kind == Picture::diff)));
}

} // namespace

PagePictures::PagePictures(const std::vector<std::vector<PagePicture>>& groups, size_t room)
    : descriptions(groups.size(), Json::Object{}) {
    std::vector<PageFile> files = page_files(groups);
    size_t total = 0;
    for (const PageFile& file : files) total += file.bytes;
    // When they do not all fit, the first get a third of the room, and previews of the others share the rest.
    const size_t room_for_files = total <= room ? room : room / 3;
    size_t whole = 0;
    size_t used = 0;
    for (size_t i = 0, sum = 0; i < files.size() && (sum += files[i].bytes) <= room_for_files; ++i)
        if (i + 1 == files.size() || files[i + 1].group != files[i].group)
            std::tie(whole, used) = std::pair(i + 1, sum);
    const size_t share = (room - used) / std::max<size_t>(files.size() - whole, 1);
    const size_t preview_pixels = std::min(
        (std::max(share, element_overhead) - element_overhead) / most_bytes_per_preview_pixel, most_preview_pixels);

    parallel_for(preview_pixels < fewest_preview_pixels ? whole : files.size(), [&](size_t i) {
        if (i >= whole && files[i].kind == Picture::ids) return; // the mean of two ids is a third
        const std::string bytes = FileReader::within(files[i].folder).read(files[i].folder / files[i].file);
        if (i < whole)
            files[i].text = to_base64(bytes);
        else
            make_preview(files[i], bytes, preview_pixels);
    });
    for (size_t i = 0; i < files.size(); ++i) {
        PageFile& file = files[i];
        Json description = Json::Object{{"file", to_utf8(file.file)}};
        if (!file.text.empty()) {
            const std::string id = format_text("picture-{}", i);
            elements +=
                format_text("<script type=\"text/plain\" id=\"{}\">{}</script>\n", id, std::exchange(file.text, {}));
            description.set(file.full_size ? "preview" : "element", id);
        }
        if (file.full_size) description.set("size", Json::Array{file.full_size->width, file.full_size->height});
        descriptions[file.group].set(picture_names.at(static_cast<size_t>(file.kind)), std::move(description));
    }
}

} // namespace frameproof
