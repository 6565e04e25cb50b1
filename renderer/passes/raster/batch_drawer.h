#pragma once

#include "renderer/passes/raster/culled_batches.h"
#include "renderer/passes/raster/material_variant.h"
#include "renderer/passes/user/user_constants.h"
#include "renderer/passes/user/user_pipeline.h"

namespace frameproof {

/// Draws batches with their materials.
class BatchDrawer {
public:
    /// `target_state` describes the targets, and `target_macros` are a SceneTarget's.
    BatchDrawer(Pass& pass, Purpose purpose, gpu::GraphicsState target_state, const Macros& target_macros = {});

    /// Skips the batches that its purpose leaves out, such as those that cast no shadow.
    void record(const FrameContext& frame, std::span<const Batch* const> batches,
                std::span<const gpu::TargetView> colors, const gpu::TargetView& depth);

private:
    /// A material, ready for one kind of mesh.
    struct Surface {
        [[nodiscard]] bool draws_points_or_lines() const;

        const Material* material = nullptr;
        std::string name;
        std::shared_ptr<const gpu::Program> program;
        gpu::ResourceTables tables;
        std::optional<UserConstants> user_constants;
        std::optional<UserGeometry> user_geometry;
        D3D_PRIMITIVE_TOPOLOGY topology{};
        gpu::GraphicsState state;
        std::array<gpu::Pipeline, 2> pipelines; // as modelled, and mirrored
    };
    using Key = std::pair<Id<Material>, MeshTraits>;

    [[nodiscard]] Key key_of(const Batch& batch) const;
    [[nodiscard]] bool is_drawn(const Material& material) const;
    [[nodiscard]] bool is_culled(const Batch& batch) const;
    [[nodiscard]] gpu::GraphicsState state_of(const Material& material, MeshTraits mesh) const;
    void assemble_builtin(Surface& surface, const MaterialVariant& variant);
    void assemble_user(Surface& surface, const MaterialShaders& shaders);
    ID3D12PipelineState* pipeline(Surface& surface, bool mirrored);
    void warm_up_pipelines(const FrameContext& frame, std::span<const Batch* const> batches,
                           std::span<const gpu::TargetView> colors, const gpu::TargetView& depth);
    void record_draws(const FrameContext& frame, std::span<const Batch* const> batches,
                      std::span<const gpu::TargetView> colors, const gpu::TargetView& depth,
                      const CulledBatches& culled);
    void bind(const FrameContext& frame, const Surface& surface) const;
    void draw(const FrameContext& frame, const Surface& surface, const Batch& batch) const;
    [[nodiscard]] int line_width(const Surface& surface) const;
    void draw_widened(const FrameContext& frame, const Surface& surface, const Batch& batch, int width) const;

    Pass& pass_;
    SceneResources& resources_;
    Purpose purpose_;
    Conventions conventions_; // shadow maps keep our own
    gpu::GraphicsState target_state_;
    std::map<Key, Surface> surfaces_;
    std::vector<bool> culled_meshes_;
    int line_width_; // of points and lines, in the target's pixels
    bool needs_warm_up_ = false;
};

} // namespace frameproof
