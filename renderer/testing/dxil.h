#pragma once

#include <string>
#include <string_view>
#include <vector>

/// DXC runs only where it is installed, and its DXIL runs anywhere. So tests that have DXC leave their DXIL in the
/// folder that FRAMEPROOF_TEST_DXIL names, and the same tests take it from there on a system that has none.
namespace frameproof {

/// Whether DXC can be loaded.
bool has_dxc();
/// Whether dxil_of() works.
bool has_dxil();

/// The bytecode of the function `main`.
std::string dxil_of(std::string_view source, const std::string& model = "6.0",
                    const std::vector<std::string>& options = {});

} // namespace frameproof

#define SKIP_WITHOUT_DXIL()                                                                                            \
    if (!has_dxil()) GTEST_SKIP() << "DXC is absent, and FRAMEPROOF_TEST_DXIL is unset"

/// For Wine's device. It follows the making of a test's DXIL, which then runs elsewhere.
#define SKIP_WITHOUT_SHADER_MODEL_6()                                                                                  \
    if (test_renderer().capabilities().shader_model < 60) GTEST_SKIP() << "this device cannot run DXIL"
