#pragma once

#include "renderer/testing/dxil.h"
#include "renderer/testing/rendering.h"

namespace frameproof {

/// For tests that run once with each compiler of users' shaders.
struct WithEachCompiler : testing::TestWithParam<std::string>, TempFolder {
    void SetUp() override {
        if (GetParam() == "Fxc") {
            SKIP_WITHOUT_FXC();
            fxc.emplace();
        } else if (GetParam() == "Dxc") {
            SKIP_WITHOUT_DXIL();
            SKIP_WITHOUT_SHADER_MODEL_6();
            options.add("shader-model", "6.0");
        }
    }

    std::optional<UsingFxc> fxc;
    Options options{{"adapter", test_device_settings().adapter}};
};

#define INSTANTIATE_FOR_EACH_COMPILER(suite)                                                                           \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("BuiltIn", "Fxc", "Dxc"),                                        \
                             [](const auto& instance) { return instance.param; })

} // namespace frameproof
