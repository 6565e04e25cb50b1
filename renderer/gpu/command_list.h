#pragma once

#include "renderer/gpu/descriptors.h"
#include "renderer/gpu/resource.h"

#include <array>
#include <deque>

namespace frameproof::gpu {

/// Memory in an upload heap that lasts until its command list is reset.
class UploadArena {
public:
    struct Allocation {
        Buffer* buffer;
        uint64_t offset;
        D3D12_GPU_VIRTUAL_ADDRESS address;
        std::byte* data; // write-combined: write it, and never read it
    };

    explicit UploadArena(Device& device) : device_(device) {}

    /// Aligned for any use: constants, vertices or texture data.
    Allocation allocate(uint64_t size);
    /// Copies bytes in, and returns their address.
    D3D12_GPU_VIRTUAL_ADDRESS push(const void* bytes, uint64_t size);
    /// Makes all of its memory available again.
    void rewind();
    /// Gives its memory back to the device.
    void release();
    [[nodiscard]] uint64_t used() const { return used_; }
    [[nodiscard]] uint64_t capacity() const { return capacity_; }

private:
    struct Page {
        Page(Device& device, uint64_t size);
        Buffer buffer;
        Mapping mapping;
    };

    Device& device_;
    std::deque<Page> pages_;
    size_t page_ = 0;
    uint64_t offset_ = 0;
    uint64_t used_ = 0;
    uint64_t capacity_ = 0;
};

/// A command list with its allocator and upload memory. Its commands put their resources in the right states.
class CommandList {
public:
    /// A warm-up list is never submitted, and leaves the states of resources alone, so any thread may record one.
    enum class Use : uint8_t { execution, warm_up };

    /// It starts open for recording.
    explicit CommandList(Device& device, Use use = Use::execution);
    CommandList(const CommandList&) = delete;
    CommandList& operator=(const CommandList&) = delete;
    ~CommandList();

    /// For the commands that need no help.
    ID3D12GraphicsCommandList* operator->() const { return list_.Get(); }
    UploadArena& upload() { return upload_; }

    /// Opens it again. Its last submission must have finished.
    void reset();
    FenceValue submit();
    /// Opens it again after its fence, keeping its upload memory and counts, to go on with the same frame.
    void resume();
    [[nodiscard]] FenceValue last_submission() const { return submitted_; }
    [[nodiscard]] bool is_open() const { return is_open_; }

    /// Names the commands between these two in graphics debuggers.
    void begin_event(const std::string& name);
    void end_event();

    void transition(Resource& resource, D3D12_RESOURCE_STATES state, UINT subresource = all_subresources);
    /// Readies what a view refers to, for shaders of any stage.
    void use(const View& view);
    /// Readies a buffer of vertices, constants or arguments for the next draw or dispatch, which may also read it
    /// through views.
    void read(Buffer& buffer);
    void flush_barriers();

    /// Binds targets, with a viewport that covers them. Pipelines that write neither depth nor stencil need
    /// `writes_depth` false: vkd3d takes the buffer's layout from the pipeline.
    void set_targets(std::span<const TargetView> colors, const TargetView* depth = nullptr, bool writes_depth = true);
    /// Moves the viewport that set_targets chose by that many pixels.
    void shift_viewport(float x, float y);
    /// To its clear colour, or to its clear depth and stencil 0. By default, all of it.
    void clear(const TargetView& target, const std::optional<D3D12_RECT>& part = {});
    void resolve(Texture& multisampled, Texture& destination);

    void copy(const UploadArena::Allocation& source, Buffer& destination, uint64_t offset, uint64_t size);
    /// The whole of one to the other, which has its size and, but for sRGB, its format.
    void copy(Resource& source, Resource& destination);
    /// Uploads a subresource from the front of `texels`, whose rows are packed tightly. Returns the bytes that it took.
    size_t write(Texture& texture, UINT subresource, const void* texels);
    /// Uploads a rectangle of a level of a texture with four bytes in a texel.
    void write(Texture& texture, int mip, int left, int top, const PixelView& texels);
    /// Copies a subresource to a readback buffer, laid out as its footprint says.
    void read_back(Texture& texture, Buffer& destination, UINT subresource = 0, uint64_t offset = 0);

    /// Readies and counts a draw that the caller records itself, in any number of calls.
    void begin_draw();
    void draw(UINT vertices, UINT instances, UINT first_vertex, UINT first_instance);
    void draw_indexed(UINT indices, UINT instances, UINT first_index, INT base_vertex, UINT first_instance);
    void dispatch(UINT x, UINT y, UINT z);
    /// Takes the three counts from a buffer.
    void dispatch(ID3D12CommandSignature* signature, Buffer& arguments, uint64_t offset);
    [[nodiscard]] uint64_t draw_count() const { return draws_; }
    [[nodiscard]] uint64_t dispatch_count() const { return dispatches_; }

private:
    void transition(Texture& texture, D3D12_RESOURCE_STATES state, std::optional<int> mip, std::optional<int> layer);
    void use(Buffer& buffer, D3D12_RESOURCE_STATES state);
    void begin_command();

    Device& device_;
    Use use_;
    UploadArena upload_;
    ComPtr<ID3D12CommandAllocator> allocator_;
    ComPtr<ID3D12GraphicsCommandList> list_;
    StateTracker states_;
    std::vector<std::pair<Buffer*, D3D12_RESOURCE_STATES>> uses_; // by the next draw or dispatch
    D3D12_VIEWPORT viewport_{};
    FenceValue submitted_;
    bool is_open_ = true;
    uint64_t draws_ = 0;
    uint64_t dispatches_ = 0;
};

/// Keeps a few finished command lists for the next scene. A GPU's driver takes longer to make and free one than to
/// draw a small scene. Safe on any thread; it must outlive its lists.
class CommandListPool {
public:
    struct Recycle {
        void operator()(CommandList* list) const noexcept;
        CommandListPool* pool;
    };
    using List = std::unique_ptr<CommandList, Recycle>;

    explicit CommandListPool(Device& device) : device_(device) {}

    /// It is open for recording.
    List take();

private:
    Device& device_;
    std::mutex mutex_;
    std::array<std::unique_ptr<CommandList>, 16> idle_;
};

} // namespace frameproof::gpu
