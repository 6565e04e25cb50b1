#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Microsoft's compilers, for tests. On Linux they are those of `scripts/setup compilers`.
namespace frameproof {

bool has_fxc();
bool has_dxc();

/// While it lives, FXC compiles users' shader model 5, here and in the programs that a test runs.
class UsingFxc {
public:
    UsingFxc();
    UsingFxc(const UsingFxc&) = delete;
    UsingFxc& operator=(const UsingFxc&) = delete;
    ~UsingFxc();

private:
    std::string previous_;
};

/// The bytecode of the function `main`.
std::string dxil_of(std::string_view source, const std::string& model = "6.0",
                    const std::vector<std::string>& options = {});

} // namespace frameproof

#define SKIP_WITHOUT_FXC()                                                                                             \
    if (!has_fxc()) GTEST_SKIP() << "FXC is absent: run scripts/setup compilers"

#define SKIP_WITHOUT_DXIL()                                                                                            \
    if (!has_dxc()) GTEST_SKIP() << "DXC is absent: run scripts/setup compilers"

/// For Wine's device.
#define SKIP_WITHOUT_SHADER_MODEL_6()                                                                                  \
    if (test_renderer().capabilities().shader_model < 60) GTEST_SKIP() << "this device cannot run DXIL"
