// Shaders that went wrong in use, from renderer/testing/cases/shaders.
#include "renderer/d3d/compiler_library.h"
#include "renderer/load/container/test_scenes.h"

#include <numeric>
#include <tuple>

namespace frameproof {
namespace {

class BuiltinCases : public ShaderRendering {
protected:
    static Path file_of(std::string_view name) {
        return source_path(format_text("renderer/testing/cases/shaders/{}.hlsl", name));
    }
    /// What one group of that shader leaves in `o`.
    std::vector<float> computed(std::string_view name, std::string_view o = R"("o": {"type": "buffer", "bytes": 64})") {
        return values_of<float>(output("o", pass("compute", "case", read_file(file_of(name)), R"("groups": [1])"), o));
    }

    CapturedWarnings warnings;
};

TEST_F(BuiltinCases, EachGivesItsColour) {
    const DiagnosticLog lenient(Policy().allow(DiagnosticKind::guess));
    for (const auto& [name, expected] : {std::pair{"const_matrix", Rgba8{255, 255, 0, 255}},
                                         {"own_time", {128, 128, 128, 255}},
                                         {"const_from_const", {64, 128, 0, 255}},
                                         {"own_macro", {255, 0, 0, 255}},
                                         {"joined_strings", {0, 255, 0, 255}},
                                         {"backslash_comment", {0, 255, 0, 255}},
                                         {"half_global", {255, 255, 255, 255}},
                                         {"matrix_initialiser", {196, 175, 136, 255}},
                                         {"tanh_vector", {118, 118, 0, 194}}})
        // A half lies between two levels, and a device may take either.
        EXPECT_TRUE(is_near(render_file(file_of(name), {{"size", "1x1"}}).at(0, 0), expected, 1)) << name;
}

TEST_F(BuiltinCases, EachComputesItsNumbers) {
    std::vector<float> counting(16);
    std::iota(counting.begin(), counting.end(), 0.0F);
    for (const char* name :
         {"shared_2d", "shared_struct", "shared_atomic", "store_by_local", "store_by_member", "cast_minus"})
        EXPECT_EQ(computed(name), counting) << name;
    EXPECT_EQ(computed("store_by_parameter", R"("o": {"type": "target", "format": "r32f", "size": [1, 1]})"),
              std::vector{1.0F});
}

TEST_F(BuiltinCases, TheRestAreRefusedByNameAndLine) {
    if (d3d::find_fxc()) GTEST_SKIP() << "the built-in compiler is not in use";
    for (const auto& [name, line, feature] : {std::tuple{"copy_double", 4, "doubles"},
                                              {"method", 2, "methods of structs"},
                                              {"min16_overload", 2, "overloads that differ only in minimum precision"},
                                              {"namespace", 1, "namespaces"},
                                              {"overloaded_entry", 2, "an entry point that shares its name"},
                                              {"samplegrad_array", 2, "SampleGrad on an array"},
                                              {"static_member", 2, "static members"},
                                              {"vec_dyn_store", 5, "a store to a component"}}) {
        const std::string entry = name == std::string_view("overloaded_entry") ? "ToneMap" : "main";
        const os::ProcessResult run = run_frameproof({"info", to_utf8(file_of(name)), "--entry", entry});
        EXPECT_EQ(run.exit_code, 2);
        EXPECT_TRUE(
            contains(run.errors, format_text("{}.hlsl:{}: the built-in compiler lacks {}", name, line, feature)));
        EXPECT_TRUE(contains(run.errors, "scripts/setup compilers"));
    }
}

} // namespace
} // namespace frameproof
