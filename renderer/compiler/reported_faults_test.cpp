// Through the program, whose compiler runs in a worker.
#include "renderer/image/png.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

class ReportedFaults : public testing::Test {
protected:
    os::ProcessResult render(const Path& file) const {
        return run_frameproof({"render", to_utf8(file), "--size", "4x4", "--adapter", test_device_settings().adapter,
                               "-o", folder.argument("out.png")});
    }
    [[nodiscard]] Rgba8 color() const { return read_png(folder / "out.png").at(1, 1); }

    static Path reported(const std::string& name) {
        return source_path("renderer/testing/cases/shaders/" + name + ".hlsl");
    }

    TempFolder folder;
};

TEST_F(ReportedFaults, EachGivesItsColour) {
    for (const auto& [name, expected] : {std::pair{"const_matrix", Rgba8{255, 255, 0, 255}},
                                         {"own_time", {128, 128, 128, 255}},
                                         {"const_from_const", {64, 128, 0, 255}},
                                         {"own_macro", {255, 0, 0, 255}},
                                         {"joined_strings", {0, 255, 0, 255}},
                                         {"backslash_comment", {0, 255, 0, 255}},
                                         {"big_tanh", {255, 0, 0, 255}}}) {
        const os::ProcessResult run = render(reported(name));
        ASSERT_EQ(run.exit_code, 0) << run.errors;
        EXPECT_EQ(color(), expected) << name;
    }
}

} // namespace
} // namespace frameproof
