#include "renderer/gpu/command_list.h"

#include "renderer/gpu/queries.h"
#include "renderer/gpu/test_device.h"
#include "renderer/gpu/transfer.h"

#include <numeric>

namespace frameproof::gpu {
namespace {

std::vector<uint32_t> counting(size_t count) {
    std::vector<uint32_t> words(count);
    std::iota(words.begin(), words.end(), 0x01020304U);
    return words;
}

class Commands : public OnDevice {
protected:
    /// Draws white over the left `columns` of a target that is 4 pixels wide.
    void draw_columns(Texture& target, float columns) {
        GraphicsState state;
        state.color_formats = {target.shape().format};
        state.samples = static_cast<UINT>(target.shape().samples);
        const auto program = pipelines.program({vertex, pixel}, "columns");
        const TargetView view = descriptors.target_view(target);
        list.clear(view);
        list.set_targets({&view, 1});
        bind(program, pipelines.graphics(program, state, "columns"));
        const float edge = columns / 2 - 1;
        program->set_constants(list, program->constant_buffers().at(0).index, list.upload().push(&edge, sizeof edge));
        list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        list.draw(3, 1, 0, 0);
    }

    SharedShader vertex = compile(R"(float edge;
        float4 main(uint id : SV_VertexID) : SV_Position {
            return id == 0 ? float4(-8, 0, 0, 1) : float4(edge, id == 1 ? 8 : -8, 0, 1);
        })",
                                  "vs_5_0");
    SharedShader pixel = compile("float4 main() : SV_Target { return 1; }", "ps_5_0");
};

TEST_F(Commands, TexturesOfAnyWidthMakeTheRoundTrip) {
    for (const Size size : {Size{1, 1}, Size{63, 3}, Size{64, 2}, Size{65, 5}, Size{1, 300}, Size{8192, 9}}) {
        Texture texture(device, "texture", {.size = size});
        const std::vector<uint32_t> texels = counting(static_cast<size_t>(size.width) * size.height);
        list.upload().allocate(3); // so that the texture's data does not start a page
        list.write(texture, 0, texels.data());
        EXPECT_TRUE(read(texture) == texels) << size.width << "x" << size.height;
    }
}

TEST_F(Commands, EachMipOfEachLayerLandsInItsPlace) {
    Texture layers(
        device, "layers",
        {.size = {2, 2}, .format = DXGI_FORMAT_R32_UINT, .shape = TextureShape::array, .layers = 2, .mips = 2});
    for (UINT subresource = 0; subresource < 4; ++subresource)
        list.write(layers, subresource, std::vector(4, 10 + subresource).data());
    Buffer result(device, "result", 8, Buffer::Use::gpu_write);
    bind_compute(R"(Texture2DArray<uint> layers; RWByteAddressBuffer result;
        [numthreads(2, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
            result.Store(4 * id.x, layers.Load(int4(0, 0, id.x, 0)));
        })",
                 {{"layers", TextureView{&layers, 1}}, {"result", BufferView{.buffer = &result, .writable = true}}});
    list.dispatch(1, 1, 1);
    EXPECT_EQ(read(result), (std::vector{11U, 13U}));
}

TEST_F(Commands, ABatchLargerThanItsStagingMemoryArrivesWholeInSeveralSubmissions) {
    const std::vector<uint32_t> block = counting(4 << 20);
    const uint64_t block_bytes = 4 * block.size();
    Buffer buffer(device, "buffer", block_bytes + 24, Buffer::Use::gpu_read);
    const uint64_t before = run().value;
    CommandListPool lists(device);
    UploadBatch batch(device, lists, timeout);
    for (uint64_t shift = 0; shift <= 24; shift += 4) batch.write(buffer, shift, std::as_bytes(std::span(block)));
    batch.finish();
    EXPECT_GE(run().value, before + 3);

    std::vector<uint32_t> expected(6, block.front());
    expected.insert(expected.end(), block.begin(), block.end());
    EXPECT_TRUE(read(buffer) == expected);
}

TEST_F(Commands, APoolGivesAFinishedListAgainButNotOneLeftHalfRecorded) {
    CommandListPool lists(device);
    const FenceValue end = [&] {
        const CommandListPool::List used = lists.take();
        used->upload().allocate(1 << 20);
        device.wait(used->submit(), timeout);
        return used->last_submission();
    }();
    {
        const CommandListPool::List next = lists.take();
        EXPECT_EQ(next->last_submission().value, end.value);
        EXPECT_EQ(next->upload().capacity(), 0U);
    }
    EXPECT_EQ(lists.take()->last_submission().value, 0U);
}

TEST_F(Commands, AResourceIsUsedAgainInItsLastStateUnlessThatIsInDoubt) {
    const TextureDesc desc{.size = {4, 4}, .render_target = true};
    ComPtr<ID3D12Resource> first; // held, so that no other has its address
    {
        Texture texture(device, "first", desc);
        first = texture.native();
        draw_columns(texture, 4);
        read(texture);
    }
    EXPECT_EQ(device.memory_bytes, 0U);
    EXPECT_NE(Texture(device, "red", {.size = {4, 4}, .render_target = true, .clear_color = {1}}).native(),
              first.Get());
    {
        Texture texture(device, "second", desc);
        EXPECT_EQ(texture.native(), first.Get());
        EXPECT_EQ(texture.tracked().states.front(), D3D12_RESOURCE_STATE_COPY_SOURCE);
        draw_columns(texture, 0);
        EXPECT_EQ(read(texture), std::vector<uint32_t>(16, 0));
        CommandList(device).transition(texture, D3D12_RESOURCE_STATE_COPY_DEST);
    }
    EXPECT_NE(Texture(device, "third", desc).native(), first.Get());
}

TEST_F(Commands, EachDispatchSeesTheLastOnesWrites) {
    Buffer value(device, "value", 4, Buffer::Use::gpu_write);
    const UploadArena::Allocation one = list.upload().allocate(4);
    std::memcpy(one.data, "\1\0\0", 4);
    list.copy(one, value, 0, 4);
    const BufferView view{.buffer = &value, .format = DXGI_FORMAT_R32_UINT, .writable = true};
    bind_compute("RWBuffer<uint> value; [numthreads(1, 1, 1)] void main() { value[0] = 3 * value[0]; }",
                 {{"value", view}});
    for (int step = 0; step < 5; ++step) {
        list.use(view);
        list.dispatch(1, 1, 1);
    }
    EXPECT_EQ(read(value), std::vector{243U});
}

// Two of the four standard sample positions lie in the left half of a pixel.
TEST_F(Commands, AResolveAveragesTheSamples) {
    Texture samples(device, "samples", {.size = {4, 1}, .samples = 4, .render_target = true});
    Texture resolved(device, "resolved", {.size = {4, 1}});
    draw_columns(samples, 1.5F);
    list.resolve(samples, resolved);
    const std::vector<uint32_t> texels = read(resolved);
    EXPECT_EQ(texels[0], 0xFFFFFFFF);
    EXPECT_NEAR(texels[1] & 0xFF, 127.5, 0.5);
    EXPECT_EQ(texels[2], 0U);
}

TEST_F(Commands, QueriesGiveOrderedTimestampsAndTheWorkDone) {
    Texture target(device, "target", {.size = {4, 4}, .render_target = true});
    FrameQueries queries(device, 2);
    queries.begin_frame(list, true, true);
    for (const char* pass : {"first", "second"}) {
        queries.begin_pass(list, pass);
        draw_columns(target, 4);
        queries.end_pass(list);
    }
    EXPECT_TRUE(breaks_rule("no room", [&] { queries.begin_pass(list, "third"); }));
    queries.end_frame(list);
    FrameStats stats;
    queries.read(run(), stats);

    EXPECT_EQ(stats.counters.primitives, 2U);
    EXPECT_EQ(stats.pass_counters.at(1).primitives, 1U);
    EXPECT_GT(stats.gpu_ticks_per_second, 0U);
    ASSERT_EQ(stats.passes.size(), 2U);
    const auto& [name, begin, end] = stats.passes[1];
    EXPECT_EQ(name, "second");
    EXPECT_GT(begin, 0U);
    EXPECT_LE(begin, end);
}

TEST_F(Commands, PipelinesAreMadeOnceForEachState) {
    const auto program = pipelines.program({vertex, pixel}, "columns");
    EXPECT_EQ(pipelines.program({vertex, pixel}, "again"), program);
    GraphicsState state;
    state.color_formats = {DXGI_FORMAT_R8G8B8A8_UNORM};
    const Pipeline first = pipelines.graphics(program, state, "columns");
    EXPECT_EQ(pipelines.graphics(program, state, "again").Get(), first.Get());
    state.blend.BlendEnable = TRUE;
    EXPECT_NE(pipelines.graphics(program, state, "blended").Get(), first.Get());
}

TEST_F(Commands, MemoryIsCountedWhileResourcesLive) {
    {
        const Texture texture(device, "texture", {.size = {256, 256}});
        EXPECT_GE(device.memory_bytes, 256U * 256 * 4);
    }
    EXPECT_EQ(device.memory_bytes, 0U);
}

} // namespace
} // namespace frameproof::gpu
