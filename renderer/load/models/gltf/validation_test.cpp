#include "renderer/load/models/gltf/test_model.h"

#include <cmath>

namespace frameproof {
namespace {

/// A sound model, which each case breaks by one replacement in its JSON.
class GltfValidation : public testing::Test {
protected:
    GltfValidation() {
        model.triangle();
        model.accessor<uint8_t>(1, {0, 1, 2});
        model.accessor<uint8_t>(1, {0, 3, 1});
        model.accessor(3, {0, 0, 0, 0, NAN, 0, 0, 0, 0});
        model.accessor<uint8_t>(4, std::vector<uint8_t>(12, 1));
        model.accessor(R"("componentType":5126,"type":"VEC3","count":4000000000)");
        json = model.json(
            R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":4,"WEIGHTS_0":4},"indices":1,"material":0}]}],
            "materials":[{"alphaMode":"MASK"}],"skins":[{"joints":[0,1]}],"extensionsRequired":[],
            "nodes":[{"children":[1],"camera":0},{"mesh":0,"skin":0,"scale":[1,1,1]}],
            "cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":0.5}}],
            "animations":[{"samplers":[{"input":1,"output":0}],"channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}]}])");
        parse_model(model.glb(json), "test.glb", {});
    }

    void expect_refusal(std::string_view from, std::string_view to, std::string_view place,
                        std::string_view cause) const {
        const std::string broken = model.glb(replace_all(json, from, to));
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"test.glb:", place, cause}, [&] {
            parse_model(broken, "test.glb", {});
        })) << to;
    }

    TestModel model;
    std::string json;
};

TEST_F(GltfValidation, VersionsAndExtensions) {
    expect_refusal("2.0", "1.0", "asset.version", "glTF 1.0 is not supported");
    expect_refusal("\"2.0\"", "1", "asset.version", "glTF 1 is not supported");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"glTF 1.0.2 is not supported"}, [] {
        parse_model(R"({"asset": {"version": "1.0.2"}, "buffers": {"box": {}}})", "old.gltf", {});
    }));
    expect_refusal(R"("2.0")", R"("2.1","minVersion":"2.1")", "minVersion", "needs glTF 2.1");
    expect_refusal("[],", R"(["EXT_texture_avif"],)", "extensionsRequired[0]", "EXT_texture_avif is not supported");
}

TEST_F(GltfValidation, DataOutOfBounds) {
    expect_refusal(R"("VEC3","count":3)", R"("VEC3","count":4)", "accessors[0]", "end at byte 48");
    expect_refusal(R"("byteOffset":0,)", R"("byteOffset":90,)", "bufferViews[0]", "ends at byte 126");
    expect_refusal(R"("byteOffset":0,)", R"("byteStride":8,)", "accessors[0]", "byteStride");
    expect_refusal(R"("byteLength":92)", R"("byteLength":93)", "buffers[0]", "cut short");
    expect_refusal(R"("indices":1)", R"("indices":2)", "primitives[0].indices", "index 3 is out of range");
    expect_refusal(R"("indices":1)", R"("indices":9)", "primitives[0].indices", "no accessors[9]");
    expect_refusal("[0,1]", "[0]", "nodes[1].skin", "uses joint 1");
}

TEST_F(GltfValidation, SparseIndices) {
    const auto sparse = [](int count) {
        return format_text(R"({{"sparse":{{"count":{},"indices":{{"bufferView":2,"componentType":5121}},
                               "values":{{"bufferView":0}}}},"bufferView":0,)",
                           count);
    };
    expect_refusal(R"({"bufferView":0,)", sparse(2), "sparse.indices", "index 3 is past");
    expect_refusal(R"({"bufferView":0,)", sparse(3), "sparse.indices", "do not increase");
}

TEST_F(GltfValidation, WrongTypesAndValues) {
    expect_refusal(R"("POSITION":0)", R"("POSITION":1)", "POSITION", "type VEC3, found SCALAR");
    expect_refusal(R"("POSITION":0)", R"("POSITION":3)", "accessors[3]", "element 1 is not finite");
    expect_refusal(R"("POSITION":0)", R"("POSITION":0,"NORMAL":5)", "NORMAL", "has 3 positions");
    expect_refusal(R"("indices":1)", R"("indices":1,"mode":1)", "primitives[0]", "whole lines");
    expect_refusal("5121", "5120", "accessors[1]", "unsigned");
    expect_refusal("5126", "5130", "componentType", "not a component type");
    expect_refusal("MASK", "MASKED", "alphaMode", "'MASK'");
    expect_refusal("[1,1,1]", "[1,1]", "scale", "expected 3 numbers");
    expect_refusal("[1,1,1]", "[1,1,1e300]", "scale[2]", "too large");
    expect_refusal(R"("scale":[1,1,1])", R"("rotation":[0,0,0,0])", "rotation", "length 0");
    expect_refusal(R"("yfov":1)", R"("yfov":45)", "yfov", "radians");
    expect_refusal(R"("znear":0.5)", R"("znear":0.5,"zfar":0.5)", "zfar", "above znear");
}

TEST_F(GltfValidation, Hierarchy) {
    expect_refusal(R"("mesh":0)", R"("mesh":0,"children":[0])", "nodes[0]", "cycle");
    expect_refusal(R"("children":[1])", R"("children":[0])", "nodes[0]", "cycle");
    expect_refusal(R"("children":[1])", R"("children":[1,1])", "children[1]", "already a child");
    expect_refusal(R"("mesh":0,)", "", "test.glb", "nothing to draw");
}

TEST_F(GltfValidation, Animation) {
    expect_refusal(R"("input":1)", R"("input":2)", "accessors[2]", "key time 2 is earlier");
    expect_refusal(R"("input":1)", R"("input":1,"interpolation":"CUBICSPLINE")", "samplers[0]", "need 9 output");
    expect_refusal(R"("sampler":0)", R"("sampler":1)", "channels[0].sampler", "no samplers[1]");
}

TEST_F(GltfValidation, LimitsComeBeforeAllocation) {
    expect_refusal(R"("POSITION":0,"JOINTS_0":4,"WEIGHTS_0":4},"indices":1)", R"("POSITION":5},"mode":0)", "attributes",
                   "limit of 100000000 vertices");
    expect_refusal(R"("POSITION":0,"JOINTS_0":4,"WEIGHTS_0":4},"indices":1)", R"("POSITION":5},"mode":6)",
                   "primitives[0]", "limit of 300000000 indices");
    expect_refusal(R"("skin":0)", R"("extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":5}}})",
                   "EXT_mesh_gpu_instancing", "limit of 10000000 instances");
}

TEST_F(GltfValidation, AFileCutShortAnywhere) {
    const std::string whole = model.glb(json);
    for (size_t length = 4; length < whole.size(); ++length)
        ASSERT_TRUE(fails_with(ExitCode::bad_input, {"test.glb: byte", "cut short"},
                               [&] { parse_model(whole.substr(0, length), "test.glb", {}); }));
}

} // namespace
} // namespace frameproof
