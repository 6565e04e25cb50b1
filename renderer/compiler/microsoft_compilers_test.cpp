#include "renderer/compiler/shader_library.h"

#include "renderer/compiler/shader.h"
#include "renderer/d3d/dxc_interfaces.h"
#include "renderer/load/container/test_scenes.h"
#include "renderer/os/system.h"

#include <fstream>
#include <numeric>

namespace frameproof {
namespace {

/// The parameter is a shader model.
class Microsoft : public ShaderRendering, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override {
        if (is_fxc()) {
            SKIP_WITHOUT_FXC();
        } else {
            SKIP_WITHOUT_DXIL();
        }
    }
    static bool is_fxc() { return GetParam()[0] == '5'; }
    SharedShader compiled(const std::string& source, std::vector<std::string> options = {}) {
        return library.user({.file = *this / "模型/effect.hlsl",
                             .code = source,
                             .shader_model = GetParam(),
                             .compiler_options = std::move(options)},
                            std::nullopt, {});
    }
    static std::string shipped(std::string_view name) {
        return read_file(source_path(format_text("renderer/testing/cases/shaders/{}.hlsl", name)));
    }
    /// What one group of that shader leaves in `o`.
    template <class Value>
    std::vector<Value> computed(std::string_view name,
                                std::string_view components = R"("o": {"type": "buffer", "bytes": 64})") {
        return values_of<Value>(output("o", pass("compute", "case", shipped(name), R"("groups": [1])"), components,
                                       {{"shader-model", GetParam()}}));
    }

    const std::string plain = "float4 main() : SV_Target { return 1; }";
    const UsingFxc fxc;
    DiskCache cache{*this / "cache"};
    ShaderLibrary library{cache};
    CapturedWarnings warnings;
};
INSTANTIATE_TEST_SUITE_P(Both, Microsoft, testing::Values("5.0", "6.0"),
                         [](const auto& model) { return model.param[0] == '5' ? "Fxc" : "Dxc"; });

TEST_P(Microsoft, IncludesAreFoundAndTheCacheFollowsThem) {
    const auto group_size = [&] {
        return compiled("#include \"LIB\\outer.h\"\n[numthreads(HALF(size), near, 1)] void main() {}",
                        {"-I", "far", "-D", "HALF(x)=(x/2)"})
            ->group_size;
    };
    write("模型/lib/outer.h", "#include <inner.h>\n#include \"near.h\"");
    write("模型/near.h", "#error the one beside outer.h comes first");
    write("模型/lib/near.h", "\xEF\xBB\xBFstatic const int near = 5;\r\n");
    write("模型/far/inner.h", "static const int size = 4;");
    EXPECT_EQ(group_size(), (std::array{2U, 5U, 1U}));
    write("模型/far/inner.h", "static const int size = 6;");
    EXPECT_EQ(group_size(), (std::array{3U, 5U, 1U}));
}

TEST_P(Microsoft, IncludesStayWithinTheRoots) {
    const TempFolder outside;
    const std::string secret =
        "../../" + to_utf8(outside.write("secret.h", "// not for shaders").parent_path().filename()) + "/secret.h";
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"secret.h", "--root"},
                           [&] { compiled(format_text("#include \"{}\"\n{}", secret, plain)); }));
}

TEST_P(Microsoft, ErrorsNameTheCompilerTheFileAndTheLine) {
    write("模型/in/bad.h", "\n\nfloat f() { return absent; }");
    EXPECT_TRUE(fails_with(ExitCode::bad_input,
                           {is_fxc() ? "ps_5_0 with FXC 1" : "ps_6_0 with DXC 1.", "\n" + to_utf8(path().root_path()),
                            "模型", "bad.h:3:20", "absent"},
                           [&] { compiled("#include \"in/bad.h\"\nfloat4 main() : SV_Target { return f(); }"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"effect.hlsl:2:", "none.h"},
                           [&] { compiled("\n#include \"none.h\"\n" + plain); }));
}

TEST_P(Microsoft, TakesItsOwnOptions) {
    const std::string narrowing = "float4 v; float2 main() : SV_Target { return v; }";
    EXPECT_TRUE(compiled(narrowing, {"-Gis", "-Zi", "/Od"})->compiler.starts_with(is_fxc() ? "FXC" : "DXC"));
    EXPECT_TRUE(contains(warnings.text, "implicit truncation"));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"implicit truncation"}, [&] { compiled(narrowing, {"-WX"}); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {is_fxc() ? "--shader-model 6.0" : "template"}, [&] {
        compiled("template <class T> T same(T x) { return x; }" + plain, {"-HV", "2018"});
    }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"writes a file"}, [&] { compiled(plain, {"-Fc", "listing.txt"}); }));
}

TEST_P(Microsoft, ComputesWhatTheBuiltinCompilerCannot) {
    if (!is_fxc()) {
        SKIP_WITHOUT_SHADER_MODEL_6();
    }
    std::vector<float> counting(16);
    std::iota(counting.begin(), counting.end(), 0.0F);
    for (const char* name : {"shared_2d", "shared_struct", "shared_atomic", "store_by_local", "store_by_member",
                             "cast_minus", "method", "min16_overload", "static_member"})
        EXPECT_EQ(computed<float>(name), counting) << name;
    EXPECT_EQ(computed<float>("store_by_parameter", R"("o": {"type": "target", "format": "r32f", "size": [1, 1]})"),
              std::vector{1.0F});
    // FXC refuses a store to a component that is chosen at run time.
    if (!is_fxc()) {
        EXPECT_EQ(computed<float>("vec_dyn_store"), counting);
        return;
    }
    EXPECT_EQ(computed<uint32_t>("copy_double", R"("o": {"type": "buffer", "bytes": 16},
                                  "source": {"type": "buffer", "integers": [0, 0, 0, 0, 5e7, 6e7, 7e7, 8e7]})"),
              (std::vector{70000000U, 80000000U, 50000000U, 60000000U}));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"halves of 64-bit numbers"}, [&] {
        computed<uint32_t>("copy_double", R"("o": {"type": "buffer", "bytes": 16},
                                             "source": {"type": "buffer", "floats": [1, 2, 3, 4, 5, 6, 7, 8]})");
    }));
}

TEST_P(Microsoft, TakesWhatShippingCodeHas) {
    for (const char* name : {"tanh_vector", "namespace", "samplegrad_array"})
        EXPECT_NO_THROW(compiled(shipped(name))) << name;
    EXPECT_NO_THROW(
        compiled(shipped("half_global"), is_fxc() ? std::vector<std::string>{"-Gec"} : std::vector<std::string>{}));
    if (!is_fxc()) return; // DXC refuses an entry point that has overloads
    const ShaderCode overloaded{
        .file = "a.hlsl", .code = shipped("overloaded_entry"), .entry = "ToneMap", .shader_model = GetParam()};
    EXPECT_EQ(library.user(overloaded, std::nullopt, {})->inputs.at(0).semantic, "sv_position");
}

class Fxc : public ShaderRendering {
protected:
    void SetUp() override { SKIP_WITHOUT_FXC(); }
    [[nodiscard]] Rgba8 color_of(std::string_view source) const {
        return render_file(write("effect.hlsl", source), {{"size", "1x1"}}).at(0, 0);
    }

    const UsingFxc fxc;
};

TEST_F(Fxc, GetsTheSourceAsItIsWritten) {
    EXPECT_EQ(render_file(source_path("renderer/testing/cases/shaders/namespace.hlsl"), {{"size", "1x1"}}).at(0, 0),
              (Rgba8{128, 128, 128, 128}));
    // Its tanh divides one exponential by another, and an engine gets that NaN too.
    const glm::vec4 tangents =
        result(reader("float large = 100;", "float4(tanh(large / 200), asuint(tanh(large)) << 1 > 0xFF000000u, 0, 0)"));
    EXPECT_TRUE(is_close(tangents, {std::tanh(0.5F), 1, 0, 0}));
}

TEST_F(Fxc, AMatrixKeepsItsInitialiser) {
    EXPECT_EQ(color_of(read_file(source_path("renderer/testing/cases/shaders/matrix_initialiser.hlsl"))),
              (Rgba8{196, 175, 136, 255}));
    EXPECT_EQ(color_of("const float2x3 a = float2x3(1, 2, 3, 4, 5, 6); row_major float3x2 b = {1, 2, 3, 4, 5, 6};"
                       "struct S { float2x2 m; }; S c[2] = {1, 2, 3, 4, 5, 6, 7, 8};"
                       "float3 main() : SV_Target { return float3(a[0][2], b[2][0], c[1].m[0][1]) / 255; }"),
              (Rgba8{3, 5, 6, 255}));
}

TEST_F(Fxc, Uses51OnlyWhereNoModelIsStatedAnd50IsRefused) {
    const DiskCache no_cache(std::nullopt);
    ShaderLibrary library(no_cache);
    const auto model = [&](const std::string& source, std::optional<std::string> stated = {}) {
        return library.user({.file = "a.hlsl", .code = source, .shader_model = std::move(stated)}, std::nullopt, {})
            ->model;
    };
    const std::string array = read_file(source_path("renderer/testing/cases/shaders/texture_array.hlsl"));
    EXPECT_EQ(model("float4 main() : SV_Target { return 1; }"), 0x50U);
    EXPECT_EQ(model(array), 0x51U);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"ps_5_0", "X3512"}, [&] { model(array, "5.0"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"ps_5_0", "typo"},
                           [&] { model("float4 main() : SV_Target { return typo; }"); }));
    // The mistake is more use than the complaint about 5.0.
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"ps_5_1", "typo"}, [&] {
        model("Texture2D t : register(t0, space1); float4 main() : SV_Target { return typo; }");
    }));
}

TEST(CompilerLibrary, ItsAbsenceSaysWhereToGetIt) {
    const TempFolder folder;
    folder.write("a.hlsl", "float4 main() : SV_Target { return 1; }");
    folder.write("broken.dll", "MZ and no more");
    for (const char* library : {"absent", "absent.dll", "broken.dll"}) {
        const auto info = [&](const char* model, const char* variable) {
            const auto run = run_frameproof({"info", folder.argument("a.hlsl"), "--shader-model", model},
                                            {{variable, folder.argument(library)}});
            EXPECT_EQ(run.exit_code, 2) << run.errors;
            EXPECT_TRUE(contains(run.errors, variable) && contains(run.errors, library)) << run.errors;
            return run.errors;
        };
        EXPECT_TRUE(
            contains(info("6.0", "FRAMEPROOF_DXC"), "https://github.com/microsoft/DirectXShaderCompiler/releases"));
        EXPECT_TRUE(contains(info("5.0", "FRAMEPROOF_FXC"), "d3dcompiler_47.dll"));
    }
}

/// Stands for a build of DXC with no commit information. In an old one, a destructor lies in the place of get_version.
template <bool IsOld>
struct PretendDxc final : d3d::dxc::VersionInfo {
    using Status = d3d::dxc::Status;
    Status query_interface(const d3d::dxc::Guid& /*wanted*/, void** /*object*/) override {
        return d3d::dxc::no_interface;
    }
    uint32_t add_ref() override { return 1; }
    uint32_t release() override {
        EXPECT_FALSE(IsOld) << "it has been destroyed";
        return 1;
    }
    Status get_version(uint32_t* major, uint32_t* minor) override {
        if (!IsOld) std::tie(*major, *minor) = std::pair(1U, 8U);
        return d3d::dxc::ok;
    }
    Status get_flags(uint32_t* /*flags*/) override { return d3d::dxc::ok; }

    static Status create(const d3d::dxc::Guid& /*kind*/, const d3d::dxc::Guid& wanted, void** object) {
        static PretendDxc only;
        *object = &only;
        return wanted == d3d::dxc::VersionInfo2::id ? d3d::dxc::no_interface : d3d::dxc::ok;
    }
    static std::string version() { return d3d::ask_version(d3d::CompilerKind::dxc, reinterpret_cast<void*>(create)); }
};

TEST(CompilerLibrary, DxcNeedsNoCommitButMustNotBeOld) {
    EXPECT_EQ(PretendDxc<false>::version(), "DXC 1.8");
    EXPECT_THROW(PretendDxc<true>::version(), std::runtime_error);
}

/// The program, with a `wine` of the test's own before the real one on the path, which notes the process of each start.
class UnderWine : public testing::Test {
protected:
    void SetUp() override {
        if (os::system_name() != "linux") GTEST_SKIP() << "only for Linux";
        SKIP_WITHOUT_FXC();
        create_directory(folder / "tmp");
        permissions(
            folder.write("bin/wine",
                         format_text("#!/bin/sh\necho \"$WINEPREFIX\" >> '{}'\nPATH=${{PATH#*:}} exec wine \"$@\"\n",
                                     folder.argument("starts"))),
            std::filesystem::perms::owner_all);
        for (const char* name : {"a", "b", "c"})
            folder.write(format_text("{}.hlsl", name),
                         format_text("float4 {0} = 1; float4 main() : SV_Target {{ return {0}; }}", name));
    }
    os::ProcessResult run(std::vector<std::string> arguments,
                          const std::string& path = *os::environment_variable("PATH")) const {
        return run_frameproof(std::move(arguments), {{"PATH", folder.argument("bin") + ':' + path},
                                                     {"TMPDIR", folder.argument("tmp")},
                                                     {"FRAMEPROOF_CACHE", folder.argument("cache")}});
    }
    [[nodiscard]] std::string starts() const { return read_file(folder / "starts"); }

    const UsingFxc fxc;
    TempFolder folder;
};

TEST_F(UnderWine, StartsOnceNeverForCachedShadersAndLeavesNothing) {
    const std::vector<std::string> info{"info", folder.argument("a.hlsl"), folder.argument("b.hlsl"),
                                        folder.argument("c.hlsl")};
    const os::ProcessResult first = run(info);
    EXPECT_TRUE(contains(first.output, "compiled by FXC 1")) << first.errors;
    EXPECT_EQ(run(info).output, first.output);
    EXPECT_EQ(std::ranges::count(starts(), '\n'), 1);

    EXPECT_TRUE(is_empty(folder / "tmp"));
    const std::string prefix = "WINEPREFIX=" + std::string(trim(starts()));
    for (const auto& process : std::filesystem::directory_iterator("/proc")) {
        std::ifstream environment(process.path() / "environ");
        for (std::string variable; std::getline(environment, variable, '\0');) EXPECT_NE(variable, prefix) << process;
    }
    EXPECT_TRUE(contains(run({"--version"}).output, "shader model 5: FXC 1"));
}

TEST_F(UnderWine, AGoldenNamesItsCompilerAndAFailureTheChange) {
    const std::string suite =
        to_utf8(folder.write("suite.json", R"({"version": 1, "cases": [{"input": "a.hlsl", "size": "8x8"}]})"));
    std::vector<std::string> test{"test", suite, "--warp", "--results", folder.argument("results"), "--update"};
    ASSERT_EQ(run(test).exit_code, 0);
    EXPECT_TRUE(contains(read_file(folder / "goldens/a.png"), "FXC 1"));

    folder.write("a.hlsl", "float4 main() : SV_Target { return 0.5; }");
    test.pop_back();
    const os::ProcessResult builtin = run_frameproof(test, {{"FRAMEPROOF_FXC", ""}});
    EXPECT_EQ(builtin.exit_code, 1);
    EXPECT_TRUE(contains(builtin.output + builtin.errors, "the shader compiler has changed"));
}

TEST_F(UnderWine, WithoutWineNoOtherCompilerTakesOver) {
    remove(folder / "bin/wine");
    const os::ProcessResult info = run({"info", folder.argument("a.hlsl")}, "");
    EXPECT_EQ(info.exit_code, 2);
    EXPECT_TRUE(contains(info.errors, "wine"));
    EXPECT_TRUE(contains(info.errors, "built-in compiler"));
    EXPECT_TRUE(is_empty(folder / "tmp"));
}

} // namespace
} // namespace frameproof
