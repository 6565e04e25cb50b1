// Spells the methods of resources that vkd3d lacks as indexing, and a raw buffer as one of words.
#include "renderer/compiler/vkd3d/rewrites.h"
#include "renderer/core/format.h"

#include <algorithm>
#include <map>

namespace frameproof {
namespace {

/// The type of each variable or parameter that is a resource. A name that has two types has none.
std::map<std::string, std::string> resource_types(const HlslTokens& tokens) {
    std::map<std::string, std::string> types;
    for (size_t index = 0; index < tokens.size(); ++index) {
        const std::string& type = tokens[index].text;
        const std::string_view kind = std::string_view(type).substr(type.starts_with("RW") ? 2 : 0);
        if (!kind.starts_with("Texture") && kind != "Buffer" && kind != "StructuredBuffer" &&
            kind != "ByteAddressBuffer")
            continue;
        size_t name = index + 1;
        for (int depth = 0; name < tokens.size() && (depth > 0 || tokens[name] == "<"); ++name)
            depth += tokens[name] == "<" ? 1 : tokens[name] == ">" ? -1 : tokens[name] == ">>" ? -2 : 0;
        if (name == tokens.size() || tokens[name].kind != HlslToken::Kind::name) continue;
        if (const auto [known, is_new] = types.emplace(tokens[name].text, type); !is_new && known->second != type)
            known->second.clear();
    }
    return types;
}

/// `resource.method(arguments)`, by the indices of its tokens.
struct MethodCall {
    std::string type;
    size_t resource;
    size_t method;
    size_t closing;
};

std::vector<MethodCall> method_calls(const HlslTokens& tokens, const std::map<std::string, std::string>& types) {
    std::vector<MethodCall> calls;
    for (size_t index = 0; index + 3 < tokens.size(); ++index) {
        const auto type = types.find(tokens[index].text);
        if (type == types.end() || tokens[index + 1] != "." || tokens[index + 3] != "(") continue;
        if (const size_t closing = closing_bracket(tokens, index + 3); closing < tokens.size())
            calls.push_back({type->second, index, index + 2, closing});
    }
    return calls;
}

std::string raw_buffer_functions() {
    std::string text = "static uint frameproof_word; static uint4 frameproof_values; ";
    const auto add = [&](std::string_view result, std::string_view name, std::string_view parameters,
                         std::string_view body) {
        text += format_text("{} frameproof_{}(RWStructuredBuffer<uint> b, uint a{}) {{ uint i = a >> 2; {}; }} ",
                            result, name, parameters, body);
    };
    std::string loads = "b[i]";
    for (const std::string width : {"", "2", "3", "4"}) {
        const int last = width.empty() ? 0 : width[0] - '1';
        if (last > 0) loads += format_text(", b[i + {}]", last);
        add("uint" + width, "Load" + width, "", format_text("return uint{}({})", width, loads));
        add("uint", "Store" + width, format_text(", uint{} v", width),
            format_text("frameproof_word = i; frameproof_values.{} = v; return 0", std::string("xyzw", last + 1)));
    }
    for (const std::string name : {"Add", "And", "Or", "Xor", "Exchange"}) {
        const std::string call = format_text("Interlocked{}(b[i], v, o)", name);
        add("void", "Interlocked" + name, ", uint v", "uint o; " + call);
        add("void", "Interlocked" + name, ", uint v, out uint o", call);
    }
    add("void", "InterlockedCompareStore", ", uint c, uint v", "InterlockedCompareStore(b[i], c, v)");
    add("void", "InterlockedCompareExchange", ", uint c, uint v, out uint o",
        "InterlockedCompareExchange(b[i], c, v, o)");
    return text;
}

/// vkd3d crashes on a store to a buffer that is a parameter. So frameproof_Store only keeps its arguments, and these
/// assignments follow the call.
std::string raw_buffer_stores(std::string_view buffer, std::string_view method) {
    std::string text;
    for (int word = 0; word < (method == "Store" ? 1 : method.back() - '0'); ++word)
        text += format_text(", {0}[frameproof_word + {1}] = frameproof_values[{1}]", buffer, word);
    return text;
}

} // namespace

void rewrite_resource_methods(HlslTokens& tokens) {
    constexpr std::string_view raw_buffer = "RWByteAddressBuffer";
    const std::map<std::string, std::string> types = resource_types(tokens);
    const std::vector<MethodCall> calls = method_calls(tokens, types);
    // vkd3d can only store to one. Min and Max are left out, since they are signed for a signed value.
    const auto on_raw_buffer = [&](std::initializer_list<std::string_view> prefixes) {
        return std::ranges::any_of(calls, [&](const MethodCall& call) {
            const auto begins = [&](std::string_view prefix) { return tokens[call.method].text.starts_with(prefix); };
            return call.type == raw_buffer && std::ranges::any_of(prefixes, begins);
        });
    };
    const bool as_words = on_raw_buffer({"Load", "Interlocked"}) && !on_raw_buffer({"InterlockedM", "GetDimensions"});

    for (const auto& [type, resource, method, closing] : calls) {
        if (type == raw_buffer && as_words) {
            if (is_one_of(tokens[method].text, {"Store", "Store2", "Store3", "Store4"}))
                tokens[closing].text += raw_buffer_stores(tokens[resource].text, tokens[method].text);
            tokens[resource].text = format_text("frameproof_{} ( {}", tokens[method].text, tokens[resource].text);
            tokens[method + 1].text = ",";
        } else if (type != raw_buffer && tokens[method] == "Load" &&
                   (type.starts_with("RW") || type == "StructuredBuffer")) {
            tokens[method + 1].text = "[";
            tokens[closing].text = "]";
        } else {
            continue;
        }
        tokens[method - 1].text = tokens[method].text = "";
    }
    for (size_t index = 1; index + 1 < tokens.size(); ++index) {
        if (tokens[index - 1] == raw_buffer && as_words) tokens[index - 1].text = "RWStructuredBuffer<uint>";
        const auto type = tokens[index + 1] == "[" ? types.find(tokens[index].text) : types.end();
        if (type == types.end() || !type->second.starts_with("Texture2DMS") || tokens[index - 1] == ">") continue;
        if (const size_t closing = closing_bracket(tokens, index + 1); closing < tokens.size()) {
            tokens[index + 1].text = ". Load (";
            tokens[closing].text = ", 0 )";
        }
    }
    if (as_words) prepend_text(tokens, raw_buffer_functions());
}

std::vector<std::string> writable_raw_buffers(const HlslTokens& tokens) {
    std::vector<std::string> names;
    for (const auto& [name, type] : resource_types(tokens))
        if (type == "RWByteAddressBuffer") names.push_back(name);
    return names;
}

} // namespace frameproof
