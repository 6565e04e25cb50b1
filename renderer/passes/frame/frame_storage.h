#pragma once

#include "renderer/gpu/transfer.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// A texture, with a view of its first level when it can be drawn into.
struct RenderTarget {
    RenderTarget(gpu::Device& device, gpu::Descriptors& descriptors, std::string name, const gpu::TextureDesc& desc);

    gpu::Texture texture;
    gpu::TargetView view;
};

/// How long what a pass writes is kept.
enum class Lifetime : uint8_t { frame, sequence };

/// The textures and buffers that passes write. Each is made when a pass first asks for it.
class FrameStorage {
public:
    FrameStorage(gpu::Device& device, gpu::Descriptors& descriptors, gpu::UploadBatch& uploads, const Scene& scene)
        : device_(device), descriptors_(descriptors), uploads_(uploads), scene_(scene) {}

    /// For a built-in pass, which also fills it. Later built-in shaders that declare this name are bound to it.
    RenderTarget& create(const std::string& name, const gpu::TextureDesc& desc, Lifetime lifetime = Lifetime::frame);
    gpu::Buffer& create_buffer(const std::string& name, uint64_t bytes, Lifetime lifetime = Lifetime::frame);
    /// The built-in texture of that name, or null.
    RenderTarget* find(const std::string& name);

    /// Those that the scene file declares. Relative sizes are of `frame_size`.
    gpu::Texture& target(Id<Target> id, Size frame_size);
    /// What a target held when the frame before ended.
    gpu::Texture& previous(Id<Target> id, Size frame_size);
    gpu::Buffer& buffer(Id<Buffer> id);
    /// Of a buffer's appends and consumes.
    gpu::Buffer& counter(Id<Buffer> id);
    /// Gives those their first contents, unless they last for the sequence and it has begun.
    void reset(gpu::CommandList& list, bool starts_sequence);
    [[nodiscard]] bool needs_reset() const { return !targets_.empty() || !buffers_.empty(); }

    /// What the scene file makes of a resource. Any other has the defaults.
    struct Role {
        bool is_declared = false;
        bool persists = false;
        bool is_counter = false;                        // a buffer's own, which has no id
        NumberKind kind = NumberKind::unsigned_integer; // of a buffer's values
        const gpu::Resource* previous_of = nullptr;
    };
    [[nodiscard]] Role role_of(const gpu::Resource& resource) const;

    /// Whether a frame depends on the one before it.
    [[nodiscard]] bool has_history() const { return has_history_; }

private:
    struct UserTarget {
        std::unique_ptr<gpu::Texture> texture;
        std::vector<gpu::TargetView> mips;
        std::unique_ptr<gpu::Texture> previous;
        std::unique_ptr<gpu::Texture> start; // from a file
    };
    struct UserBuffer {
        std::unique_ptr<gpu::Buffer> initial;
        std::unique_ptr<gpu::Buffer> working;
    };
    [[nodiscard]] gpu::TextureDesc desc_of(const Target& target, Size frame_size) const;
    std::unique_ptr<gpu::Texture> upload_start(const Target& target, const gpu::TextureDesc& desc);
    gpu::Buffer& user_buffer(Id<Buffer> id, bool is_counter);

    gpu::Device& device_;
    gpu::Descriptors& descriptors_;
    gpu::UploadBatch& uploads_;
    const Scene& scene_;
    std::map<std::string, RenderTarget> builtins_;
    std::deque<gpu::Buffer> builtin_buffers_;
    std::map<Id<Target>, UserTarget> targets_;
    std::map<std::pair<Id<Buffer>, bool>, UserBuffer> buffers_; // true for its hidden counter
    bool has_history_ = false;
};

} // namespace frameproof
