#include "renderer/load/fuzz/targets.h"

#include "renderer/testing/testing.h"

#include <algorithm>
#include <random>

namespace frameproof {
namespace {

class FuzzSamples : public testing::TestWithParam<std::pair<FuzzTarget, const char*>> {
protected:
    void for_each_sample(const std::function<void(const std::string&, const std::string&)>& action) const {
        for (const auto& entry :
             std::filesystem::directory_iterator(source_path("renderer/load/fuzz/samples") / GetParam().second)) {
            SCOPED_TRACE(to_utf8(entry.path()));
            action(to_utf8(entry.path().filename()), read_file(entry.path()));
        }
    }

    TempFolder temporary;
    FuzzFolder folder{temporary.path()};
    CapturedWarnings warnings;
};

// What the fuzzer finds is kept among the samples, under a name that says whether it must load.
TEST_P(FuzzSamples, LoadUnlessNamedRefused) {
    for_each_sample([&](const std::string& name, const std::string& bytes) {
        const auto refusal = folder.feed(GetParam().first, bytes);
        if (name.starts_with("guess_"))
            EXPECT_TRUE(contains(refusal.value_or(""), "[guess]"));
        else
            EXPECT_EQ(refusal.has_value(), name.starts_with("refused_")) << refusal.value_or("");
    });
}

TEST_P(FuzzSamples, LoadSoundlyOrAreRefusedByNameWhenDamaged) {
    for_each_sample([&](const std::string& /*name*/, const std::string& bytes) {
        std::mt19937 random(1);
        for (int round = 0; round < 40; ++round) {
            std::string damaged = bytes;
            const size_t at = random() % bytes.size();
            damaged[at] = bytes[random() % bytes.size()];
            if (round % 4 == 0) damaged.resize(at + 1);
            if (const auto refusal = folder.feed(GetParam().first, damaged)) {
                EXPECT_TRUE(contains(*refusal, to_utf8(temporary.path())));
            }
        }
    });
}

#if FRAMEPROOF_HAS_ASSIMP
INSTANTIATE_TEST_SUITE_P(Collada, FuzzSamples, testing::Values(std::pair{FuzzTarget::collada, "collada"}));
#endif
INSTANTIATE_TEST_SUITE_P(, FuzzSamples,
                         testing::Values(std::pair{FuzzTarget::gltf, "gltf"}, std::pair{FuzzTarget::mesh, "mesh"},
                                         std::pair{FuzzTarget::three_mf, "three_mf"}, std::pair{FuzzTarget::fbx, "fbx"},
                                         std::pair{FuzzTarget::scene, "scene"}, std::pair{FuzzTarget::png, "png"},
                                         std::pair{FuzzTarget::radiance, "radiance"},
                                         std::pair{FuzzTarget::capture, "capture"},
                                         std::pair{FuzzTarget::numbers, "numbers"}, std::pair{FuzzTarget::dds, "dds"},
                                         std::pair{FuzzTarget::bytecode, "bytecode"},
                                         std::pair{FuzzTarget::hlsl, "hlsl"}),
                         [](const auto& test) { return test.param.second; });

TEST(Invariants, CatchAnIndexOutOfRange) {
    Scene scene;
    scene.meshes.add({Topology::points, {{glm::vec3(0)}}, {1}});
    EXPECT_THROW(check_invariants(scene), std::logic_error);
}

} // namespace
} // namespace frameproof
