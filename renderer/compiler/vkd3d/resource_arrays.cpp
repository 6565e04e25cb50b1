#include "renderer/compiler/vkd3d/rewrites.h"

#include "renderer/compiler/declarations.h"
#include "renderer/compiler/shader.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <algorithm>
#include <map>

namespace frameproof {
namespace {

constexpr std::string_view element_mark = "_frameproof_";
constexpr int64_t most_split_elements = D3D12_COMMONSHADER_INPUT_RESOURCE_SLOT_COUNT;

/// `Type<Texel> name[count] : register(t3, space1)`
struct ResourceArray {
    [[nodiscard]] std::string element(int64_t index) const {
        return format_text("{}{}{}_{}", name, element_mark, index, count);
    }

    std::span<const HlslToken> head;
    std::string kind;
    std::string type; // with its texel's
    std::string texel = "float4";
    std::string name;
    int64_t count = 0;
    int64_t first_register = 0;
    std::string space;
    std::map<std::string, std::string> functions;
};

/// `own_space` is for an array that names no register: its elements must be neighbours.
std::optional<ResourceArray> read_resource_array(std::span<const HlslToken> head, size_t own_space) {
    const size_t opening = std::ranges::find(head, "[", &HlslToken::text) - head.begin();
    if (opening < 2 || opening + 2 >= head.size() || head[opening + 2] != "]") return std::nullopt;
    const std::string_view kind = head[0].text;
    const auto count = parse_whole_number(head[opening + 1].text, 1, most_split_elements);
    if (!count || !(kind.starts_with("Texture") || kind.starts_with("RW") || kind.starts_with("Sampler") ||
                    is_one_of(kind, {"Buffer", "StructuredBuffer", "ByteAddressBuffer"})))
        return std::nullopt;
    ResourceArray array{.head = head,
                        .kind = head[0].text,
                        .type = spell(head.first(opening - 1)),
                        .name = head[opening - 1].text,
                        .count = *count,
                        .space = format_text(", space{}", own_space)};
    if (opening > 4) array.texel = head[opening - 3].text;
    const auto place = head.subspan(opening + 3); // : register ( t3 , space1 )
    if (place.empty()) return array;
    if (place.size() != 5 && place.size() != 7) return std::nullopt;
    const auto first =
        parse_whole_number(std::string_view(place[3].text).substr(place[3].text.empty() ? 0 : 1), 0, INT32_MAX);
    if (!first) return std::nullopt;
    array.first_register = *first;
    array.space = place.size() == 7 ? ", " + place[5].text : "";
    return array;
}

/// Defines the function that calls a method, or "[", on the element that an index chooses. Empty for an unknown one.
std::string choosing_function(const ResourceArray& array, std::string_view method, std::string_view name) {
    const std::map<std::string_view, std::pair<int, int>> coordinates{
        {"Texture1D", {1, 1}}, {"Texture1DArray", {2, 1}}, {"Texture2D", {2, 2}},       {"Texture2DArray", {3, 2}},
        {"Texture3D", {3, 3}}, {"TextureCube", {3, 3}},    {"TextureCubeArray", {4, 3}}};
    const auto shape = coordinates.find(array.kind);
    if (shape == coordinates.end()) return "";
    const auto [size, gradient_size] = shape->second;
    const std::string sample = format_text("SamplerState s, float{} p", size);
    const std::string compare = format_text("SamplerComparisonState s, float{} p, float a", size);
    const std::map<std::string_view, std::pair<std::string, std::string_view>> methods{
        {"[", {format_text("uint{} p", size), "p"}},
        {"Load", {format_text("int{} p", size + 1), "p"}},
        {"Sample", {sample, "s, p"}},
        {"SampleBias", {sample + ", float a", "s, p, a"}},
        {"SampleLevel", {sample + ", float a", "s, p, a"}},
        {"SampleGrad", {format_text("{0}, float{1} a, float{1} b", sample, gradient_size), "s, p, a, b"}},
        {"SampleCmp", {compare, "s, p, a"}},
        {"SampleCmpLevelZero", {compare, "s, p, a"}}};
    const auto found = methods.find(method);
    if (found == methods.end()) return "";
    const auto& [parameters, arguments] = found->second;
    const std::string call = method == "[" ? "[p]" : format_text(".{}({})", method, arguments);
    std::string text = format_text("{0} {1}(uint i, {2}) {{ {0} r = 0; ",
                                   method.starts_with("SampleCmp") ? "float" : array.texel, name, parameters);
    for (int64_t index = 0; index < array.count; ++index)
        text += format_text("[branch] if (i == {}) r = {}{}; ", index, array.element(index), call);
    return text + "return r; } ";
}

/// Rewrites the use of an array that begins at `at`.
bool rewrite_array_use(HlslTokens& tokens, size_t at, ResourceArray& array) {
    const size_t closing =
        at + 1 < tokens.size() && tokens[at + 1] == "[" ? closing_bracket(tokens, at + 1) : tokens.size();
    if (closing + 3 >= tokens.size()) return false;
    if (const auto index = parse_whole_number(tokens[at + 2].text, 0, array.count - 1); index && closing == at + 3) {
        tokens[at].text = array.element(*index);
        tokens[at + 1].text = tokens[at + 2].text = tokens[closing].text = "";
        return true;
    }
    const size_t opening = closing + (tokens[closing + 1] == "." ? 3 : 1);
    const std::string method = tokens[opening == closing + 1 ? opening : opening - 1].text;
    const size_t end = closing_bracket(tokens, opening);
    const std::string name = format_text("{}{}{}", array.name, element_mark, method == "[" ? "Texel" : method);
    array.functions[name] = choosing_function(array, method, name);
    if (array.functions[name].empty() || end == tokens.size()) return false;
    tokens[at].text = name;
    tokens[at + 1].text = "(";
    for (size_t index = closing; index < opening; ++index) tokens[index].text.clear();
    tokens[opening].text = ",";
    tokens[end].text = ")";
    return true;
}

std::string element_declarations(const ResourceArray& array) {
    const char letter = array.kind.starts_with("Sampler") ? 's' : array.kind.starts_with("RW") ? 'u' : 't';
    std::string text;
    for (int64_t index = 0; index < array.count; ++index)
        text += format_text("{} {} : register({}{}{}); ", array.type, array.element(index), letter,
                            array.first_register + index, array.space);
    for (const auto& [name, definition] : array.functions) text += definition;
    return text;
}

void join_elements(std::vector<ShaderSlot>& slots) {
    std::vector<ShaderSlot> joined;
    for (ShaderSlot& slot : slots) {
        if (const size_t mark = slot.name.rfind(element_mark); mark != std::string::npos) {
            const std::string suffix = slot.name.substr(mark + element_mark.size());
            const std::vector<std::string_view> numbers = split(suffix, '_');
            slot.index -= static_cast<uint32_t>(whole_number_in(numbers.front(), 0, most_split_elements));
            slot.count = static_cast<uint32_t>(whole_number_in(numbers.back(), 1, most_split_elements));
            slot.name.resize(mark);
            if (std::ranges::count(joined, slot.name, &ShaderSlot::name) > 0) continue;
        }
        joined.push_back(std::move(slot));
    }
    slots = std::move(joined);
}

} // namespace

bool split_resource_arrays(HlslTokens& tokens) {
    constexpr size_t first_own_space = 1000;
    std::vector<ResourceArray> arrays;
    for (const HlslDeclaration& declaration : top_level_declarations(tokens))
        if (auto array = read_resource_array(declaration.head, first_own_space + arrays.size()))
            arrays.push_back(std::move(*array));
    if (arrays.empty()) return false;

    HlslTokens changed = tokens;
    for (ResourceArray& array : arrays) {
        const size_t start = array.head.data() - tokens.data();
        const size_t end = std::min(start + array.head.size() + 1, tokens.size());
        for (size_t index = end; index < tokens.size(); ++index)
            if (changed[index] == array.name && changed[index - 1] != "." && !rewrite_array_use(changed, index, array))
                return false;
        for (size_t index = start; index < end; ++index) changed[index].text.clear();
        changed[start].text = element_declarations(array);
    }
    tokens = std::move(changed);
    return true;
}

void join_resource_arrays(Shader& shader) {
    join_elements(shader.resources);
    join_elements(shader.samplers);
}

} // namespace frameproof
