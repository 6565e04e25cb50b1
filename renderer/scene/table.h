#pragma once

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

namespace frameproof {

/// The index of a T in its Table. By default it refers to nothing.
template <class T>
struct Id {
    static constexpr uint32_t none = UINT32_MAX;

    explicit operator bool() const { return index != none; }
    auto operator<=>(const Id&) const = default;

    uint32_t index = none;
};

template <class T>
class Table {
public:
    Id<T> add(T item) {
        items_.push_back(std::move(item));
        return {size() - 1};
    }

    T& operator[](Id<T> id) { return items_.at(id.index); }
    const T& operator[](Id<T> id) const { return items_.at(id.index); }
    /// The id of an item of this table.
    [[nodiscard]] Id<T> id_of(const T& item) const { return {static_cast<uint32_t>(&item - items_.data())}; }

    [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(items_.size()); }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    auto begin() { return items_.begin(); }
    auto end() { return items_.end(); }
    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }

private:
    std::vector<T> items_;
};

} // namespace frameproof
