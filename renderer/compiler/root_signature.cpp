#include "renderer/compiler/root_signature.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <utility>

namespace frameproof {
namespace {

bool is_visible(uint32_t visibility, ShaderStage stage) {
    constexpr std::array<uint32_t, 6> by_stage{D3D12_SHADER_VISIBILITY_PIXEL,    D3D12_SHADER_VISIBILITY_VERTEX,
                                               D3D12_SHADER_VISIBILITY_GEOMETRY, D3D12_SHADER_VISIBILITY_HULL,
                                               D3D12_SHADER_VISIBILITY_DOMAIN,   D3D12_SHADER_VISIBILITY_ALL};
    return visibility == D3D12_SHADER_VISIBILITY_ALL || visibility == by_stage[static_cast<size_t>(stage)];
}

[[noreturn]] void refuse_sampler_text(std::string_view text) {
    throw InputError(format_text("the root signature's StaticSampler has '{}', which is not understood", text));
}

/// `first` is the value of the first name.
template <class Enum>
Enum named_value(std::string_view text, std::string_view prefix, std::initializer_list<std::string_view> names,
                 Enum first) {
    const auto* found = text.starts_with(prefix) ? std::ranges::find(names, text.substr(prefix.size())) : names.end();
    if (found == names.end()) refuse_sampler_text(text);
    return static_cast<Enum>(first + (found - names.begin()));
}

/// A name such as filter_comparison_min_mag_linear_mip_point spells out the bits of its value.
D3D12_FILTER filter_named(std::string_view text) {
    const std::vector<std::string_view> words = split(text, '_');
    uint32_t filter = 0;
    uint32_t steps = 0; // those named since the last point or linear
    for (const std::string_view word : std::span(words).subspan(1)) {
        if (word == "min" || word == "mag" || word == "mip") {
            steps |= word == "min" ? 0x10 : word == "mag" ? 0x4 : 0x1;
        } else if (word == "comparison" || word == "minimum" || word == "maximum") {
            filter |= word == "comparison" ? 0x80 : word == "minimum" ? 0x100 : 0x180;
        } else if (word == "anisotropic") {
            filter |= 0x40 | (steps == 0 ? 0x15 : std::exchange(steps, 0));
        } else if (word == "linear" || word == "point") {
            filter |= word == "linear" ? steps : 0;
            steps = 0;
        } else {
            refuse_sampler_text(text);
        }
    }
    if (words.size() < 2 || words[0] != "filter" || steps != 0) refuse_sampler_text(text);
    return static_cast<D3D12_FILTER>(filter);
}

float sampler_number(std::string_view text) {
    const std::optional<double> number = parse_number(text.substr(0, text.size() - text.ends_with('f')));
    if (!number) refuse_sampler_text(text);
    return static_cast<float>(std::clamp<double>(*number, -D3D12_FLOAT32_MAX, D3D12_FLOAT32_MAX));
}

uint32_t sampler_integer(std::string_view text) {
    const std::optional<int64_t> number = parse_whole_number(text, 0, UINT32_MAX);
    if (!number) refuse_sampler_text(text);
    return static_cast<uint32_t>(*number);
}

void set_sampler_argument(D3D12_STATIC_SAMPLER_DESC& sampler, std::string_view argument) {
    const size_t equals = argument.find('=');
    const std::string_view key = argument.substr(0, equals);
    const std::string_view value = argument.substr(equals + 1);
    const auto address = [&] {
        return named_value(value, "texture_address_", {"wrap", "mirror", "clamp", "border", "mirror_once"},
                           D3D12_TEXTURE_ADDRESS_MODE_WRAP);
    };
    // clang-format off
    if (equals == std::string_view::npos && key.starts_with('s')) sampler.ShaderRegister = sampler_integer(key.substr(1));
    else if (key == "space") sampler.RegisterSpace = sampler_integer(value);
    else if (key == "filter") sampler.Filter = filter_named(value);
    else if (key == "addressu") sampler.AddressU = address();
    else if (key == "addressv") sampler.AddressV = address();
    else if (key == "addressw") sampler.AddressW = address();
    else if (key == "miplodbias") sampler.MipLODBias = sampler_number(value);
    else if (key == "maxanisotropy") sampler.MaxAnisotropy = sampler_integer(value);
    else if (key == "minlod") sampler.MinLOD = sampler_number(value);
    else if (key == "maxlod") sampler.MaxLOD = sampler_number(value);
    // clang-format on
    else if (key == "comparisonfunc")
        sampler.ComparisonFunc =
            named_value(value, "comparison_",
                        {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"},
                        D3D12_COMPARISON_FUNC_NEVER);
    else if (key == "bordercolor")
        sampler.BorderColor =
            named_value(value, "static_border_color_", {"transparent_black", "opaque_black", "opaque_white"},
                        D3D12_STATIC_BORDER_COLOR_TRANSPARENT_BLACK);
    else if (key == "visibility")
        sampler.ShaderVisibility =
            named_value(value, "shader_visibility_",
                        {"all", "vertex", "hull", "domain", "geometry", "pixel", "amplification", "mesh"},
                        D3D12_SHADER_VISIBILITY_ALL);
    else
        refuse_sampler_text(argument);
}

} // namespace

std::vector<D3D12_STATIC_SAMPLER_DESC> read_static_samplers(const ContainerPart& signature, ShaderStage stage) {
    constexpr uint32_t version_with_flags = 3; // 1.2
    constexpr uint64_t size = sizeof(D3D12_STATIC_SAMPLER_DESC);
    const uint64_t stride = size + (signature.word(0) >= version_with_flags ? 4 : 0);
    std::vector<D3D12_STATIC_SAMPLER_DESC> samplers;
    for (uint64_t index = 0; index < signature.word(12); ++index) {
        const uint64_t record = signature.word(16) + index * stride;
        signature.expect(signature.word(record) <= D3D12_FILTER_MAXIMUM_ANISOTROPIC &&
                         signature.word(record, 6) <= D3D12_COMPARISON_FUNC_ALWAYS &&
                         signature.word(record, 7) <= D3D12_STATIC_BORDER_COLOR_OPAQUE_WHITE);
        for (const int axis : {1, 2, 3}) signature.expect(signature.word(record, axis) - 1 < 5);
        if (is_visible(signature.word(record, 12), stage))
            std::memcpy(&samplers.emplace_back(), signature.slice(record, size).data(), size);
    }
    return samplers;
}

std::vector<D3D12_STATIC_SAMPLER_DESC> parse_static_samplers(std::string_view signature, ShaderStage stage) {
    constexpr std::string_view opening = "staticsampler(";
    constexpr auto wrap = D3D12_TEXTURE_ADDRESS_MODE_WRAP;
    std::string text = to_lower(signature);
    std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
    std::vector<D3D12_STATIC_SAMPLER_DESC> samplers;
    for (size_t at = 0; (at = text.find(opening, at)) != std::string::npos;) {
        at += opening.size();
        // The defaults of "Specifying Root Signatures in HLSL", in Microsoft's documentation.
        D3D12_STATIC_SAMPLER_DESC sampler{.Filter = D3D12_FILTER_ANISOTROPIC,
                                          .AddressU = wrap,
                                          .AddressV = wrap,
                                          .AddressW = wrap,
                                          .MaxAnisotropy = 16,
                                          .ComparisonFunc = D3D12_COMPARISON_FUNC_LESS_EQUAL,
                                          .BorderColor = D3D12_STATIC_BORDER_COLOR_OPAQUE_WHITE,
                                          .MaxLOD = D3D12_FLOAT32_MAX};
        for (const std::string_view argument : split(std::string_view(text).substr(at, text.find(')', at) - at), ','))
            set_sampler_argument(sampler, argument);
        if (is_visible(sampler.ShaderVisibility, stage)) samplers.push_back(sampler);
    }
    return samplers;
}

bool is_static_sampler(const Shader& shader, const ShaderSlot& slot) {
    return slot.type == D3D_SIT_SAMPLER && std::ranges::any_of(shader.static_samplers, [&](const auto& sampler) {
               return sampler.ShaderRegister == slot.index && sampler.RegisterSpace == slot.space;
           });
}

} // namespace frameproof
