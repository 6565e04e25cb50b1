#pragma once

#include "renderer/image/number_array.h"

#include <optional>

/// What the writer and the readers share. The format is that of "OpenEXR File Layout" at openexr.com.
namespace frameproof::exr {

enum class Compression : uint8_t { none = 0, zip_line = 2, zip = 3 };
inline constexpr int zip_lines = 16;
/// By their number in a file.
inline constexpr std::array channel_types{NumberType::uint32, NumberType::float16, NumberType::float32};
inline constexpr std::string_view record_attribute = "frameproof";
inline constexpr uint32_t version = 2;
inline constexpr uint32_t tiled_flag = 0x200;
inline constexpr uint32_t long_names_flag = 0x400;
inline constexpr uint32_t deep_flag = 0x800;
inline constexpr uint32_t multi_part_flag = 0x1000;

/// Both corners are inside it.
struct Window {
    [[nodiscard]] int64_t width() const { return int64_t{right} - left + 1; }
    [[nodiscard]] int64_t height() const { return int64_t{bottom} - top + 1; }

    int32_t left = 0;
    int32_t top = 0;
    int32_t right = -1;
    int32_t bottom = -1;
};

/// Takes little-endian values from the front of a file. Throws InputError, with the cause alone, at its end.
struct Cursor {
    std::string_view bytes(uint64_t count);
    /// Up to a zero byte, which is taken too.
    std::string_view text();
    template <class T>
    T value() {
        T taken{};
        bytes(sizeof taken).copy(reinterpret_cast<char*>(&taken), sizeof taken);
        return taken;
    }

    std::string_view rest;
};

struct Part {
    std::string name;
    std::vector<NumberArray::Channel> channels; // in the order of the file
    Window data;
    Window display;
    Compression compression = Compression::none;
    bool is_plain_scan_lines = false; // neither tiled, nor in a multi-part file
    std::optional<std::string> record;
};

/// Leaves the cursor at the table of offsets. Throws InputError with the cause alone.
std::vector<Part> read_headers(Cursor& file);

/// Where a part's values go.
struct Destination {
    std::vector<char*> channels; // each one's value at the top left of the data window
    size_t pixel_stride = 0;
    size_t row_stride = 0;
};

/// Reads the parts with OpenEXR, which knows tiles and every compression. Throws InputError with the cause alone.
void read_with_openexr(std::string_view bytes, std::span<const Part> parts, std::span<const Destination> destinations);

} // namespace frameproof::exr
