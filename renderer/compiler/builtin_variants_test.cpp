// On Windows, FXC compiles the built-in shaders, and it refuses things that vkd3d takes.
#include "renderer/compiler/shader_library.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/os/system.h"
#include "renderer/shaders/sources.h"
#include "renderer/testing/dxil.h"
#include "renderer/testing/testing.h"

#include <random>
#include <regex>

namespace frameproof {
namespace {

/// An axis is alternatives with bars between them, and an alternative is macros with spaces between them.
using Axes = std::vector<std::string>;

Axes operator+(Axes first, const Axes& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Every map may be absent. In each of `readings`, # stands for its name.
Axes maps(std::string_view readings) {
    Axes axes;
    const std::string& source = shader_sources().at("material.hlsli");
    const std::regex tested("#ifdef ((?!HAS_)\\w+_MAP)");
    for (std::sregex_iterator map(source.begin(), source.end(), tested); map != std::sregex_iterator(); ++map)
        axes.push_back('|' + replace_all(readings, "#", map->str(1)));
    return axes;
}

/// FRAMEPROOF_TEST_VARIANTS=N adds N variants of each shader, gives the path tracer every map, and optimises. That
/// takes ten times as long.
std::optional<std::string> extra_variants() {
    return os::environment_variable("FRAMEPROOF_TEST_VARIANTS");
}

struct Family {
    std::string name;
    std::string file;
    std::string entry;
    ShaderStage stage;
    Axes axes;
};

std::vector<Family> families() {
    using enum ShaderStage;
    const Axes output{"|ENCODED_OUTPUT|ROUND_TO_8_BITS", "|SCENE_LINEAR|TONE_MAP_ACES|TONE_MAP_NEUTRAL"};
    const Axes environment{"|ENVIRONMENT_MAPS|ENVIRONMENT_STUDIO", "|PRODUCT_STUDIO"};
    const Axes lobes{"|CLEARCOAT", "|SHEEN", "|IRIDESCENCE", "|DIFFUSE_TRANSMISSION", "|DISPERSION"};
    const Axes mesh{"|HAS_NORMAL|HAS_NORMAL HAS_TANGENT", "|HAS_UV0", "|HAS_UV1", "|HAS_COLOR"};
    const Axes surface = mesh + output + maps("#=map0.Sample(sampler0,pixel.uv0) HAS_UV0 NORMAL_UV=pixel.uv0") +
                         Axes{"PIXEL_STAGE",
                              "|ALPHA_TEST",
                              "|BLENDED",
                              "|FOG",
                              "|LINEAR_OUTPUT",
                              "|LEFT_HANDED",
                              "|HAS_NORMAL_MAP=has_map(2) HAS_CLEARCOAT_NORMAL_MAP=has_map(10)"};
    // Up to eight lights are unrolled.
    const Axes lit = surface + environment +
                     Axes{"|LIGHT_COUNT=1|LIGHT_COUNT=2|LIGHT_COUNT=8|LIGHT_COUNT=9|LIGHT_COUNT=256", "|LOCAL_LIGHTS",
                          "|SHADOW_SIDE=1024", "|TRACED_OCCLUSION"};
    // The flags of opaque materials, of cut-outs, of glass, and of all.
    const Axes traced = environment + Axes{"|LIGHT_COUNT=1|LIGHT_COUNT=2|LIGHT_COUNT=256",
                                           "|LOCAL_LIGHTS",
                                           "|HAS_COLOR",
                                           "SCENE_FLAGS=7|SCENE_FLAGS=31|SCENE_FLAGS=103|SCENE_FLAGS=2047",
                                           "|BORDERS",
                                           "|UV_TRANSFORMS"};
    const std::string traced_map = "#=sample_map(pixel,0,1,1) HAS_MAPS NORMAL_UV HAS_TANGENT";
    const auto traced_with = [&](std::string_view map) { return '|' + replace_all(traced_map, "#", map); };
    const Axes some_maps{traced_with("BASE_COLOR_MAP"), traced_with("NORMAL_MAP") + traced_with("TRANSMISSION_MAP")};
    return {
        {"Vertex", "surface.hlsl", "vertex_main", vertex, mesh + Axes{"|HAS_ID"}},
        {"Physical", "surface.hlsl", "pixel_main", pixel,
         lit + lobes +
             Axes{"PHYSICAL", "|SPECULAR_GLOSSINESS", "|ANISOTROPY HAS_UV0 NORMAL_UV=pixel.uv0", "|CUSTOM_BACKDROP",
                  "|TRANSMISSION|TRANSMISSION SEES_ENVIRONMENT|TRANSMISSION SEES_ENVIRONMENT TRANSLUCENT_GLASS"}},
        {"BlinnPhong", "surface.hlsl", "pixel_main", pixel, lit + Axes{"BLINN_PHONG"}},
        {"Unlit", "surface.hlsl", "pixel_main", pixel, surface + Axes{"|SHOW_DEPTH|SHOW_NORMALS|HAS_ID"}},
        {"Shadow", "surface.hlsl", "shadow_main", pixel, surface},
        {"Sky", "sky.hlsl", "pixel_main", pixel, environment + output},
        {"Path", "path.hlsl", "trace_paths", compute,
         traced + lobes + output + (extra_variants() ? maps(traced_map) : some_maps) +
             Axes{"|ANISOTROPY NORMAL_UV HAS_TANGENT", "|EMITTERS", "|SEES_ENVIRONMENT|TRANSLUCENT_GLASS"}},
        {"Visibility", "visibility.hlsl", "trace_visibility", compute, traced + some_maps + Axes{"|GROUND"}},
        {"Average", "ray_filters.hlsl", "average_paths", pixel, output + Axes{"|TRANSLUCENT_GLASS"}},
        {"Denoise", "ray_filters.hlsl", "denoise", pixel, {"|GROUND"}},
        {"Ground", "ray_filters.hlsl", "ground_shadow", pixel, {"|FADES_AT_EDGES"}},
        {"Convert",
         "filters.hlsl",
         "convert",
         pixel,
         {"SAMPLES=1|SAMPLES=2|SAMPLES=4|SAMPLES=32", "FACTOR=1|FACTOR=2|FACTOR=8", "|DECODE", "|ENCODE",
          "|PREMULTIPLY", "|UNPREMULTIPLY", "|ROUND_TO_8_BITS"}},
        {"Blur", "filters.hlsl", "blur_down", pixel, {""}},
        {"SampleCopy",
         "sample_copy.hlsl",
         "pixel_main",
         pixel,
         {"TEXEL=float4|TEXEL=uint4|TEXEL=int4", "|MULTISAMPLED"}},
        {"FirstSample", "filters.hlsl", "first_sample", pixel, {""}},
        {"Fullscreen",
         "fullscreen.hlsl",
         "vertex_main",
         vertex,
         {"UV_SEMANTIC=uv0", "UV_TYPE=float1|UV_TYPE=float2|UV_TYPE=float4", "|UV_FIRST"}},
    };
}

/// Few variants, in which every two alternatives meet; and then `more` at random.
std::vector<Macros> pairwise(const Axes& axes, int more) {
    using Choice = std::vector<size_t>;
    std::vector<std::vector<std::string_view>> alternatives;
    for (const std::string& axis : axes) alternatives.push_back(split(axis, '|'));
    const size_t count = axes.size();
    constexpr size_t widest = 8;
    std::vector<char> met(count * widest * count * widest);
    const auto cell = [&](const Choice& choice, size_t a, size_t b) -> char& {
        return met[(a * widest + choice[a]) * count * widest + b * widest + choice[b]];
    };
    const auto gain = [&](const Choice& choice, size_t axis) {
        int unmet = 0;
        for (size_t other = 0; other < count; ++other) unmet += cell(choice, axis, other) == 0 ? 1 : 0;
        return unmet;
    };
    std::mt19937 random(1);
    std::vector<Macros> variants;
    const auto add = [&](size_t a, size_t value_a, size_t b, size_t value_b, bool is_greedy) {
        Choice choice;
        for (const auto& axis : alternatives) choice.push_back(random() % axis.size());
        choice[a] = value_a;
        choice[b] = value_b;
        if (is_greedy && cell(choice, a, b) != 0) return;
        for (size_t step = 0; is_greedy && step < 3 * count; ++step) {
            const size_t axis = step % count;
            Choice other = choice;
            for (other[axis] = 0; axis != a && axis != b && other[axis] < alternatives[axis].size(); ++other[axis])
                if (gain(other, axis) > gain(choice, axis)) choice = other;
        }
        Macros& macros = variants.emplace_back();
        for (size_t axis = 0; axis < count; ++axis) {
            for (size_t other = 0; other < count; ++other) cell(choice, axis, other) = 1;
            for (const std::string_view macro : split(alternatives[axis][choice[axis]], ' ')) {
                const size_t equals = macro.find('=');
                if (!macro.empty())
                    macros[std::string(macro.substr(0, equals))] =
                        equals == std::string::npos ? "1" : macro.substr(equals + 1);
            }
        }
    };
    for (size_t a = 0; a < count; ++a)
        for (size_t b = 0; b <= a; ++b)
            for (size_t pair = 0; pair < alternatives[a].size() * alternatives[b].size(); ++pair)
                add(a, pair / alternatives[b].size(), b, pair % alternatives[b].size(), true);
    for (; more > 0; --more) add(0, 0, 0, random() % alternatives[0].size(), false);
    return variants;
}

class BuiltinVariants : public testing::TestWithParam<Family> {};

TEST_P(BuiltinVariants, FxcCompilesThem) {
    SKIP_WITHOUT_FXC();
    const UsingFxc fxc;
    const std::optional<std::string> more = extra_variants();
    constexpr uint32_t skip_optimisation = 1 << 2;
    const Family& family = GetParam();
    const std::vector<Macros> variants = pairwise(family.axes, std::stoi(more.value_or("0")));
    RecordProperty("variants", static_cast<int>(variants.size()));
    for (const Macros& macros : variants) {
        const d3d::CompilerOutput output = d3d::find_fxc()->compile(
            {shader_sources().at(family.file),
             family.file,
             family.entry,
             shader_profile(family.stage, 0x50),
             {macros.begin(), macros.end()},
             more ? 0 : skip_optimisation},
            [](const d3d::IncludeQuery& query) {
                const auto found = shader_sources().find(query.name);
                return found == shader_sources().end() ? std::nullopt : std::optional(found->second);
            });
        EXPECT_NE(output.bytecode, "") << testing::PrintToString(macros) << '\n' << output.messages;
    }
}

void PrintTo(const Family& family, std::ostream* stream) {
    *stream << family.name;
}

INSTANTIATE_TEST_SUITE_P(Shaders, BuiltinVariants, testing::ValuesIn(families()), testing::PrintToStringParamName());

TEST(BuiltinVariantList, HasEveryShaderAndEveryMacroThatOneTests) {
    std::string listed;
    for (const Family& family : families()) listed += format_text(" {} {} ", family.file, join(family.axes, " "));
    std::ranges::replace_if(
        listed, [](char letter) { return letter == '|' || letter == '='; }, ' ');
    std::string all;
    for (const auto& [file, text] : shader_sources()) {
        EXPECT_TRUE(!file.ends_with(".hlsl") || contains(listed, file)) << file;
        // jobs' tests compile what goes into users' shaders.
        if (text.find("FRAMEPROOF_") == std::string::npos) all += text;
    }
    const std::regex name("[A-Z][A-Z_0-9]+");
    for (const std::string_view text : split(all, '\n')) {
        if (!text.starts_with("#if") && !text.starts_with("#elif")) continue;
        const std::string line(text);
        for (std::sregex_iterator macro(line.begin(), line.end(), name); macro != std::sregex_iterator(); ++macro)
            EXPECT_TRUE(contains(listed, ' ' + macro->str() + ' ') || contains(all, "#define " + macro->str()))
                << macro->str();
    }
}

} // namespace
} // namespace frameproof
