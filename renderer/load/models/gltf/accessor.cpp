#include "renderer/load/models/gltf/accessor.h"

#include "renderer/core/format.h"
#include "renderer/load/models/common/bytes.h"

#include <algorithm>
#include <cmath>

namespace frameproof::gltf {
namespace {

/// Calls `action` with a value of the component's C++ type.
auto with_component_type(Component component, const auto& action) {
    switch (component) {
    case Component::i8: return action(int8_t{});
    case Component::u8: return action(uint8_t{});
    case Component::i16: return action(int16_t{});
    case Component::u16: return action(uint16_t{});
    case Component::u32: return action(uint32_t{});
    default: return action(float{});
    }
}

bool is_unsigned(Component component) {
    return with_component_type(component, []<class T>(T) { return std::is_unsigned_v<T>; });
}

Component component_of(const Field& object) {
    const Field type = object.at("componentType");
    const int64_t code = type.integer(0, INT32_MAX);
    if (code < 5120 || code > 5126 || code == 5124) type.fail(format_text("{} is not a component type", code));
    return static_cast<Component>(code);
}

size_t width_of(const Field& accessor, const Field& user, std::initializer_list<size_t> allowed) {
    constexpr std::string_view names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "MAT2", "MAT3"};
    constexpr size_t widths[] = {1, 2, 3, 4, 16, 0, 0}; // nothing in glTF uses the last two
    const size_t type = accessor.at("type").choice(names);
    if (std::find(allowed.begin(), allowed.end(), widths[type]) == allowed.end())
        user.fail(format_text("expected an accessor of type {}, found {}",
                              names[std::find(widths, std::end(widths), *allowed.begin()) - widths], names[type]));
    return widths[type];
}

/// Points `rows` into the buffer view that `owner` names.
Rows placed_in_view(Asset& asset, const Field& owner, Rows rows) {
    const Item view = asset.item("bufferViews", owner.at("bufferView"));
    const std::string_view bytes = asset.view_bytes(view);
    const size_t row_size = rows.width * with_component_type(rows.component, [](auto value) { return sizeof value; });
    const auto stride = view.find("byteStride");
    rows.stride = stride ? stride->integer(0, 65536) : 0;
    if (rows.stride == 0) rows.stride = row_size;
    if (rows.stride < row_size)
        owner.fail(format_text("its elements have {} bytes, but the byteStride of bufferViews[{}] is {}", row_size,
                               view.index, rows.stride));
    const size_t offset = offset_of(owner, "byteOffset");
    const size_t end = offset + (rows.count - 1) * rows.stride + row_size;
    if (end > bytes.size())
        owner.fail(format_text("its {} elements end at byte {}, but bufferViews[{}] has {} bytes", rows.count, end,
                               view.index, bytes.size()));
    rows.data = bytes.data() + offset;
    return rows;
}

template <class Out>
void convert_rows(const Rows& rows, bool normalized, std::span<const uint32_t> selection, Out* out, size_t out_width) {
    const size_t count = selection.empty() ? rows.count : selection.size();
    if (!rows.data) {
        for (size_t row = 0; row < count; ++row) std::fill_n(out + row * out_width, rows.width, Out{0});
        return;
    }
    with_component_type(rows.component, [&]<class In>(In) {
        if (std::is_same_v<In, Out> && selection.empty() && out_width == rows.width &&
            rows.stride == out_width * sizeof(Out)) {
            std::memcpy(out, rows.data, count * rows.stride);
            return;
        }
        for (size_t row = 0; row < count; ++row) {
            const char* source = rows.data + (selection.empty() ? row : selection[row]) * rows.stride;
            for (size_t column = 0; column < rows.width; ++column) {
                // NOLINTNEXTLINE(bugprone-signed-char-misuse): a byte is a number here
                auto value = static_cast<Out>(load_unaligned<In>(source + column * sizeof(In)));
                if constexpr (std::is_integral_v<In> && std::is_floating_point_v<Out>)
                    if (normalized)
                        value =
                            std::max(value / static_cast<Out>(std::numeric_limits<In>::max()), static_cast<Out>(-1));
                out[row * out_width + column] = value;
            }
        }
    });
}

} // namespace

Accessor::Accessor(Asset& asset, const Field& reference, std::initializer_list<size_t> widths, const Rows* decoded)
    : field_(asset.item("accessors", reference)), normalized_(flag_of(field_, "normalized")) {
    rows_.count = count_of(field_);
    rows_.width = width_of(field_, reference, widths);
    rows_.component = component_of(field_);
    if (decoded) {
        if (decoded->width != width())
            fail(format_text("it has {} components, but its compressed data has {}", width(), decoded->width));
        rows_ = *decoded;
    } else if (field_.find("bufferView")) {
        rows_ = placed_in_view(asset, field_, rows_);
    }
    if (const auto sparse = field_.find("sparse")) attach_sparse(asset, *sparse);
}

void Accessor::attach_sparse(Asset& asset, const Field& sparse) {
    const auto changes = static_cast<size_t>(sparse.at("count").integer(1, static_cast<int64_t>(count())));
    const Field indices = sparse.at("indices");
    const Rows index_rows = placed_in_view(asset, indices, {.count = changes, .component = component_of(indices)});
    if (!is_unsigned(index_rows.component)) indices.fail("expected unsigned integers");
    sparse_rows_ =
        placed_in_view(asset, sparse.at("values"), {.count = changes, .width = width(), .component = rows_.component});

    asset.budget.indices.spend(changes, sparse);
    sparse_indices_.resize(changes);
    convert_rows(index_rows, false, {}, sparse_indices_.data(), 1);
    if (std::adjacent_find(sparse_indices_.begin(), sparse_indices_.end(), std::greater_equal()) !=
        sparse_indices_.end())
        indices.fail("the indices do not increase");
    if (sparse_indices_.back() >= count())
        indices.fail(format_text("index {} is past the accessor's {} elements", sparse_indices_.back(), count()));
}

void Accessor::require_integers() const {
    if (!is_unsigned(rows_.component) || normalized_) fail("expected unsigned integers that are not normalised");
}

template <class Out>
void Accessor::read_numbers(Out* out, size_t out_width, std::span<const uint32_t> selection) const {
    convert_rows(rows_, normalized_, selection, out, out_width);
    for (uint32_t change = 0; change < sparse_indices_.size(); ++change) {
        size_t row = sparse_indices_[change];
        if (!selection.empty()) {
            const auto found = std::lower_bound(selection.begin(), selection.end(), row);
            if (found == selection.end() || *found != row) continue;
            row = found - selection.begin();
        }
        convert_rows(sparse_rows_, normalized_, {&change, 1}, out + row * out_width, out_width);
    }
}

void Accessor::read_floats(float* out, size_t out_width, std::span<const uint32_t> selection,
                           NonFinite non_finite) const {
    read_numbers(out, out_width, selection);
    if (non_finite == NonFinite::keep) return;
    float* end = out + (selection.empty() ? count() : selection.size()) * out_width;
    const float* bad = std::find_if(out, end, [](float value) { return !std::isfinite(value); });
    if (bad == end) return;
    const size_t row = static_cast<size_t>(bad - out) / out_width;
    fail(format_text("element {} is not finite ({})", selection.empty() ? row : selection[row], *bad));
}

std::vector<float> Accessor::read_flat() const {
    std::vector<float> numbers(count() * width());
    read_floats(numbers.data(), width(), {}, NonFinite::refuse);
    return numbers;
}

std::vector<uint32_t> Accessor::read_indices() const {
    require_integers();
    std::vector<uint32_t> indices(count());
    read_numbers(indices.data(), 1, {});
    return indices;
}

} // namespace frameproof::gltf
