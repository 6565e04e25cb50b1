#pragma once

#include "renderer/core/document.h"
#include "renderer/scene/math.h"

#include <array>

/// Reading the optional properties of glTF objects.
namespace frameproof::gltf {

std::optional<Field> extension(const Field& object, std::string_view name);
std::vector<Field> items_of(const Field& object, std::string_view key);
std::string name_of(const Field& object);
bool flag_of(const Field& object, std::string_view key);

/// A byte count or an offset, which is 0 when absent.
size_t offset_of(const Field& object, std::string_view key);
/// A whole number from 1 that cannot overflow when it is multiplied by a stride.
size_t count_of(const Field& object, std::string_view key = "count");

/// A number within the range of a float.
double real(const Field& number);
/// A list of exactly that many such numbers.
void read_reals(const Field& list, std::span<double> numbers);

/// These leave `value` as it is when the key is absent.
void read_into(float& value, const Field& object, std::string_view key);
template <glm::length_t Length, class T>
void read_into(glm::vec<Length, T>& value, const Field& object, std::string_view key) {
    const auto list = object.find(key);
    if (!list) return;
    std::array<double, Length> numbers{};
    read_reals(*list, numbers);
    for (glm::length_t i = 0; i < Length; ++i) value[i] = static_cast<T>(numbers[i]);
}

/// The index of the item that has this name or, failing that, this index. `kind` is for the message.
size_t choose(const std::vector<Field>& items, const std::string& wanted, std::string_view kind, const Path& file);

} // namespace frameproof::gltf
