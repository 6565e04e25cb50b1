#include "renderer/d3d/hlsl_compiler.h"

#include "renderer/testing/testing.h"

#include <map>

namespace frameproof::d3d {
namespace {

HlslRequest pixel_shader(std::string_view source) {
    return {source, "glow.hlsl", "main", "ps_5_0"};
}

TEST(HlslCompiler, DefinesReachTheSource) {
    HlslRequest request = pixel_shader("float4 main() : SV_Target { return LEVEL; }");
    request.defines = {{"LEVEL", "1234.5"}};
    const HlslResult result = compile_hlsl(request);
    EXPECT_TRUE(result.bytecode.starts_with("DXBC")) << result.messages;
    const float level = 1234.5F;
    EXPECT_NE(result.bytecode.find(reinterpret_cast<const char*>(&level), 0, sizeof level), std::string::npos);
}

TEST(HlslCompiler, AnErrorNamesTheFileAndTheLine) {
    const HlslResult result = compile_hlsl(pixel_shader("float4 main() : SV_Target {\n\n return typo; }"));
    EXPECT_EQ(result.bytecode, "");
    EXPECT_TRUE(contains(result.messages, "glow.hlsl(3") || contains(result.messages, "glow.hlsl:3"))
        << result.messages;
    EXPECT_TRUE(contains(result.messages, "typo"));
}

TEST(HlslCompiler, IncludesComeFromTheRequest) {
    const std::map<std::string_view, std::string> files{{"outer.h", "#include \"inner.h\"\n"},
                                                        {"inner.h", "static const float level = 1;\n"}};
    HlslRequest request = pixel_shader("#include \"outer.h\"\nfloat4 main() : SV_Target { return level; }");
    EXPECT_TRUE(contains(compile_hlsl(request).messages, "outer.h"));
    request.include = [&](std::string_view name) { return &files.at(name); };
    EXPECT_NE(compile_hlsl(request).bytecode, "");
}

} // namespace
} // namespace frameproof::d3d
