#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace frameproof {

/// A position in a text file, counted from 1. Line 0 means that the value came from no file.
struct Place {
    uint32_t line = 0;
    uint32_t column = 0;
};

/// A property tree whose values remember where they were written. Objects keep their order.
struct Json {
    using Array = std::vector<Json>;
    using Member = std::pair<std::string, Json>;
    using Object = std::vector<Member>;

    Json() = default;
    Json(bool flag) : value(flag) {}
    Json(std::integral auto number) : value(static_cast<double>(number)) {}
    Json(double number) : value(number) {}
    Json(const char* text) : value(std::string(text)) {}
    Json(std::string_view text) : value(std::string(text)) {}
    Json(std::string text) : value(std::move(text)) {}
    Json(Array items) : value(std::move(items)) {}
    Json(Object members) : value(std::move(members)) {}

    /// The member of that name; null when there is none, or when this is no object.
    [[nodiscard]] const Json* find(std::string_view key) const;
    /// Adds or replaces a member. A value that is no object becomes one.
    Json& set(std::string_view key, Json member);

    std::variant<std::monostate, bool, double, std::string, Array, Object> value;
    Place place;
};

inline Json texts_to_json(const std::vector<std::string>& texts) {
    return Json::Array(texts.begin(), texts.end());
}

/// Accepts comments and a byte-order mark. Throws InputError as "NAME:LINE:COLUMN: cause".
Json parse_json(std::string_view text, std::string_view name);

/// Indented text that ends in a newline, or one line. Whole numbers have no fraction; non-finite ones become null.
std::string to_json_text(const Json& json, bool indented = true);

} // namespace frameproof
