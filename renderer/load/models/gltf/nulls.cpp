#include "renderer/load/models/gltf/nulls.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"

#include <algorithm>

namespace frameproof::gltf {
namespace {

bool is_null(const Json& json) {
    return std::holds_alternative<std::monostate>(json.value);
}

void remove_null_members(Json& json, std::vector<std::string>& places) {
    if (auto* items = std::get_if<Json::Array>(&json.value))
        for (Json& item : *items) remove_null_members(item, places);
    auto* members = std::get_if<Json::Object>(&json.value);
    if (!members) return;
    std::erase_if(*members, [&](const Json::Member& member) {
        const auto& [key, value] = member;
        const auto* items = std::get_if<Json::Array>(&value.value);
        if (key == "extras" || !(is_null(value) || (items && std::ranges::any_of(*items, is_null)))) return false;
        places.push_back(format_text("{}:{}: '{}'", value.place.line, value.place.column, key));
        return true;
    });
    for (auto& [key, member] : *members)
        if (key != "extras") remove_null_members(member, places);
}

} // namespace

void remove_nulls(Document& document) {
    std::vector<std::string> places;
    remove_null_members(document.json, places);
    if (!places.empty())
        tolerate(format_text("{}:{}", to_utf8(document.path), places.front()),
                 places.size() > 1 ? format_text("it has a null, as do {} other keys", places.size() - 1)
                                   : "it has a null",
                 "ignores the key");
}

} // namespace frameproof::gltf
