#pragma once

// Lets frameproof time a Direct3D 12 program and test its picture. One header, for C++17 or later.
//
//     frameproof::Probe probe(queue);
//     while (running) {
//         probe.begin_frame(list);
//         {
//             const auto scope = probe.scope(list, "shadows");
//             ...
//         }
//         if (is_last_frame) probe.capture(list, back_buffer, D3D12_RESOURCE_STATE_RENDER_TARGET);
//         probe.end_frame(list);
//         ... Close, ExecuteCommandLists, Present
//     }
//
// When the probe is destroyed it writes the file that FRAMEPROOF_OUTPUT names: frame times for a .csv, the captured
// texture for a .png. With that variable unset, every call returns at once. Nothing here throws: after a failure the
// probe says why on stderr, does nothing more, and writes no file.

#ifndef __ID3D12Device_INTERFACE_DEFINED__ // the host may have its own copy, from the Agility SDK or vkd3d
#include <d3d12.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace frameproof {
namespace probe_detail {

struct Release {
    void operator()(IUnknown* object) const { object->Release(); }
};

template <class Interface>
using Owned = std::unique_ptr<Interface, Release>;

/// Calls a Direct3D function whose last two arguments are an interface's id and where to put it.
template <class Interface, class Create>
bool create(Owned<Interface>& owned, Create call) {
    Interface* object = nullptr;
    if (FAILED(call(__uuidof(*object), reinterpret_cast<void**>(&object)))) return false;
    owned.reset(object);
    return true;
}

inline bool create_readback_buffer(ID3D12Device* device, uint64_t bytes, Owned<ID3D12Resource>& buffer) {
    D3D12_HEAP_PROPERTIES heap{};
    heap.Type = D3D12_HEAP_TYPE_READBACK;
    D3D12_RESOURCE_DESC desc{};
    desc.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER;
    desc.Width = bytes;
    desc.Height = desc.DepthOrArraySize = desc.MipLevels = 1;
    desc.SampleDesc.Count = 1;
    desc.Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR;
    return create(buffer, [&](REFIID id, void** out) {
        return device->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &desc, D3D12_RESOURCE_STATE_COPY_DEST,
                                               nullptr, id, out);
    });
}

inline bool read_buffer(ID3D12Resource* buffer, void* destination, size_t bytes) {
    const D3D12_RANGE read{0, bytes};
    const D3D12_RANGE written{0, 0};
    void* mapped = nullptr;
    if (FAILED(buffer->Map(0, &read, &mapped))) return false;
    std::memcpy(destination, mapped, bytes);
    buffer->Unmap(0, &written);
    return true;
}

/// Outside MSVC, the headers declare that GetDesc returns through a pointer.
template <class Resource>
auto describe(Resource* resource, D3D12_RESOURCE_DESC* desc) -> decltype(resource->GetDesc(desc), void()) {
    resource->GetDesc(desc);
}
template <class Resource>
void describe(Resource* resource, void* desc) {
    *static_cast<D3D12_RESOURCE_DESC*>(desc) = resource->GetDesc();
}

inline double now_ms() {
#ifdef _WIN32
    LARGE_INTEGER ticks;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return 1000 * static_cast<double>(ticks.QuadPart) / static_cast<double>(frequency.QuadPart);
#else
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
}

inline std::filesystem::path output_from_environment() {
#ifdef _WIN32
    std::wstring path(GetEnvironmentVariableW(L"FRAMEPROOF_OUTPUT", nullptr, 0), L'\0');
    path.resize(GetEnvironmentVariableW(L"FRAMEPROOF_OUTPUT", path.data(), static_cast<DWORD>(path.size())));
    return path;
#else
    const char* path = std::getenv("FRAMEPROOF_OUTPUT");
    return path ? path : "";
#endif
}

/// Made of integers, so that the host's locale cannot change the decimal mark. An unknown time is negative, and empty.
inline std::string csv_time(double milliseconds) {
    if (milliseconds < 0) return "";
    const auto nanoseconds = static_cast<uint64_t>(milliseconds * 1e6);
    return std::to_string(nanoseconds / 1'000'000) + '.' +
           std::to_string(1'000'000 + nanoseconds % 1'000'000).substr(1);
}

inline std::string big_endian(uint32_t number) {
    return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
            static_cast<char>(number)};
}

inline std::string png_chunk(const std::string& type_and_data) {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) {
        uint32_t& entry = table[byte] = byte;
        for (int bit = 0; bit < 8; ++bit) entry = (entry >> 1) ^ (entry & 1 ? 0xEDB88320 : 0);
    }
    uint32_t crc = ~0U;
    for (const char byte : type_and_data) crc = table[(crc ^ static_cast<uint8_t>(byte)) & 0xFF] ^ (crc >> 8);
    return big_endian(static_cast<uint32_t>(type_and_data.size() - 4)) + type_and_data + big_endian(~crc);
}

/// An uncompressed RGBA PNG: frameproof reads it once, and compresses what it keeps. Each row starts with a filter
/// byte.
inline std::string encode_png(uint32_t width, uint32_t height, std::string_view rows) {
    uint32_t adler_low = 1;
    uint32_t adler_high = 0;
    for (const char byte : rows) {
        adler_low = (adler_low + static_cast<uint8_t>(byte)) % 65521;
        adler_high = (adler_high + adler_low) % 65521;
    }
    std::string data = "IDAT\x78\x01";
    while (!rows.empty()) {
        const std::string_view block = rows.substr(0, 0xFFFF);
        const size_t size = block.size();
        rows.remove_prefix(size);
        data += {static_cast<char>(rows.empty()), static_cast<char>(size), static_cast<char>(size >> 8),
                 static_cast<char>(~size), static_cast<char>(~size >> 8)};
        data += block;
    }
    const std::string header = "IHDR" + big_endian(width) + big_endian(height) + std::string{8, 6, 0, 0, 0};
    return "\x89PNG\r\n\x1A\n" + png_chunk(header) + png_chunk(data + big_endian(adler_high << 16 | adler_low)) +
           png_chunk("IEND");
}

/// Where red, green, blue and alpha lie in a 32-bit pixel. A channel with no bits is absent.
struct PixelLayout {
    std::array<int, 4> shift;
    std::array<int, 4> bits;
};

inline PixelLayout pixel_layout(DXGI_FORMAT format) {
    switch (format) {
    case DXGI_FORMAT_R8G8B8A8_TYPELESS:
    case DXGI_FORMAT_R8G8B8A8_UNORM:
    case DXGI_FORMAT_R8G8B8A8_UNORM_SRGB: return {{0, 8, 16, 24}, {8, 8, 8, 8}};
    case DXGI_FORMAT_B8G8R8A8_TYPELESS:
    case DXGI_FORMAT_B8G8R8A8_UNORM:
    case DXGI_FORMAT_B8G8R8A8_UNORM_SRGB: return {{16, 8, 0, 24}, {8, 8, 8, 8}};
    case DXGI_FORMAT_R10G10B10A2_TYPELESS:
    case DXGI_FORMAT_R10G10B10A2_UNORM: return {{0, 10, 20, 30}, {10, 10, 10, 2}};
    default: return {};
    }
}

/// A copy of a texture in a readback heap. The methods return what went wrong, or null.
class Screenshot {
public:
    const char* record(ID3D12Device* device, ID3D12GraphicsCommandList* list, ID3D12Resource* texture,
                       D3D12_RESOURCE_STATES state, bool keep_alpha) {
        D3D12_RESOURCE_DESC desc{};
        describe(texture, &desc);
        layout_ = pixel_layout(desc.Format);
        if (layout_.bits[0] == 0) return "capture() takes the formats R8G8B8A8, B8G8R8A8 and R10G10B10A2";
        if (desc.SampleDesc.Count != 1) return "capture() takes no multisampled texture; resolve it first";
        if (!keep_alpha) layout_.bits[3] = 0;

        UINT64 bytes = 0;
        device->GetCopyableFootprints(&desc, 0, 1, 0, &placed_, nullptr, nullptr, &bytes);
        if (bytes > bytes_) {
            bytes_ = static_cast<size_t>(bytes);
            if (!create_readback_buffer(device, bytes, buffers_.emplace_back()))
                return "cannot create a readback buffer";
        }
        D3D12_TEXTURE_COPY_LOCATION from{};
        from.pResource = texture;
        from.Type = D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX;
        D3D12_TEXTURE_COPY_LOCATION to{};
        to.pResource = buffers_.back().get();
        to.Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT;
        to.PlacedFootprint = placed_;
        const auto transition = [&](D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after) {
            D3D12_RESOURCE_BARRIER barrier{};
            barrier.Transition = {texture, 0, before, after};
            if (!(state & D3D12_RESOURCE_STATE_COPY_SOURCE)) list->ResourceBarrier(1, &barrier);
        };
        transition(state, D3D12_RESOURCE_STATE_COPY_SOURCE);
        list->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
        transition(D3D12_RESOURCE_STATE_COPY_SOURCE, state);
        return nullptr;
    }

    /// Only once the GPU has made the copy.
    const char* to_png(std::string& png) const {
        if (buffers_.empty()) return "a picture is wanted, and capture() was never called";
        std::vector<uint32_t> pixels(bytes_ / sizeof(uint32_t));
        if (!read_buffer(buffers_.back().get(), pixels.data(), bytes_)) return "cannot map the readback buffer";
        const D3D12_SUBRESOURCE_FOOTPRINT& size = placed_.Footprint;
        std::string rows;
        for (size_t y = 0; y < size.Height; ++y) {
            rows += '\0';
            for (size_t x = 0; x < size.Width; ++x)
                for (size_t channel = 0; channel < 4; ++channel) {
                    const uint32_t most = (1U << layout_.bits[channel]) - 1;
                    const uint32_t value = pixels[y * size.RowPitch / 4 + x] >> layout_.shift[channel] & most;
                    rows += static_cast<char>(most == 0 ? 255 : (255 * value + most / 2) / most);
                }
        }
        png = encode_png(size.Width, size.Height, rows);
        return nullptr;
    }

private:
    std::vector<Owned<ID3D12Resource>> buffers_; // an earlier, smaller one may still be in use
    size_t bytes_ = 0;
    D3D12_PLACED_SUBRESOURCE_FOOTPRINT placed_{};
    PixelLayout layout_{};
};

struct Fence {
    bool signal() { return SUCCEEDED(queue->Signal(fence.get(), ++signalled)); }
    [[nodiscard]] bool has_reached(uint64_t value) const { return fence->GetCompletedValue() >= value; }

    Owned<ID3D12CommandQueue> queue;
    Owned<ID3D12Fence> fence;
    uint64_t signalled = 0;
};

/// The queries for the start and the end of a span. With no heap, the span is not timed.
struct QueryPair {
    void write(ID3D12GraphicsCommandList* list, UINT which) const {
        if (heap) list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, first + which);
    }

    ID3D12QueryHeap* heap = nullptr;
    UINT first = 0;
};

/// Frame times, and the timestamps of frames and scopes. Queries come from a ring of batches, each of which serves
/// many frames and is read back once its fence has passed. The methods return what went wrong, or null.
class FrameTimes {
public:
    const char* start(ID3D12Device* device, ID3D12CommandQueue* queue) {
        if (FAILED(queue->GetTimestampFrequency(&ticks_per_second_))) return "the queue has no timestamps";
        const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_TIMESTAMP, 2 * spans_in_a_batch, 0};
        for (Batch& batch : batches_) {
            batch.spans.reserve(spans_in_a_batch);
            if (!create(batch.heap, [&](REFIID id, void** out) { return device->CreateQueryHeap(&desc, id, out); }) ||
                !create_readback_buffer(device, desc.Count * sizeof(uint64_t), batch.ticks))
                return "cannot create the timestamp queries";
        }
        return nullptr;
    }

    const char* begin_frame(ID3D12GraphicsCommandList* list, Fence& fence, size_t scopes_per_frame) {
        if (frame_start_ >= 0) return "begin_frame() was called twice with no end_frame()";
        frame_start_ = now_ms();
        if (frames_.empty()) last_end_ = frame_start_;
        if (Batch& full = batches_[current_]; full.fence_value == 0 && full.spans.size() > spans_in_a_batch / 2) {
            if (!fence.signal()) return "cannot signal a fence";
            full.fence_value = fence.signalled;
            current_ = (current_ + 1) % batches_.size();
        }
        Batch& batch = batches_[current_];
        if (batch.fence_value != 0 && fence.has_reached(batch.fence_value) && !collect(batch))
            return "cannot map the timestamps";

        // At random, so that the turns cannot keep missing a pass that runs every other frame.
        stride_ = scope_count_ <= scopes_per_frame ? 1 : (scope_count_ - 1) / scopes_per_frame + 1;
        turn_ = random_() % stride_;
        scope_count_ = 0;
        first_span_ = batch.spans.size();
        frame_ = {};
        frame_query_ = add_span(whole_frame);
        frame_query_.write(list, 0);
        return nullptr;
    }

    QueryPair add_scope(std::string_view name) {
        if (frame_start_ < 0) return {};
        auto column = columns_.find(name);
        if (column == columns_.end()) column = columns_.emplace(name, columns_.size()).first;
        ++scope_count_;
        return column->second % stride_ == turn_ ? add_span(column->second) : QueryPair{};
    }

    const char* end_frame(ID3D12GraphicsCommandList* list) {
        if (frame_start_ < 0) return "end_frame() was called with no begin_frame()";
        frame_query_.write(list, 1);
        if (const Batch& batch = batches_[current_]; frame_query_.heap)
            list->ResolveQueryData(frame_query_.heap, D3D12_QUERY_TYPE_TIMESTAMP, frame_query_.first,
                                   static_cast<UINT>(2 * (batch.spans.size() - first_span_)), batch.ticks.get(),
                                   frame_query_.first * sizeof(uint64_t));
        const double now = now_ms();
        frame_.frame_ms = now - std::exchange(last_end_, now);
        frame_.cpu_ms = now - std::exchange(frame_start_, -1);
        frames_.push_back(frame_);
        return nullptr;
    }

    /// Only once the GPU is done with every frame.
    const char* to_csv(std::string& csv) {
        if (frames_.empty()) return "frame times are wanted, and end_frame() was never called";
        for (Batch& batch : batches_)
            if (!collect(batch)) return "cannot map the timestamps";
        std::stable_sort(spans_.begin(), spans_.end(), [](const Span& a, const Span& b) { return a.frame < b.frame; });

        std::vector<std::string> headings(columns_.size());
        for (const auto& [name, column] : columns_)
            for (const char letter : name) headings[column].append(letter == '"' ? 2 : 1, letter);
        csv = "frame_ms,cpu_ms,gpu_ms";
        for (const std::string& heading : headings) csv += ",\"pass_ms/" + heading + '"';
        csv += '\n';
        auto span = spans_.cbegin();
        for (size_t frame = 0; frame < frames_.size(); ++frame) {
            std::vector<double> times(1 + columns_.size(), -1);
            bool is_valid = frames_[frame].is_complete;
            for (; span != spans_.cend() && span->frame == frame; ++span) {
                double& time = times[span->column == whole_frame ? 0 : 1 + span->column];
                time = (time < 0 ? 0 : time) + span->milliseconds;
                is_valid = is_valid && span->milliseconds >= 0;
            }
            csv += csv_time(frames_[frame].frame_ms) + ',' + csv_time(frames_[frame].cpu_ms);
            for (const double time : times) csv += ',' + csv_time(is_valid ? time : -1);
            csv += '\n';
        }
        return nullptr;
    }

private:
    static constexpr UINT spans_in_a_batch = 2048;
    static constexpr size_t whole_frame = SIZE_MAX; // in place of a column

    struct Span {
        size_t frame = 0;
        size_t column = 0;
        double milliseconds = -1; // stays so for a zero or reversed timestamp
    };
    struct Frame {
        double frame_ms = 0;
        double cpu_ms = 0;
        bool is_complete = true; // no span went without queries
    };
    struct Batch {
        Owned<ID3D12QueryHeap> heap;
        Owned<ID3D12Resource> ticks;
        std::vector<Span> spans;
        uint64_t fence_value = 0; // not zero while it waits for the GPU
    };

    /// Rather than wait for the GPU to give queries back, a frame goes without GPU times.
    QueryPair add_span(size_t column) {
        Batch& batch = batches_[current_];
        if (batch.fence_value != 0 || batch.spans.size() == spans_in_a_batch) {
            frame_.is_complete = false;
            return {};
        }
        batch.spans.push_back({frames_.size(), column});
        return {batch.heap.get(), static_cast<UINT>(2 * (batch.spans.size() - 1))};
    }

    bool collect(Batch& batch) {
        std::vector<uint64_t> ticks(2 * size_t{spans_in_a_batch});
        if (!read_buffer(batch.ticks.get(), ticks.data(), 2 * batch.spans.size() * sizeof(uint64_t))) return false;
        for (size_t index = 0; index < batch.spans.size(); ++index) {
            Span& span = spans_.emplace_back(batch.spans[index]);
            const uint64_t begin = ticks[2 * index];
            const uint64_t end = ticks[2 * index + 1];
            if (begin != 0 && end >= begin)
                span.milliseconds = 1000 * static_cast<double>(end - begin) / static_cast<double>(ticks_per_second_);
        }
        batch.spans.clear();
        batch.fence_value = 0;
        return true;
    }

    UINT64 ticks_per_second_ = 0;
    std::array<Batch, 4> batches_;
    size_t current_ = 0;
    std::map<std::string, size_t, std::less<>> columns_;
    // A vector would now and then copy all that it holds, in the middle of a timed frame.
    std::deque<Frame> frames_;
    std::deque<Span> spans_;
    std::minstd_rand random_;
    double last_end_ = 0;

    // The frame that is being recorded.
    Frame frame_;
    double frame_start_ = -1;
    QueryPair frame_query_;
    size_t first_span_ = 0;
    size_t scope_count_ = 0;
    size_t stride_ = 1; // one column in so many is timed
    size_t turn_ = 0;
};

} // namespace probe_detail

/// Any thread may call any method. The lists that it is given must run on its queue.
class Probe {
public:
    /// Times the commands that are recorded while it lives. It must end before its list is closed, and before the
    /// frame.
    class [[nodiscard]] Scope {
    public:
        Scope(ID3D12GraphicsCommandList* list, probe_detail::QueryPair queries) : list_(list), queries_(queries) {
            queries_.write(list_, 0);
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { queries_.write(list_, 1); }

    private:
        ID3D12GraphicsCommandList* list_;
        probe_detail::QueryPair queries_;
    };

    /// `queue` is a direct queue. `output`, when given, replaces FRAMEPROOF_OUTPUT.
    explicit Probe(ID3D12CommandQueue* queue, const std::filesystem::path& output = {}) noexcept {
        attempt([&] { return start(queue, output.empty() ? probe_detail::output_from_environment() : output); });
    }
    Probe(const Probe&) = delete;
    Probe& operator=(const Probe&) = delete;
    ~Probe() { finish(); }

    /// What frameproof asked for. A program may draw a single frame for a picture.
    [[nodiscard]] bool wants_picture() const noexcept { return mode_ == Mode::picture; }
    [[nodiscard]] bool wants_times() const noexcept { return mode_ == Mode::times; }

    /// A timestamp can cost the GPU microseconds. So in a frame with more scopes than this, which is 6 at first, their
    /// names take turns, and each is timed in only some frames. SIZE_MAX times every scope in every frame.
    void set_scopes_per_frame(size_t count) noexcept { scopes_per_frame_ = count > 0 ? count : 1; }

    /// Takes the frame's first list, after any wait for the GPU or the swap chain. The frame before must be submitted.
    void begin_frame(ID3D12GraphicsCommandList* list) noexcept {
        attempt_in(Mode::times, [&] { return times_->begin_frame(list, fence_, scopes_per_frame_); });
    }

    /// Scopes may nest. Those of one name in a frame are added up, and those outside a frame are not timed.
    Scope scope(ID3D12GraphicsCommandList* list, std::string_view name) noexcept {
        probe_detail::QueryPair queries;
        attempt_in(Mode::times, [&] {
            queries = times_->add_scope(name);
            return nullptr;
        });
        return {list, queries};
    }

    /// Copies the first mip of a texture that is in `state`, and leaves it in that state. The last copy is the picture.
    /// It is opaque unless `keep_alpha`, since the alpha of a back buffer seldom means anything.
    void capture(ID3D12GraphicsCommandList* list, ID3D12Resource* texture, D3D12_RESOURCE_STATES state,
                 bool keep_alpha = false) noexcept {
        attempt_in(Mode::picture, [&] { return screenshot_->record(device_.get(), list, texture, state, keep_alpha); });
    }

    /// Takes the frame's last list, before it is closed.
    void end_frame(ID3D12GraphicsCommandList* list) noexcept {
        attempt_in(Mode::times, [&] { return times_->end_frame(list); });
    }

    /// Waits for the queue, which nothing else here does, and writes the file. The destructor calls it.
    void finish() noexcept {
        if (!fence_.fence) return;
        attempt([&] { return wait_and_write(); });
        mode_ = Mode::off;
        times_.reset();
        screenshot_.reset();
        fence_ = {};
        device_.reset();
    }

private:
    enum class Mode : uint8_t { off, times, picture };

    /// Runs an action that returns what went wrong, or null, with the probe locked.
    template <class Action>
    void attempt(Action action) noexcept {
        while (locked_.exchange(true, std::memory_order_acquire)) {
        }
        const char* failure = "out of memory";
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            failure = action();
        } catch (...) {
        }
#else
        failure = action();
#endif
        if (failure) {
            std::fprintf(stderr, "frameproof probe: %s\n", failure);
            mode_ = Mode::off;
        }
        locked_.store(false, std::memory_order_release);
    }

    template <class Action>
    void attempt_in(Mode mode, Action action) noexcept {
        if (mode_ == mode) attempt(action);
    }

    const char* start(ID3D12CommandQueue* queue, const std::filesystem::path& output) {
        using probe_detail::create;
        if (output.empty()) return nullptr;
        const bool is_picture = output.extension() == ".png";
        if (!is_picture && output.extension() != ".csv") return "FRAMEPROOF_OUTPUT must end in .csv or .png";
        if (!queue) return "the queue is null";
        output_ = output;
        queue->AddRef();
        fence_.queue.reset(queue);
        if (!create(device_, [&](REFIID id, void** out) { return queue->GetDevice(id, out); }) ||
            !create(fence_.fence, [&](REFIID id, void** out) { return device_->CreateFence(0, {}, id, out); }))
            return "cannot create a fence";
        mode_ = is_picture ? Mode::picture : Mode::times;
        if (!is_picture) return times_.emplace().start(device_.get(), queue);
        screenshot_.emplace();
        return nullptr;
    }

    const char* wait_and_write() {
        // With no event, SetEventOnCompletion blocks. Even a probe that has failed must wait: the GPU uses its heaps.
        if (!fence_.signal() || FAILED(fence_.fence->SetEventOnCompletion(fence_.signalled, nullptr)) ||
            FAILED(device_->GetDeviceRemovedReason()))
            return "the device was lost";
        if (mode_ == Mode::off) return nullptr;
        std::string bytes;
        if (const char* failure = times_ ? times_->to_csv(bytes) : screenshot_->to_png(bytes)) return failure;
        const std::filesystem::path partial = std::filesystem::path(output_) += ".tmp";
        std::ofstream file(partial, std::ios::binary);
        file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        file.close();
        std::error_code error;
        if (file) std::filesystem::rename(partial, output_, error);
        if (file && !error) return nullptr;
        std::filesystem::remove(partial, error);
        return "cannot write the file that FRAMEPROOF_OUTPUT names";
    }

    std::atomic<Mode> mode_{Mode::off};
    std::atomic<bool> locked_{false};
    std::atomic<size_t> scopes_per_frame_{6};
    std::filesystem::path output_;
    probe_detail::Owned<ID3D12Device> device_;
    probe_detail::Fence fence_;
    std::optional<probe_detail::FrameTimes> times_;
    std::optional<probe_detail::Screenshot> screenshot_;
};

} // namespace frameproof
