// Json to and from text. The only file that includes nlohmann-json, which is slow to compile.
#include "renderer/core/json.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace frameproof {
namespace {

using NlohmannJson = nlohmann::ordered_json;

/// Follows the parser through the text, since its events carry no position.
class ReadPosition {
public:
    void pass(char letter) {
        last_ = next_;
        next_ = letter == '\n' ? Place{next_.line + 1, 1} : Place{next_.line, next_.column + 1};
        if (!token_ && std::string_view(" \t\r\n:,").find(letter) == std::string_view::npos) token_ = last_;
        // A comment is no token: the token starts on a later line.
        if (letter == '\n' && !after_token_) token_.reset();
        after_token_ = letter >= '0' && letter <= '9';
    }
    /// Where the token that was just read began.
    Place take_token() { return std::exchange(token_, std::nullopt).value_or(last_); }
    [[nodiscard]] Place last() const { return last_; }

private:
    Place next_{1, 1};
    Place last_{1, 1};
    std::optional<Place> token_;
    bool after_token_ = false; // a number ends only when the parser has read the letter after it
};

struct TrackedIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    reference operator*() const { return *at; }
    TrackedIterator& operator++() {
        position->pass(*at++);
        return *this;
    }
    bool operator==(const TrackedIterator& other) const { return at == other.at; }

    const char* at;
    ReadPosition* position;
};

/// Receives nlohmann-json's SAX events.
class TreeBuilder {
public:
    TreeBuilder(ReadPosition& position, std::string_view name) : position_(position), name_(name) {}

    bool null() { return add({}); }
    bool boolean(bool flag) { return add(flag); }
    bool number_integer(int64_t number) { return add(number); }
    bool number_unsigned(uint64_t number) { return add(number); }
    bool number_float(double number, const std::string& /*text*/) { return add(number); }
    bool string(std::string& text) { return add(std::move(text)); }
    static bool binary(NlohmannJson::binary_t& /*bytes*/) { return false; }
    bool start_object(size_t /*count*/) { return open(Json::Object{}); }
    bool start_array(size_t /*count*/) { return open(Json::Array{}); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }
    bool key(std::string& text) {
        position_.take_token();
        key_ = std::move(text);
        return true;
    }
    bool parse_error(size_t /*offset*/, const std::string& /*token*/, const std::exception& error) {
        // The library's message begins with its own error number and position, and may end with a very long token.
        std::string_view cause = error.what();
        const size_t dash = cause.find(" - ");
        cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
        cause = cause.substr(0, cause.find("; last read"));
        if (cause == "invalid literal") cause = "an unknown word; text needs double quotes, and numbers must be finite";
        if (cause == "unexpected '}'; expected string literal" || cause.starts_with("unexpected ']'; expected '['"))
            cause = "expected another item; no comma may follow the last one";
        fail(format_text("invalid JSON: {}", cause));
    }

    Json root;

private:
    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(format_text("{}:{}:{}", name_, position_.last().line, position_.last().column), cause);
    }
    Json& place(Json json) {
        json.place = position_.take_token();
        if (open_.empty()) return root = std::move(json);
        if (auto* items = std::get_if<Json::Array>(&open_.back()->value)) return items->emplace_back(std::move(json));
        return std::get<Json::Object>(open_.back()->value).emplace_back(std::move(key_), std::move(json)).second;
    }
    bool add(Json json) {
        place(std::move(json));
        return true;
    }
    bool open(Json json) {
        if (open_.size() >= limits::nesting) fail(format_text("nested more than {} deep", limits::nesting));
        open_.push_back(&place(std::move(json)));
        return true;
    }
    bool close() {
        position_.take_token();
        open_.pop_back();
        return true;
    }

    ReadPosition& position_;
    std::string_view name_;
    std::vector<Json*> open_;
    std::string key_;
};

struct ToNlohmann {
    NlohmannJson operator()(std::monostate /*null*/) const { return nullptr; }
    NlohmannJson operator()(bool flag) const { return flag; }
    NlohmannJson operator()(const std::string& text) const { return text; }
    NlohmannJson operator()(double number) const {
        const bool whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
        return whole ? NlohmannJson(static_cast<int64_t>(number)) : NlohmannJson(number);
    }
    NlohmannJson operator()(const Json::Array& items) const {
        auto result = NlohmannJson::array();
        for (const Json& item : items) result.push_back(std::visit(*this, item.value));
        return result;
    }
    NlohmannJson operator()(const Json::Object& members) const {
        auto result = NlohmannJson::object();
        for (const auto& [key, member] : members) result[key] = std::visit(*this, member.value);
        return result;
    }
};

} // namespace

Json parse_json(std::string_view text, std::string_view name) {
    ReadPosition position;
    TreeBuilder builder(position, name);
    NlohmannJson::sax_parse(TrackedIterator{text.data(), &position},
                            TrackedIterator{text.data() + text.size(), &position}, &builder,
                            NlohmannJson::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return std::move(builder.root);
}

std::string to_json_text(const Json& json, bool indented) {
    const std::string text = std::visit(ToNlohmann{}, json.value)
                                 .dump(indented ? 2 : -1, ' ', false, NlohmannJson::error_handler_t::replace);
    return indented ? text + '\n' : text;
}

} // namespace frameproof
