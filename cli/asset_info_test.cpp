#include "renderer/core/document.h"
#include "renderer/image/png.h"
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

/// With no Vulkan driver, so that no device can be made.
Document info_document(std::vector<std::string> arguments, int exit_code = 0) {
    arguments.insert(arguments.begin(), {"info", "--json"});
    const auto run = run_frameproof(arguments, {{"VK_ICD_FILENAMES", "none"}});
    EXPECT_EQ(run.exit_code, exit_code) << run.errors;
    return {"stdout", parse_json(run.output, "stdout")};
}

TEST(InfoOfAssets, CountsAModelWithItsFilesAndGoesOnAfterABadOne) {
    const TempFolder folder;
    const std::string obj = "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 -1\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";
    const std::string mtl = "newmtl m\nmap_Kd t.png\nmap_Ke t.png\n";
    const std::string png = encode_png(Image({8, 2}, {1, 2, 3, 255}));
    folder.write("a.obj", "f 1 2 3");
    folder.write("b.obj", obj);
    folder.write("m.mtl", mtl);
    folder.write("t.png", png);
    const Document document = info_document({to_utf8(folder.path()), folder.argument("t.png")}, 2);
    const std::vector<Field> files = document.root().at("files").items();
    ASSERT_EQ(files.size(), 3U);
    EXPECT_TRUE(contains(files[0].at("error").text(), "a.obj:1"));
    EXPECT_EQ(files[1].at("kind").text(), "model");
    for (const auto& [key, value] :
         std::vector<std::pair<std::string, size_t>>{{"triangles", 2},
                                                     {"vertices", 4},
                                                     {"materials", 1},
                                                     {"textures", 1},
                                                     {"texture_pixels", 16},
                                                     {"file_bytes", obj.size() + mtl.size() + png.size()}})
        EXPECT_EQ(files[1].at(key).number(), static_cast<double>(value)) << key;
    EXPECT_EQ(to_json_text(files[1].at("bounds").json()),
              to_json_text(parse_json(R"({"min": [0, 0, -1], "max": [2, 3, 0]})", "expected")));
    EXPECT_EQ(files[2].at("kind").text(), "image");
    EXPECT_EQ(files[2].at("width").number(), 8);
    EXPECT_EQ(files[2].at("channels").items().size(), 3U);
}

TEST(InfoOfAssets, AgreesWithTheAccessorsOfKhronosSamples) {
    SKIP_WITHOUT_TEST_DATA();
    const Document document = info_document({to_utf8(test_data("gltf/Fox").value_or(""))});
    const Field fox = document.root().at("files").items().at(0);
    EXPECT_EQ(fox.at("triangles").number(), 576);
    EXPECT_EQ(fox.at("joints").number(), 24);
    EXPECT_EQ(fox.at("texture_pixels").number(), 1024 * 1024);
    EXPECT_EQ(fox.at("animation_names").items().at(2).text(), "Run");
}

} // namespace
} // namespace frameproof
