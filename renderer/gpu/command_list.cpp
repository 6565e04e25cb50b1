#include "renderer/gpu/command_list.h"

#include "renderer/gpu/rules.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace frameproof::gpu {
namespace {

D3D12_TEXTURE_COPY_LOCATION texture_location(const Texture& texture, UINT subresource) {
    D3D12_TEXTURE_COPY_LOCATION location{texture.native(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
    location.SubresourceIndex = subresource;
    return location;
}

D3D12_TEXTURE_COPY_LOCATION buffer_location(const Buffer& buffer, const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& footprint) {
    check_footprint(footprint, buffer.name());
    D3D12_TEXTURE_COPY_LOCATION location{buffer.native(), D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
    location.PlacedFootprint = footprint;
    return location;
}

} // namespace

UploadArena::Page::Page(Device& device, uint64_t size)
    : buffer(device, "an upload buffer", size, Buffer::Use::upload), mapping(buffer, device) {}

UploadArena::Allocation UploadArena::allocate(uint64_t size) {
    constexpr uint64_t smallest_page = 256 << 10;
    constexpr uint64_t usual_page = 4 << 20;
    size = align_up(std::max<uint64_t>(size, 1), D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
    for (; page_ < pages_.size() && offset_ + size > pages_[page_].buffer.size(); ++page_) offset_ = 0;
    // A driver takes a millisecond to make and free even a small page, so they grow with the demand, at first quickly.
    if (page_ == pages_.size()) {
        const uint64_t ahead = std::max(std::min(4 * used_, usual_page), used_ / 2);
        capacity_ += pages_.emplace_back(device_, std::max({size, smallest_page, ahead})).buffer.size();
    }
    Page& page = pages_[page_];
    const Allocation allocation{&page.buffer, offset_, page.buffer.address() + offset_, page.mapping.data() + offset_};
    offset_ += size;
    used_ += size;
    return allocation;
}

D3D12_GPU_VIRTUAL_ADDRESS UploadArena::push(const void* bytes, uint64_t size) {
    const Allocation allocation = allocate(size);
    if (size > 0) std::memcpy(allocation.data, bytes, size);
    return allocation.address;
}

void UploadArena::rewind() {
    page_ = 0;
    offset_ = used_ = 0;
}

void UploadArena::release() {
    rewind();
    pages_.clear();
    capacity_ = 0;
}

CommandList::CommandList(Device& device, Use use) : device_(device), use_(use), upload_(device) {
    device.check(device->CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT, IID_PPV_ARGS(&allocator_)),
                 "create a command allocator");
    device.check(
        device->CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, allocator_.Get(), nullptr, IID_PPV_ARGS(&list_)),
        "create a command list");
}

CommandList::~CommandList() {
    if (is_open_ && use_ == Use::execution) device_.resource_pool().invalidate();
}

void CommandList::resume() {
    require(device_.has_reached(submitted_), "command list", "it is reset only after its fence");
    is_open_ = true;
    device_.check(allocator_->Reset(), "reset a command allocator");
    device_.check(list_->Reset(allocator_.Get(), nullptr), "reset a command list");
}

void CommandList::reset() {
    resume();
    upload_.rewind();
    draws_ = dispatches_ = 0;
}

// Windows's debug layer reports an event that did not come from PIX's own library as corruption.
void CommandList::begin_event(const std::string& name) {
    constexpr UINT ansi_text = 1; // as PIX and RenderDoc read the metadata
    if (!device_.has_debug_layer()) list_->BeginEvent(ansi_text, name.c_str(), static_cast<UINT>(name.size() + 1));
}

void CommandList::end_event() {
    if (!device_.has_debug_layer()) list_->EndEvent();
}

FenceValue CommandList::submit() {
    require(use_ == Use::execution, "command list", "a warm-up list has no barriers, so it is never submitted");
    flush_barriers();
    device_.check(list_->Close(), "record a command list");
    states_.decay();
    uses_.clear();
    submitted_ = device_.execute(list_.Get());
    is_open_ = false;
    return submitted_;
}

void CommandList::transition(Resource& resource, D3D12_RESOURCE_STATES state, UINT subresource) {
    if (use_ == Use::execution) states_.transition(resource.tracked(), state, subresource);
}

void CommandList::transition(Texture& texture, D3D12_RESOURCE_STATES state, std::optional<int> mip,
                             std::optional<int> layer) {
    const int mips = texture.shape().mips;
    if (texture.array_size() == 1) layer.reset();
    if ((!mip || mips == 1) && !layer) return transition(texture, state);
    for (int index = 0; index < mips * texture.array_size(); ++index)
        if ((!mip || index % mips == *mip) && (!layer || index / mips == *layer))
            transition(texture, state, static_cast<UINT>(index));
}

void CommandList::use(const View& view) {
    const auto state =
        is_writable(view) ? D3D12_RESOURCE_STATE_UNORDERED_ACCESS
                          : D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
    if (const auto* texture = std::get_if<TextureView>(&view))
        return transition(*texture->texture, state, texture->mip, {});
    const auto& buffer = std::get<BufferView>(view);
    if (!buffer.writable) return read(*buffer.buffer);
    use(*buffer.buffer, state);
    if (buffer.counter) use(*buffer.counter, state);
}

// One state for all reads, so that no use of a buffer undoes another.
void CommandList::read(Buffer& buffer) {
    use(buffer, D3D12_RESOURCE_STATE_GENERIC_READ);
}

void CommandList::use(Buffer& buffer, D3D12_RESOURCE_STATES state) {
    transition(buffer, state);
    if (use_ == Use::execution) uses_.emplace_back(&buffer, state);
}

void CommandList::begin_command() {
    for (const auto& [buffer, state] : std::exchange(uses_, {}))
        check_use(buffer->tracked().states.front(), state, buffer->name());
    flush_barriers();
}

void CommandList::flush_barriers() {
    const auto& barriers = states_.pending();
    if (barriers.empty()) return;
    list_->ResourceBarrier(static_cast<UINT>(barriers.size()), barriers.data());
    states_.clear_pending();
}

void CommandList::set_targets(std::span<const TargetView> colors, const TargetView* depth, bool writes_depth) {
    std::array<D3D12_CPU_DESCRIPTOR_HANDLE, D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT> handles{};
    for (size_t index = 0; index < colors.size(); ++index) {
        transition(*colors[index].texture, D3D12_RESOURCE_STATE_RENDER_TARGET, colors[index].mip, colors[index].layer);
        handles.at(index) = colors[index].handle;
    }
    if (depth)
        transition(*depth->texture, writes_depth ? D3D12_RESOURCE_STATE_DEPTH_WRITE : D3D12_RESOURCE_STATE_DEPTH_READ,
                   depth->mip, depth->layer);
    flush_barriers();
    list_->OMSetRenderTargets(static_cast<UINT>(colors.size()), handles.data(), FALSE,
                              !depth         ? nullptr
                              : writes_depth ? &depth->handle
                                             : &depth->read_only_handle);

    const TargetView& first = depth ? *depth : colors.front();
    const Size size = first.texture->mip_size(first.mip);
    viewport_ = {0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    const D3D12_RECT scissor{0, 0, size.width, size.height};
    list_->RSSetViewports(1, &viewport_);
    list_->RSSetScissorRects(1, &scissor);
}

void CommandList::shift_viewport(float x, float y) {
    viewport_.TopLeftX = x;
    viewport_.TopLeftY = y;
    list_->RSSetViewports(1, &viewport_);
}

void CommandList::clear(const TargetView& target, const std::optional<D3D12_RECT>& part) {
    if (part && (part->left >= part->right || part->top >= part->bottom)) return;
    const UINT count = part ? 1 : 0;
    const D3D12_RECT* rectangles = part ? &*part : nullptr;
    Texture& texture = *target.texture;
    transition(texture,
               texture.format().is_depth() ? D3D12_RESOURCE_STATE_DEPTH_WRITE : D3D12_RESOURCE_STATE_RENDER_TARGET,
               target.mip, target.layer);
    flush_barriers();
    if (!texture.format().is_depth()) {
        list_->ClearRenderTargetView(target.handle, texture.shape().clear_color.data(), count, rectangles);
        return;
    }
    const bool has_stencil = texture.shape().format == DXGI_FORMAT_D32_FLOAT_S8X24_UINT;
    list_->ClearDepthStencilView(
        target.handle, has_stencil ? D3D12_CLEAR_FLAG_DEPTH | D3D12_CLEAR_FLAG_STENCIL : D3D12_CLEAR_FLAG_DEPTH,
        texture.shape().clear_depth, 0, count, rectangles);
}

void CommandList::resolve(Texture& multisampled, Texture& destination) {
    require(!multisampled.format().is_depth() && !multisampled.format().is_integer(), multisampled.name(),
            "depth and integer formats do not resolve");
    require(multisampled.desc().Format == destination.desc().Format, destination.name(),
            "a resolve needs one format on both sides, even as to sRGB");
    transition(multisampled, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
    transition(destination, D3D12_RESOURCE_STATE_RESOLVE_DEST);
    flush_barriers();
    list_->ResolveSubresource(destination.native(), 0, multisampled.native(), 0, multisampled.shape().format);
}

void CommandList::copy(const UploadArena::Allocation& source, Buffer& destination, uint64_t offset, uint64_t size) {
    transition(destination, D3D12_RESOURCE_STATE_COPY_DEST);
    flush_barriers();
    list_->CopyBufferRegion(destination.native(), offset, source.buffer->native(), source.offset, size);
}

void CommandList::copy(Resource& source, Resource& destination) {
    transition(source, D3D12_RESOURCE_STATE_COPY_SOURCE);
    transition(destination, D3D12_RESOURCE_STATE_COPY_DEST);
    flush_barriers();
    if (source.desc().Dimension == D3D12_RESOURCE_DIMENSION_BUFFER) // which may be longer than was asked for
        list_->CopyBufferRegion(destination.native(), 0, source.native(), 0, source.desc().Width);
    else
        list_->CopyResource(destination.native(), source.native());
}

size_t CommandList::write(Texture& texture, UINT subresource, const void* texels) {
    Texture::Footprint footprint = texture.footprint(subresource);
    const UploadArena::Allocation staging = upload_.allocate(footprint.total_bytes);
    const D3D12_SUBRESOURCE_FOOTPRINT& layout = footprint.placed.Footprint;
    const uint64_t rows = uint64_t{footprint.rows} * layout.Depth;
    for (uint64_t row = 0; row < rows; ++row)
        std::memcpy(staging.data + row * layout.RowPitch,
                    static_cast<const std::byte*>(texels) + row * footprint.row_bytes, footprint.row_bytes);

    footprint.placed.Offset = staging.offset;
    transition(texture, D3D12_RESOURCE_STATE_COPY_DEST);
    flush_barriers();
    const auto to = texture_location(texture, subresource);
    const auto from = buffer_location(*staging.buffer, footprint.placed);
    list_->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
    return rows * footprint.row_bytes;
}

void CommandList::write(Texture& texture, int mip, int left, int top, const PixelView& texels) {
    const auto [width, height] = texels.size;
    const uint64_t pitch = align_up(width * sizeof(Rgba8), D3D12_TEXTURE_DATA_PITCH_ALIGNMENT);
    const UploadArena::Allocation staging = upload_.allocate(pitch * height);
    for (int y = 0; y < height; ++y) std::memcpy(staging.data + y * pitch, texels.row(y), width * sizeof(Rgba8));

    transition(texture, D3D12_RESOURCE_STATE_COPY_DEST);
    flush_barriers();
    const auto to = texture_location(texture, texture.subresource(mip, 0));
    const auto from = buffer_location(*staging.buffer, {staging.offset,
                                                        {texture.shape().format, static_cast<UINT>(width),
                                                         static_cast<UINT>(height), 1, static_cast<UINT>(pitch)}});
    list_->CopyTextureRegion(&to, static_cast<UINT>(left), static_cast<UINT>(top), 0, &from, nullptr);
}

void CommandList::read_back(Texture& texture, Buffer& destination, UINT subresource, uint64_t offset) {
    transition(texture, D3D12_RESOURCE_STATE_COPY_SOURCE);
    transition(destination, D3D12_RESOURCE_STATE_COPY_DEST);
    flush_barriers();
    D3D12_PLACED_SUBRESOURCE_FOOTPRINT footprint = texture.footprint(subresource).placed;
    footprint.Offset = offset;
    const auto to = buffer_location(destination, footprint);
    const auto from = texture_location(texture, subresource);
    list_->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
}

void CommandList::begin_draw() {
    begin_command();
    ++draws_;
}

void CommandList::draw(UINT vertices, UINT instances, UINT first_vertex, UINT first_instance) {
    begin_draw();
    list_->DrawInstanced(vertices, instances, first_vertex, first_instance);
}

void CommandList::draw_indexed(UINT indices, UINT instances, UINT first_index, INT base_vertex, UINT first_instance) {
    begin_draw();
    list_->DrawIndexedInstanced(indices, instances, first_index, base_vertex, first_instance);
}

void CommandList::dispatch(UINT x, UINT y, UINT z) {
    require(std::max({x, y, z}) <= D3D12_CS_DISPATCH_MAX_THREAD_GROUPS_PER_DIMENSION, "dispatch",
            "it has at most 65,535 groups each way");
    begin_command();
    list_->Dispatch(x, y, z);
    ++dispatches_;
}

void CommandList::dispatch(ID3D12CommandSignature* signature, Buffer& arguments, uint64_t offset) {
    read(arguments);
    begin_command();
    list_->ExecuteIndirect(signature, 1, arguments.native(), offset, nullptr, 0);
    ++dispatches_;
}

CommandListPool::List CommandListPool::take() {
    std::unique_lock lock(mutex_);
    for (std::unique_ptr<CommandList>& idle : idle_) {
        if (!idle) continue;
        List list(idle.release(), {this});
        lock.unlock(); // reset() throws on a lost device, and Recycle then takes the lock
        list->reset();
        return list;
    }
    return {new CommandList(device_), {this}};
}

void CommandListPool::Recycle::operator()(CommandList* list) const noexcept {
    std::unique_ptr<CommandList> owned(list);
    if (list->is_open()) return;
    list->upload().release();
    const std::scoped_lock lock(pool->mutex_);
    for (std::unique_ptr<CommandList>& idle : pool->idle_)
        if (!idle) idle = std::exchange(owned, nullptr);
}

} // namespace frameproof::gpu
