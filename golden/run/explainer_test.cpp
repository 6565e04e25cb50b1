#include "golden/run/approve.h"
#include "golden/run/runner.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/image/png_chunks.h"
#include "renderer/os/processor.h"
#include "renderer/testing/rendering.h"
#include "version.h"

namespace frameproof {
namespace {

constexpr std::string_view effect_shaders = R"(#include "common/tint.hlsli"
float gain, from_frame; uint frame, iteration;
Texture2D a, b; RWTexture2D<float4> image; SamplerState s;
StructuredBuffer<uint> items; RWStructuredBuffer<uint> numbers, used;
float now() { return max(frame, iteration) >= from_frame ? gain : 1; }
#define PIXEL(name) float4 name(float4 p : SV_Position, float2 uv : TEXCOORD0) : SV_Target
PIXEL(ramp) { return float4(uv * now() * 0.5, TINT, 1); }
PIXEL(copy) { return float4(a.SampleLevel(s, uv, 0).rgb * now(), 1); }
PIXEL(second_mip) { return float4(a.SampleLevel(s, uv, 1).rgb * now(), 1); }
PIXEL(slope) { return float4(ddx(a.SampleLevel(s, uv, 0).rgb) * 16 * now(), 1); }
PIXEL(mix) { return float4((a.SampleLevel(s, uv, 0) + b.SampleLevel(s, uv, 0)).rgb * now() / 2, 1); }
PIXEL(mix_clamped) { return float4((min(a.SampleLevel(s, uv, 0), 0) + b.SampleLevel(s, uv, 0)).rgb * now(), 1); }
[numthreads(4, 4, 1)] void blur(uint3 id : SV_DispatchThreadID) {
    image[id.xy] = a.SampleLevel(s, (id.xy + 0.5) / 16, 0) * now();
}
[numthreads(8, 1, 1)] void gather(uint3 id : SV_DispatchThreadID) {
    uint slot;
    InterlockedAdd(used[0], 1, slot);
    numbers[slot] = (from_frame ? 7 - id.x : id.x) * gain;
}
[numthreads(8, 1, 1)] void count(uint3 id : SV_DispatchThreadID) { numbers[id.x] = (from_frame ? 7 - id.x : id.x) * gain; }
PIXEL(bars) { return float4(items[uv.x * 8] * gain / 16, 0, 0, 1); }
)";

/// What a pass does wrong: it scales its result, from some frame or iteration on.
struct PassFault {
    double gain = 1;
    int from = 0;
};
using PassFaults = std::map<std::string, PassFault>;

struct EffectPass {
    std::string id;
    std::string entry;
    std::string keys;
};

const std::vector<EffectPass> bloom_passes{
    {"emit", "ramp", R"("targets": ["light"])"},
    {"debug", "copy", R"("targets": ["unused"], "resources": {"a": "light"})"},
    {"bright", "copy", R"("targets": ["chain"], "resources": {"a": "light"})"},
    {"down", "copy",
     R"("repeat": 3, "targets": [{"of": "chain", "mip": 1, "step": 1}], "resources": {"a": {"of": "chain", "mip": 0, "step": 1}})"},
    {"spread", "blur", R"("resources": {"a": {"of": "chain", "mip": 2}, "image": "glow"})"},
    {"compose", "mix", R"("resources": {"a": "light", "b": "glow"})"}};

class Explaining : public testing::Test {
protected:
    Explaining() {
        folder.write("effect.hlsl", effect_shaders);
        folder.write("common/tint.hlsli", "// Blue.\n#define TINT 0.25\n");
    }

    void write_effect(const std::vector<EffectPass>& passes, const PassFaults& faults = {}) const {
        std::vector<std::string> items;
        items.reserve(passes.size());
        for (const auto& [id, entry, keys] : passes) {
            const PassFault fault = faults.contains(id) ? faults.at(id) : PassFault{};
            const bool computes = entry == "blur" || entry == "gather" || entry == "count";
            items.push_back(format_text(
                R"({{"type": "{}_pass", "id": "{}", "shader": "effect.hlsl", "entry": "{}", "constants": {{"gain": {}{}}}{}{}}})",
                computes ? "compute" : "fullscreen", id, entry, fault.gain,
                entry == "bars" ? "" : format_text(R"(, "from_frame": {})", fault.from), keys.empty() ? "" : ", ",
                keys));
        }
        folder.write("scene.json", R"({"version": 1, "components": {
            "light": {"type": "target"}, "unused": {"type": "target"}, "glow": {"type": "target"},
            "chain": {"type": "target", "mips": 4},
            "used": {"type": "buffer", "bytes": 4}, "table": {"type": "buffer", "bytes": 32}}, "scene": [)" +
                                       join(items, ",") + "]}");
    }

    RunResults run_all(RunOptions options = {}) const {
        folder.write("suite.json", format_text(R"({{"version": 1, "cases": [{{"input": "scene.json", "size": "16x16",
            "adapter": "{}", "allow": "unchecked"{}}}]}})",
                                               test_device_settings().adapter, case_keys));
        options.results = folder / "results";
        return run_suite(load_suite(folder / "suite.json"), options);
    }
    CaseResult run(const RunOptions& options = {}) const { return run_all(options).cases.back(); }
    CaseResult update() const { return run({.update = true}); }

    /// "PASS RESOURCE@MIP", or else why there is none.
    static std::string blamed(const CaseResult& result) {
        const auto& first = result.explanation.first_difference;
        if (result.status != Status::failed)
            return format_text("{}: {}", result.status_name(), join(result.reasons, "; "));
        if (!first) return "unknown: " + result.explanation.unknown;
        constexpr std::array changes{"", " added", " removed"};
        return format_text("{} {}@{}{}{}", first->pass, first->resource, first->mip,
                           first->frame > 0 ? format_text(" frame {}", first->frame) : "",
                           changes.at(static_cast<size_t>(first->change)));
    }
    std::string blamed(const std::vector<EffectPass>& passes, const PassFaults& faults = {}) const {
        write_effect(passes, faults);
        return blamed(run());
    }
    void make_golden(const std::vector<EffectPass>& passes) const {
        write_effect(passes);
        ASSERT_EQ(update().status, Status::updated) << blamed(run());
    }
    static std::string names_of(const std::vector<std::string>& files) {
        std::set<std::string> names;
        for (const std::string& file : files) names.insert(to_utf8(utf8_path(file).filename()));
        return join(std::vector(names.begin(), names.end()), " ");
    }
    void edit_record(std::string_view from, std::string_view to) const {
        const std::string bytes = read_file(golden);
        const std::string text = find_png_text(bytes, "", "frameproof").value();
        ASSERT_TRUE(contains(text, from));
        write_file(golden, with_png_text(bytes, "", "frameproof", replace_all(text, from, to)));
    }

    TempFolder folder;
    Path golden = folder / "goldens/scene.png";
    std::string case_keys;
    CapturedWarnings warnings;
};

TEST_F(Explaining, OnDeviceAFaultInEachOfFivePassesIsBlamedOnThatPass) {
    make_golden(bloom_passes);
    for (const auto& [pass, write] : std::map<std::string, std::string>{{"emit", "light@0"},
                                                                        {"bright", "chain@0"},
                                                                        {"down", "chain@1"},
                                                                        {"spread", "glow@0"},
                                                                        {"compose", "output@0"}})
        EXPECT_EQ(blamed(bloom_passes, {{pass, {0.5}}}), format_text("{} {}", pass, write));
    EXPECT_EQ(blamed(bloom_passes, {{"down", {0.5, 1}}}), "down chain@2");
    EXPECT_TRUE(contains(join(run().explanation.sentences(), "\n"), "the pass 'down' writes to mip 2 of 'chain'"));
}

TEST_F(Explaining, OnDeviceAChangeThatLeadsNowhereIsNotBlamed) {
    make_golden(bloom_passes);
    EXPECT_EQ(blamed(bloom_passes, {{"debug", {0.5}}, {"compose", {0.5}}}), "compose output@0");
    EXPECT_EQ(blamed(bloom_passes, {{"down", {0.5, 2}}, {"compose", {0.5}}}), "compose output@0")
        << "no pass reads mip 3";

    std::vector<EffectPass> passes = bloom_passes;
    passes.resize(4);
    passes.push_back({"show", "second_mip", R"("resources": {"a": "chain"})"});
    make_golden(passes);
    EXPECT_EQ(blamed(passes, {{"down", {0.5, 1}}, {"show", {0.5}}}), "show output@0")
        << "it binds mips that it ignores";
    EXPECT_EQ(blamed(passes, {{"down", {0.5}}, {"show", {0.5}}}), "down chain@1");

    passes = {{"emit", "ramp", R"("targets": ["chain"])"}, {"edges", "slope", R"("resources": {"a": "chain"})"}};
    make_golden(passes);
    EXPECT_EQ(blamed(passes, {{"emit", {0}}}), "emit chain@0") << "any flat texture gives the same picture";

    passes = {{"under", "ramp", ""}, {"over", "ramp", ""}};
    make_golden(passes);
    EXPECT_EQ(blamed(passes, {{"under", {0.5}}, {"over", {0.5}}}), "over output@0");
    passes[1].keys = R"("blend": "additive")";
    make_golden(passes);
    EXPECT_EQ(blamed(passes, {{"under", {0.5}}, {"over", {0.5}}}), "under output@0");

    passes = {{"first", "ramp", R"("targets": ["unused"])"},
              {"second", "ramp", R"("targets": ["light"])"},
              {"clamp", "mix_clamped", R"("targets": ["glow"], "resources": {"a": "unused", "b": "light"})"},
              {"show", "copy", R"("resources": {"a": "glow"})"}};
    make_golden(passes);
    EXPECT_EQ(blamed(passes, {{"first", {0.5}}, {"show", {0.5}}}), "show output@0") << "the change ends at 'clamp'";
}

TEST_F(Explaining, OnDevicePassesThatComeGoOrAreRenamed) {
    make_golden(bloom_passes);
    std::vector<EffectPass> passes = bloom_passes;
    passes[0].id = "shine";
    passes.erase(passes.begin() + 1);
    EXPECT_EQ(blamed(passes, {{"spread", {0.5}}}), "spread glow@0");
    EXPECT_EQ(blamed(passes, {{"shine", {0.5}}}), "shine light@0");

    passes = bloom_passes;
    passes.erase(passes.begin() + 3);
    EXPECT_EQ(blamed(passes), "down chain@1 removed");

    passes = bloom_passes;
    passes.insert(passes.begin() + 5, {"flare", "ramp", R"("targets": ["glow"], "blend": "additive")"});
    EXPECT_EQ(blamed(passes), "flare glow@0 added");
}

TEST_F(Explaining, OnDeviceAFaultIsFollowedBackThroughEarlierFrames) {
    const std::vector<EffectPass> passes{
        {"recall", "copy", R"("targets": ["unused"], "resources": {"a": {"of": "glow", "previous": true}})"},
        {"show", "copy", R"("resources": {"a": "unused"})"},
        {"emit", "ramp", R"("targets": ["light"])"},
        {"store", "mix", R"("targets": ["glow"], "resources": {"a": "unused", "b": "light"})"}};
    case_keys = R"(, "frames": 5, "allow-blank": true)";
    make_golden(passes);
    EXPECT_EQ(blamed(passes, {{"store", {0.5, 2}}}), "store glow@0 frame 2");
    EXPECT_EQ(blamed(passes, {{"store", {0.5, 4}}, {"show", {0.5, 4}}}), "show output@0 frame 4");
}

TEST_F(Explaining, OnDeviceAnotherOrderIsAFaultUnlessAtomicsChoseIt) {
    std::vector<EffectPass> passes{{"fill", "count", R"("threads": 8, "resources": {"numbers": "table"})"},
                                   {"show", "bars", R"("resources": {"items": "table"})"}};
    case_keys = R"(, "outputs": ["table"])";
    make_golden(passes);
    EXPECT_EQ(blamed(passes, {{"fill", {1, 1}}}), "fill table@0");
    EXPECT_EQ(blamed(passes, {{"show", {2}}}), "show output@0");

    passes[0] = {"fill", "gather", R"("threads": 8, "resources": {"numbers": "table"})"};
    make_golden(passes);
    EXPECT_EQ(blamed(passes, {{"fill", {2}}}), "fill table@0");
    EXPECT_EQ(blamed(passes, {{"fill", {1, 1}}}),
              "unknown: what the pass 'fill' writes to 'table' may differ from run to run");
}

TEST_F(Explaining, OnDeviceNoPassIsNamedAfterARunElsewhere) {
    make_golden(bloom_passes);
    const std::string original = read_file(golden);
    const AdapterInfo& adapter = test_renderer().adapter();
    for (const auto& [value, word] : std::map<std::string, std::string>{{adapter.name, "adapter"},
                                                                        {adapter.driver, "driver"},
                                                                        {adapter.runtime, "runtime"},
                                                                        {adapter.compiler, "compiler"},
                                                                        {os::processor_kind(), "processor"}}) {
        edit_record('"' + value, "\"other " + value);
        const std::string found = blamed(bloom_passes, {{"down", {0.5}}});
        EXPECT_TRUE(found.starts_with("unknown: the golden's run")) << found;
        EXPECT_TRUE(contains(found, word));
        write_file(golden, original);
    }
    for (const std::string_view key : {R"("run")", R"("digests")"}) {
        edit_record(key, R"("other")");
        EXPECT_EQ(blamed(run()), "unknown: the golden has no record of its run");
        write_file(golden, original);
    }
    edit_record(format_text("\"{}\"", version), R"("0.1")");
    EXPECT_EQ(blamed(run()), "down chain@1") << "only built-in passes change with the version";
}

TEST_F(Explaining, OnDeviceChangedFilesAreNamedWhereverTheCheckoutIs) {
    make_golden(bloom_passes);
    const TempFolder other;
    std::filesystem::copy(folder.path(), other / "deeper", std::filesystem::copy_options::recursive);
    other.write("deeper/effect.hlsl", "\xEF\xBB\xBF" + replace_all(effect_shaders, "\n", "\r\n"));
    const auto run_there = [&](bool update) {
        return run_suite(load_suite(other / "deeper/suite.json"), {.results = other / "results", .update = update})
            .cases.at(0);
    };
    const CaseResult same = run_there(true);
    EXPECT_EQ(same.status, Status::passed);
    EXPECT_EQ(names_of(same.explanation.inputs), "effect.hlsl scene.json tint.hlsli");
    EXPECT_TRUE(same.explanation.sentences().empty());

    other.write("deeper/common/tint.hlsli", "#define TINT 0.75\n");
    const CaseResult changed = run_there(false);
    EXPECT_EQ(blamed(changed), "emit light@0");
    EXPECT_EQ(names_of(changed.explanation.changed_inputs.value()), "tint.hlsli");

    other.write("deeper/common/tint.hlsli", "#define TINT misspelt\n");
    const CaseResult broken = run_there(false);
    EXPECT_EQ(broken.status, Status::error);
    EXPECT_EQ(names_of(broken.explanation.inputs), "effect.hlsl scene.json tint.hlsli");
}

TEST_F(Explaining, OnDeviceUpdateRenewsAStaleRecordAndKeepsTheValues) {
    case_keys = R"(, "outputs": ["glow"], "tolerance": "levels=3,absolute=0.02,drift=none")";
    make_golden(bloom_passes);
    const std::array files{golden, folder / "goldens/scene.glow.exr"};
    const std::array before{read_golden(files[0]), read_golden(files[1])};
    EXPECT_EQ(update().status, Status::passed);

    ASSERT_EQ(blamed(bloom_passes, {{"emit", {1.01}}}), "passed: ");
    EXPECT_TRUE(contains(blamed(update()), "updated: renewed the record"));
    for (size_t index = 0; index < files.size(); ++index) {
        EXPECT_NE(read_golden(files[index]).hash, before[index].hash);
        EXPECT_EQ(read_golden(files[index]).values.numbers(), before[index].values.numbers());
    }
    EXPECT_EQ(update().status, Status::passed);
    EXPECT_EQ(blamed(bloom_passes, {{"emit", {1.01}}, {"spread", {0.5}}}), "spread glow@0");

    RunResults failed = run_all();
    EXPECT_EQ(approve_candidates(failed, {.suite = folder / "suite.json"}).size(), 2U);
    EXPECT_EQ(update().status, Status::passed) << "an approved candidate has the record that --update would write";
    EXPECT_EQ(blamed(bloom_passes, {{"emit", {1.01}}, {"spread", {0.5}}, {"compose", {0.5}}}), "compose output@0");
}

TEST_F(Explaining, OnDeviceUpdateGivesARecordToAPassingGoldenOfAnOlderDriver) {
    make_golden(bloom_passes);
    edit_record('"' + test_renderer().adapter().driver, "\"older");
    edit_record(R"("run")", R"("other")");
    EXPECT_TRUE(contains(blamed(update()), "updated: renewed the record"));
    EXPECT_EQ(update().status, Status::passed);
    EXPECT_EQ(blamed(bloom_passes, {{"spread", {0.5}}}), "spread glow@0");
    EXPECT_FALSE(contains(join(run().reasons, "\n"), "driver"));
}

TEST_F(Explaining, OnDeviceTheObjectsUnderTheWrongPixelsAreCounted) {
    // Seen from the front, two units fill the 16 pixels: one node has a left part and a right, and one lies before
    // them.
    folder.write("wall.obj", "mtllib wall.mtl\nv -1 -1 0\nv 0.5 -1 0\nv 1 -1 0\nv 1 1 0\nv 0.5 1 0\nv -1 1 0\n"
                             "usemtl brick\nf 1 2 5 6\nusemtl plaster\nf 2 3 4 5\n");
    const auto write_scene = [&](std::string_view plaster, std::string_view ink) {
        folder.write("wall.mtl", format_text("newmtl brick\nKd 0.5 0.2 0.1\nnewmtl plaster\nKd {}\n", plaster));
        folder.write("scene.json", format_text(R"({{"version": 1, "scene": [
            {{"type": "camera", "orthographic_height": 2}}, {{"type": "model", "id": "wall", "file": "wall.obj"}},
            {{"type": "mesh", "id": "sign", "positions": [[-1, 0, 1], [-0.5, 0, 1], [-0.5, 1, 1], [-1, 1, 1]],
              "indices": [0, 1, 2, 0, 2, 3], "material": {{"type": "unlit", "id": "ink", "color": "{}"}}}}]}})",
                                               ink));
    };
    write_scene("0.8 0.8 0.8", "#ff0000");
    ASSERT_EQ(update().status, Status::updated) << blamed(run());
    write_scene("0.1 0.8 0.1", "#0000ff");
    const CaseResult result = run();
    EXPECT_EQ(blamed(result), "opaque color@0");
    EXPECT_EQ(result.explanation.sentences().at(1),
              "under the wrong pixels: 'wall' with the material 'plaster' (64), 'sign' with the material 'ink' (32)");
    EXPECT_EQ(names_of(result.explanation.changed_inputs.value()), "scene.json wall.mtl");
    const Image ids = decode_png(read_file(folder / "results/images/scene.ids.png"), "");
    const auto material_at = [&](int x, int y) {
        return result.explanation.object_ids.at(ids.at(x, y).r - 1U).material;
    };
    EXPECT_EQ(material_at(3, 7), "ink");
    EXPECT_EQ(material_at(3, 8), "brick");
    EXPECT_EQ(material_at(12, 0), "plaster");
    const Document stored{"", result.to_json()};
    EXPECT_EQ(to_json_text(CaseResult::from_json(stored.root()).to_json()), to_json_text(stored.json));
}

TEST(GoldenRecord, OfAnyLengthLeavesAHeaderThatNumPyReads) {
    const TempFolder folder;
    const Pixels values = make_buffer({{"", NumberType::uint32}}, "12345678");
    for (const size_t length : {100, 9800, 70'000}) {
        const Json run = Json::Object{{"text", std::string(length, 'x')}};
        const std::string bytes = encode_golden(values, {}, ".npy", {}, run);
        EXPECT_LE(bytes.find('\n', 10), 10'000U);
        const Golden read = read_golden(folder.write("a.npy", bytes));
        EXPECT_EQ(read.values.numbers().bytes, values.bytes);
        EXPECT_EQ(to_json_text(read.run), to_json_text(run));
    }
}

} // namespace
} // namespace frameproof
