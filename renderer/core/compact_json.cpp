#include "renderer/core/compact_json.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

namespace frameproof {
namespace {

std::string lay_out_json(const Json& json, size_t width, std::string_view space, const std::string& indent) {
    const auto* items = std::get_if<Json::Array>(&json.value);
    const auto* members = std::get_if<Json::Object>(&json.value);
    if (!items && !members) return to_json_text(json, false);
    const std::string inner = indent + "  ";
    const auto parts = [&](size_t most, std::string_view after_colon) {
        std::vector<std::string> texts(items ? items->size() : members->size());
        for (size_t index = 0; index < texts.size(); ++index) {
            if (members) texts[index] = format_text("{}:{}", to_json_text((*members)[index].first, false), after_colon);
            texts[index] += lay_out_json(items ? (*items)[index] : (*members)[index].second, most, space, inner);
        }
        return texts;
    };
    const std::string_view brackets = items ? "[]" : "{}";
    std::string line = brackets[0] + join(parts(SIZE_MAX, space), format_text(",{}", space)) + brackets[1];
    if (line.size() <= width) return line;
    return format_text("{}\n{}{}\n{}{}", brackets[0], inner, join(parts(width, " "), ",\n" + inner), indent,
                       brackets[1]);
}

} // namespace

std::string to_compact_json(const Json& json, size_t width, std::string_view space) {
    return lay_out_json(json, width, space, "") + '\n';
}

} // namespace frameproof
