#pragma once

#include "renderer/load/models/common/model_options.h"
#include "renderer/load/models/line_reader.h"

#include <span>
#include <vector>

namespace frameproof {

enum class PlyType : uint8_t { i8, u8, i16, u16, i32, u32, f32, f64 };

struct PlyProperty {
    std::string name;
    PlyType type = PlyType::f32;
    std::optional<PlyType> length_type; // for a list
};

struct PlyElement {
    /// The place of the first of these names among the properties that are lists, or among those that are not.
    [[nodiscard]] std::optional<size_t> find(std::initializer_list<std::string_view> names, bool list = false) const;

    std::string name;
    uint64_t count = 0;
    std::vector<PlyProperty> properties;
};

/// The syntax of PLY, in text and in binary of either byte order: a header, then each element's rows in turn.
class PlyReader {
public:
    /// Reads the header, and refuses one that promises more rows than the file has room for.
    PlyReader(std::string_view bytes, const Path& path, const ModelOptions& options);

    [[nodiscard]] const std::vector<PlyElement>& elements() const { return elements_; }
    /// From MeshLab's "comment TextureFile" lines.
    [[nodiscard]] const std::vector<std::string>& texture_files() const { return texture_files_; }

    void read_row(const PlyElement& element);
    /// Of the row that was read last. One that a float cannot hold is NaN.
    [[nodiscard]] std::span<const double> list(size_t property) const;
    [[nodiscard]] double value(size_t property) const { return list(property).front(); }

    /// Warns if the file goes on after its last row.
    void check_end();

    [[nodiscard]] std::string where() const;
    [[noreturn]] void fail(std::string_view cause) const;

private:
    void read_header();
    std::string header_keyword();
    void read_property();
    double read_number(PlyType type);

    const Path& path_;
    const ModelOptions& options_;
    size_t file_size_;
    LineReader lines_;
    bool binary_ = false;
    bool big_endian_ = false;
    std::optional<std::string_view> unread_binary_;
    std::vector<PlyElement> elements_;
    std::vector<std::string> texture_files_;
    std::vector<double> row_;
    std::vector<size_t> starts_; // of each property in the row, and of what would follow
};

} // namespace frameproof
