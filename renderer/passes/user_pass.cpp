#include "renderer/passes/user_pass.h"

#include "renderer/passes/fullscreen.h"
#include "renderer/passes/pass_list.h"
#include "renderer/passes/translate.h"
#include "renderer/passes/user_constants.h"
#include "renderer/passes/user_tables.h"

namespace frameproof {

void fit_pixel_outputs(gpu::GraphicsState& state, const Shader& pixel, const std::optional<Blend>& blend,
                       std::string_view name) {
    const size_t targets = state.color_formats.size();
    const bool dual = blend && is_dual_source(*blend);
    if (dual && targets > 1) throw InputError(format_text("{}: a src1 blend factor allows only one target", name));
    uint32_t written = 0;
    for (size_t index = 0; index < (dual ? 2 : targets) && state.blend.RenderTargetWriteMask != 0; ++index) {
        const auto output = std::find_if(pixel.outputs.begin(), pixel.outputs.end(), [&](const auto& element) {
            return element.semantic == "sv_target" && element.semantic_index == index;
        });
        if (output == pixel.outputs.end())
            throw InputError(format_text("{}: the pixel shader does not write SV_Target{}", name, index));
        const bool integers = index < targets && state.color_formats[index] == DXGI_FORMAT_R32_UINT;
        if (output->type != (integers ? D3D_REGISTER_COMPONENT_UINT32 : D3D_REGISTER_COMPONENT_FLOAT32) ||
            (integers && blend))
            throw InputError(
                format_text("{}: SV_Target{} must be {}", name, index, integers ? "uint, with no blending" : "float"));
        written |= output->mask;
    }
    state.blend.RenderTargetWriteMask &= static_cast<UINT8>(written);
}

namespace {

/// A user's full-screen or compute pass on the GPU.
class UserPassRunner final : public Pass {
public:
    UserPassRunner(SceneResources& shared, const UserPass& pass);

    void record(const FrameContext& frame) override;

private:
    const gpu::Program& assemble_fullscreen();
    const gpu::Program& assemble_compute();
    void choose_groups();

    const UserPass& pass_;
    Size resolution_;
    std::vector<gpu::TargetView> targets_;
    std::optional<FullscreenPipeline> fullscreen_;
    std::shared_ptr<const gpu::Program> compute_;
    gpu::Pipeline compute_pipeline_;
    glm::uvec3 groups_{1};
    gpu::ResourceTables tables_;
    std::optional<UserConstants> constants_;
};

UserPassRunner::UserPassRunner(SceneResources& shared, const UserPass& pass)
    : Pass(shared, pass.name), pass_(pass), resolution_(resources.targets.size()) {
    const bool computes = pass.kind == UserPass::Kind::compute;
    const gpu::Program& program = computes ? assemble_compute() : assemble_fullscreen();
    std::vector<const gpu::Resource*> drawn;
    drawn.reserve(targets_.size());
    for (const gpu::TargetView& target : targets_) drawn.push_back(target.texture);
    const UserSlot when = pass.stage == UserPass::Stage::before_scene ? UserSlot::before_scene : UserSlot::after_scene;
    tables_ = uses(bind_user_tables(resources, program, pass.bindings, when, drawn));
    outputs.insert(drawn.begin(), drawn.end());
    constants_.emplace(program, pass.bindings);
    if (computes) choose_groups();
}

const gpu::Program& UserPassRunner::assemble_fullscreen() {
    const std::string& where = pass_.bindings.where;
    for (const Id<Target> target : pass_.targets)
        targets_.push_back(resources.descriptors.target_view(resources.texture(target)));
    if (targets_.empty() && pass_.stage == UserPass::Stage::before_scene)
        throw InputError(format_text("{}: a pass before the scene needs a target", where));
    if (targets_.empty()) targets_.push_back(resources.targets.get(FrameTexture::output).target->view);
    resolution_ = targets_.front().texture->shape().size;

    gpu::GraphicsState state;
    for (const gpu::TargetView& target : targets_) {
        const auto is_same = [&](const gpu::TargetView& other) { return other.texture == target.texture; };
        if (target.texture->shape().size != resolution_ || targets_.size() > D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT ||
            std::count_if(targets_.begin(), targets_.end(), is_same) > 1)
            throw InputError(format_text("{}: a pass draws into at most 8 different targets, all of one size", where));
        state.color_formats.push_back(target.texture->shape().format);
    }
    const std::string file = to_utf8(pass_.shader.file);
    const auto shader = resources.context.shaders.user(pass_.shader, ShaderStage::pixel, resources.settings);
    apply_blend(state, pass_.blend);
    fit_pixel_outputs(state, *shader, pass_.blend, file);
    return fullscreen_.emplace(resources.context, shader, state, file).program();
}

const gpu::Program& UserPassRunner::assemble_compute() {
    RenderContext& context = resources.context;
    const std::string file = to_utf8(pass_.shader.file);
    compute_ =
        context.pipelines.program({context.shaders.user(pass_.shader, ShaderStage::compute, resources.settings)}, file);
    compute_pipeline_ = context.pipelines.compute(compute_, file);
    return *compute_;
}

void UserPassRunner::choose_groups() {
    std::optional<glm::uvec3> threads = pass_.threads;
    for (const gpu::View& view : tables_.views()) {
        const auto* texture = std::get_if<gpu::TextureView>(&view);
        if (!texture || !texture->writable) continue;
        resolution_ = texture->texture->shape().size;
        if (!threads) threads = {resolution_.width, resolution_.height, 1};
        break;
    }
    const auto [x, y, z] = compute_->stages().front()->group_size;
    if (pass_.groups)
        groups_ = *pass_.groups;
    else if (threads)
        groups_ = (*threads - 1U) / glm::uvec3(x, y, z) + 1U;
    else
        throw InputError(format_text("{}: the shader writes no texture, so the pass needs 'threads' or 'groups'",
                                     pass_.bindings.where));
    if (std::max({groups_.x, groups_.y, groups_.z}) > D3D12_CS_DISPATCH_MAX_THREAD_GROUPS_PER_DIMENSION)
        throw InputError(format_text("{}: it needs {}x{}x{} groups; the limit is 65535 along each axis",
                                     pass_.bindings.where, groups_.x, groups_.y, groups_.z));
}

void UserPassRunner::record(const FrameContext& frame) {
    gpu::CommandList& list = frame.list;
    if (fullscreen_) {
        list.set_targets(targets_);
        fullscreen_->bind(list);
        list->OMSetBlendFactor(std::array<float, 4>{1, 1, 1, 1}.data());
    } else {
        list->SetPipelineState(compute_pipeline_.Get());
        compute_->bind(list);
    }
    tables_.bind(list);
    constants_->set(frame, resolution_);
    if (fullscreen_)
        FullscreenPipeline::draw(list);
    else
        list.dispatch(groups_.x, groups_.y, groups_.z);
}

void add_user_passes(SceneResources& resources, Passes& passes, UserPass::Stage stage) {
    for (const UserPass& pass : resources.scene.passes)
        if (resources.shades() && pass.stage == stage)
            passes.push_back(std::make_unique<UserPassRunner>(resources, pass));
}

} // namespace

void add_early_user_passes(SceneResources& resources, Passes& passes) {
    add_user_passes(resources, passes, UserPass::Stage::before_scene);
}

void add_late_user_passes(SceneResources& resources, Passes& passes) {
    add_user_passes(resources, passes, UserPass::Stage::after_scene);
}

} // namespace frameproof
