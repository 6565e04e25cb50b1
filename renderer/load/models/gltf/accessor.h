#pragma once

#include "renderer/load/models/gltf/asset.h"

namespace frameproof::gltf {

enum class Component : uint16_t { i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126 };

enum class NonFinite : uint8_t { refuse, keep };

/// Rows of numbers in memory.
struct Rows {
    const char* data = nullptr; // null when all are zero
    size_t count = 0;
    size_t stride = 0;
    size_t width = 1;
    Component component = Component::f32;
};

/// A typed view of a buffer, checked to lie within it.
class Accessor {
public:
    /// `widths` are the numbers of components that the caller can use: 1 for SCALAR, up to 16 for MAT4.
    /// `decoded` takes the place of the accessor's buffer view.
    Accessor(Asset& asset, const Field& reference, std::initializer_list<size_t> widths, const Rows* decoded = nullptr);

    [[nodiscard]] size_t count() const { return rows_.count; }
    [[nodiscard]] size_t width() const { return rows_.width; }
    [[noreturn]] void fail(std::string_view cause) const { field_.fail(cause); }
    /// Refuses all but unsigned integers that are not normalised.
    void require_integers() const;

    /// The rows of `selection`, which ascends, or all when it is empty. T is made of floats, and keeps those of
    /// `fill` that the accessor is too narrow for.
    template <class T>
    [[nodiscard]] std::vector<T> read(std::span<const uint32_t> selection = {}, const T& fill = T(0),
                                      NonFinite non_finite = NonFinite::refuse) const {
        std::vector<T> values(selection.empty() ? count() : selection.size(), fill);
        read_floats(reinterpret_cast<float*>(values.data()), sizeof(T) / sizeof(float), selection, non_finite);
        return values;
    }
    /// Every number, row after row.
    [[nodiscard]] std::vector<float> read_flat() const;
    [[nodiscard]] std::vector<uint32_t> read_indices() const;

private:
    void attach_sparse(Asset& asset, const Field& sparse);
    void read_floats(float* out, size_t out_width, std::span<const uint32_t> selection, NonFinite non_finite) const;
    template <class Out>
    void read_numbers(Out* out, size_t out_width, std::span<const uint32_t> selection) const;

    Item field_;
    Rows rows_;
    bool normalized_;
    std::vector<uint32_t> sparse_indices_;
    Rows sparse_rows_;
};

} // namespace frameproof::gltf
