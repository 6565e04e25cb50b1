#include "renderer/core/json.h"

namespace frameproof {

const Json* Json::find(std::string_view key) const {
    if (const auto* members = std::get_if<Object>(&value))
        for (const auto& [name, member] : *members)
            if (name == key) return &member;
    return nullptr;
}

Json& Json::set(std::string_view key, Json member) {
    if (!std::holds_alternative<Object>(value)) value = Object{};
    auto& members = std::get<Object>(value);
    for (auto& [name, existing] : members)
        if (name == key) return existing = std::move(member);
    return members.emplace_back(key, std::move(member)).second;
}

} // namespace frameproof
