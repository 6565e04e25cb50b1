#include "bench/judge/result_scanner.h"

#include "bench/judge/result.h"
#include "renderer/core/error.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof::bench {
namespace {

bool is_needed_for_times(std::string_view key) {
    constexpr std::array<std::string_view, 12> keys{"name",      "run_name",       "run_type", "aggregate_name",
                                                    "real_time", "time_unit",      "gpu_ms",   "skipped",
                                                    "big_o",     "error_occurred", "rms",      "repetitions"};
    return key.starts_with(pass_prefix) || std::ranges::find(keys, key) != keys.end();
}

/// Finds where JSON's values end, without looking at what they are. Throws InputError.
class JsonScanner {
public:
    explicit JsonScanner(std::string_view text) : text_(text) {}

    /// Calls `read` before each item of an array, or each member of an object.
    template <class Read>
    void for_each(char open, char close, Read read) {
        expect(open);
        if (take(close)) return;
        do read();
        while (take(','));
        expect(close);
    }

    /// As written, with any escapes.
    std::string_view key() {
        require(peek() == '"');
        const std::string_view quoted = value();
        expect(':');
        return quoted.substr(1, quoted.size() - 2);
    }

    /// The text of the next value.
    std::string_view value() {
        peek();
        const size_t start = at_;
        int depth = 0;
        do {
            const char letter = peek();
            ++at_;
            if (letter == '"')
                while (next() != '"') at_ += text_[at_ - 1] == '\\' ? 1 : 0;
            else if (letter == '{' || letter == '[')
                ++depth;
            else if (letter == '}' || letter == ']')
                require(--depth >= 0);
            else if (depth == 0)
                while (at_ < text_.size() && text_[at_] > ' ' && text_[at_] != ',' && text_[at_] != '}') ++at_;
        } while (depth > 0);
        return text_.substr(start, at_ - start);
    }

    void expect_end() const { require(trim(text_.substr(at_)).empty()); }

    static void require(bool holds) {
        if (!holds) throw InputError("unusual JSON");
    }

private:
    char next() {
        require(at_ < text_.size());
        return text_[at_++];
    }
    char peek() {
        while (static_cast<unsigned char>(next()) <= ' ') {
        }
        return text_[--at_];
    }
    bool take(char letter) { return peek() == letter && next() == letter; }
    void expect(char letter) { require(take(letter)); }

    std::string_view text_;
    size_t at_ = 0;
};

Json to_json(std::string_view value) {
    if (value.starts_with('"') && value.find('\\') == std::string_view::npos) return value.substr(1, value.size() - 2);
    if (const auto number = parse_number(value)) return *number;
    return parse_json(value, "");
}

Json scan_entry(JsonScanner& scanner) {
    Json::Object entry;
    entry.reserve(12);
    scanner.for_each('{', '}', [&] {
        const std::string_view key = scanner.key();
        const std::string_view value = scanner.value();
        JsonScanner::require(key.find('\\') == std::string_view::npos);
        if (is_needed_for_times(key)) entry.emplace_back(key, to_json(value));
    });
    return entry;
}

} // namespace

Json scan_result_times(std::string_view text) {
    JsonScanner scanner(text);
    Json::Object root;
    scanner.for_each('{', '}', [&] {
        const std::string_view key = scanner.key();
        Json::Array entries;
        if (key == "benchmarks") scanner.for_each('[', ']', [&] { entries.push_back(scan_entry(scanner)); });
        root.emplace_back(key, key == "benchmarks" ? std::move(entries) : to_json(scanner.value()));
    });
    scanner.expect_end();
    return root;
}

} // namespace frameproof::bench
