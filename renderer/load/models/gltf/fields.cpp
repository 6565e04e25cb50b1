#include "renderer/load/models/gltf/fields.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/scene/scene.h"

#include <cfloat>
#include <cmath>

namespace frameproof::gltf {

std::optional<Field> extension(const Field& object, std::string_view name) {
    const auto extensions = object.find("extensions");
    return extensions ? extensions->find(name) : std::nullopt;
}

std::vector<Field> items_of(const Field& object, std::string_view key) {
    const auto list = object.find(key);
    return list ? list->items() : std::vector<Field>();
}

std::string name_of(const Field& object) {
    const auto name = object.find("name");
    return name && name->is<std::string>() ? name->text() : "";
}

bool flag_of(const Field& object, std::string_view key) {
    const auto flag = object.find(key);
    return flag && flag->boolean();
}

size_t offset_of(const Field& object, std::string_view key) {
    const auto offset = object.find(key);
    return offset ? offset->integer(0, UINT32_MAX) : 0;
}

size_t count_of(const Field& object, std::string_view key) {
    return object.at(key).integer(1, UINT32_MAX);
}

double real(const Field& number) {
    if (std::abs(number.number()) > FLT_MAX) number.fail(format_text("{} is too large for a float", number.number()));
    return number.number();
}

void read_reals(const Field& list, std::span<double> numbers) {
    const std::vector<Field> items = list.items();
    if (items.size() != numbers.size())
        list.fail(format_text("expected {} numbers, found {}", numbers.size(), items.size()));
    for (size_t i = 0; i < items.size(); ++i) numbers[i] = real(items[i]);
}

void read_into(float& value, const Field& object, std::string_view key) {
    if (const auto number = object.find(key)) value = static_cast<float>(real(*number));
}

size_t choose(const std::vector<Field>& items, const std::string& wanted, std::string_view kind, const Path& file) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Field& item : items) names.push_back(name_of(item));
    return choose_named(names, kind, wanted, file);
}

} // namespace frameproof::gltf
