#include "renderer/core/text.h"
#include "renderer/load/models/model.h"
#include "renderer/testing/testing.h"

#include <cmath>

namespace frameproof {
namespace {

constexpr std::string_view text_stl =
    "solid my vertex\n facet normal nan nan nan\n  outer loop\n   vertex 1 2 3\n"
    "   vertex 4 5 6\n   vertex 7 8 9e+000\n  endloop\n endfacet\nendsolid my vertex\n";

std::string binary_stl(std::string header, uint16_t attribute = 0, float last = 9) {
    const float numbers[] = {0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, last};
    header.resize(80, ' ');
    return header.append("\1\0\0\0", 4)
        .append(reinterpret_cast<const char*>(numbers), sizeof numbers)
        .append(reinterpret_cast<const char*>(&attribute), 2);
}

Vertices stl_vertices(std::string_view bytes) {
    return parse_model(bytes, "test.STL", {}).meshes[{0}].vertices;
}

TEST(Stl, TextAndBinaryAgree) {
    for (const std::string& bytes :
         {std::string(text_stl), replace_all(text_stl, "\n", "\r\n"), replace_all(text_stl, "vertex", "VERTEX"),
          "\xEF\xBB\xBFsolid\nendsolid\n" + std::string(text_stl), binary_stl(""), binary_stl("solid, though binary"),
          binary_stl("solid") + "padding"}) {
        const Vertices vertices = stl_vertices(bytes);
        EXPECT_EQ(vertices.positions, (std::vector<glm::vec3>{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
        EXPECT_TRUE(vertices.colors.empty());
    }
}

TEST(Stl, ReadsBothColourConventions) {
    const auto color = [](const std::string& header, uint16_t bits) {
        return glm::round(stl_vertices(binary_stl(header, bits)).colors.at(2));
    };
    const std::string magics("COLOR=\0\xFF\0\xFF", 10);
    EXPECT_EQ(color("", 0x801F), glm::vec4(0, 0, 1, 1));
    EXPECT_EQ(color(magics, 0x001F), glm::vec4(1, 0, 0, 1));
    EXPECT_EQ(color(magics, 0x801F), glm::vec4(0, 1, 0, 1));
}

TEST(Stl, RefusesBrokenFiles) {
    const auto refused = [](const std::string& bytes, std::string_view place, std::string_view cause) {
        return fails_with(ExitCode::bad_input, {place, cause}, [&] { stl_vertices(bytes); });
    };
    EXPECT_TRUE(refused(binary_stl("solid").substr(0, 133), "test.STL: byte 133", "cut short"));
    EXPECT_TRUE(refused(binary_stl("", 0, INFINITY), "byte 120", "not finite"));
    EXPECT_TRUE(refused(std::string(text_stl.substr(0, text_stl.find("endsolid"))), "test.STL:8", "cut short"));
    EXPECT_TRUE(refused(replace_all(text_stl, "vertex 4 5 6", ""), "test.STL:7", "3 vertices"));
    EXPECT_TRUE(refused("<html>", "test.STL:1", "expected 'solid'"));
    EXPECT_TRUE(refused("solid\nendsolid", "test.STL", "nothing to draw"));
}

} // namespace
} // namespace frameproof
