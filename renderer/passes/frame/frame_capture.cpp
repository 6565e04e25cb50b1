#include "renderer/passes/frame/frame_capture.h"

#include <algorithm>
#include <random>

namespace frameproof {
namespace {

const gpu::Texture* as_texture(const gpu::Resource& resource) {
    return resource.desc().Dimension == D3D12_RESOURCE_DIMENSION_BUFFER ? nullptr
                                                                        : static_cast<const gpu::Texture*>(&resource);
}

bool needs_sample_copy(const gpu::Texture& texture) {
    return texture.shape().samples > 1 || texture.shape().format == DXGI_FORMAT_D32_FLOAT_S8X24_UINT;
}

BuiltinShader sample_copy_shader(const gpu::Texture& source) {
    const FormatInfo& format = source.format();
    BuiltinShader shader{"sample_copy.hlsl", "pixel_main"};
    shader.macros["TEXEL"] = format.kind == NumberKind::unsigned_integer ? "uint4"
                             : format.is_integer()                       ? "int4"
                                                                         : "float4";
    if (source.shape().samples > 1) shader.macros["MULTISAMPLED"] = "1";
    return shader;
}

} // namespace

FrameCapture::SampleCopy::SampleCopy(Pass& pass, gpu::Texture& source)
    : target(pass.resources.context.device, pass.resources.descriptors, source.name(),
             {.size = source.shape().size,
              .format = source.format().is_depth() ? DXGI_FORMAT_R32_FLOAT : source.shape().format,
              .render_target = true}),
      step(pass, sample_copy_shader(source), target.view, {{"source", gpu::TextureView{&source}}}) {}

FrameCapture::FrameCapture(SceneResources& resources, const Passes& passes)
    : resources_(resources), copies_(resources, "capture") {
    for (const auto& pass : passes) add_pass(*pass);
    link_frames();
    const auto mark = [&](const Level& level, const std::string& name) {
        for (const WriteInfo::Source& last : contents_[level]) writes_[last.write].outputs.push_back(name);
    };
    mark({&resources.targets.picture.target->texture, 0}, "");
    for (const auto& [name, view] : resources.outputs) {
        const auto* texture = std::get_if<gpu::TextureView>(&view);
        mark({&gpu::resource_of(view), texture ? texture->mip.value_or(0) : 0}, name);
    }
}

bool FrameCapture::is_visible(const gpu::Resource& resource) const {
    const gpu::Texture* texture = as_texture(resource);
    return texture ? texture->shape().sampled || !needs_sample_copy(*texture)
                   : resources_.storage.role_of(resource).is_declared;
}

/// What is written to counts too, since a pass may blend, discard, test depth or read through a UAV.
void FrameCapture::add_sources(const Pass::Access& access, Sources& sources) {
    if (access.writes && !is_visible(*access.resource)) return;
    const FrameStorage::Role role = resources_.storage.role_of(*access.resource);
    const int mips = access.resource->desc().MipLevels;
    const bool is_read = !access.writes && (access.mip || mips == 1);
    for (int mip = access.mip.value_or(0); mip < (access.mip ? *access.mip + 1 : mips); ++mip) {
        if (const auto held = contents_.find({access.resource, mip}); held != contents_.end()) {
            for (const WriteInfo::Source& source : held->second)
                sources.insert({source.write, source.previous_frame, source.is_read && is_read});
        } else if (role.persists || role.previous_of) {
            const Level level{role.previous_of ? role.previous_of : access.resource, mip};
            const auto known = static_cast<size_t>(std::ranges::find(carried_, level) - carried_.begin());
            if (known == carried_.size()) carried_.push_back(level);
            sources.insert({known, true, is_read});
        }
    }
}

void FrameCapture::add_pass(const Pass& pass) {
    const auto level_of = [](const Pass::Access& access) { return Level(access.resource, access.mip.value_or(0)); };
    std::map<Level, int> last_iterations;
    for (const Pass::Access& access : pass.accesses)
        if (access.writes) last_iterations[level_of(access)] = access.iteration.value_or(0);
    for (int iteration = 0; iteration <= pass.declared_iteration.value_or(0); ++iteration) {
        Sources sources;
        for (const Pass::Access& access : pass.accesses)
            if (access.iteration.value_or(iteration) == iteration) add_sources(access, sources);
        std::set<Level> done;
        for (const Pass::Access& access : pass.accesses) {
            const Level level = level_of(access);
            if (!access.writes || access.iteration.value_or(0) != iteration || !done.insert(level).second) continue;
            // Only what the pass leaves behind can be seen.
            if (last_iterations[level] == iteration && is_visible(*access.resource)) {
                contents_[level] = {{writes_.size()}};
                add_write(pass, access, sources);
            } else {
                contents_[level] = sources;
            }
        }
    }
}

void FrameCapture::add_write(const Pass& pass, const Pass::Access& access, const Sources& sources) {
    const gpu::Resource& resource = *access.resource;
    WriteInfo write{.pass = pass.name,
                    .resource = resource.name() + (resources_.storage.role_of(resource).is_counter ? ".counter" : ""),
                    .mip = access.mip.value_or(0),
                    .sources = {sources.begin(), sources.end()},
                    .order = pass.order,
                    .is_builtin = pass.kind != PassKind::user};
    if (const gpu::Texture* texture = as_texture(resource)) {
        write.format = texture->format().name;
        write.samples = texture->shape().samples;
        // Integers may be counts, and a large one would make a loop run away.
        write.can_fill = write.samples == 1 && !texture->format().is_depth() && !texture->format().is_integer();
    }
    writes_.push_back(std::move(write));
    places_.push_back({&pass, access.resource});
}

void FrameCapture::link_frames() {
    for (WriteInfo& write : writes_)
        for (const WriteInfo::Source& source : std::exchange(write.sources, {})) {
            if (!source.previous_frame)
                write.sources.push_back(source);
            else
                for (const WriteInfo::Source& last : contents_[carried_[source.write]])
                    write.sources.push_back({last.write, true, source.is_read});
        }
}

void FrameCapture::show(const FrameContext& context, const Pass& pass, const std::function<void(Write&)>& on_write) {
    context_ = &context;
    frame = context.index;
    for (index = 0; index < places_.size(); ++index)
        if (places_[index].pass == &pass) on_write(*this);
}

Pixels FrameCapture::read(int sample) {
    gpu::Device& device = resources_.context.device;
    gpu::CommandList& list = context_->list;
    gpu::View view;
    if (gpu::Resource* resource = places_[index].resource; as_texture(*resource)) {
        auto* texture = static_cast<gpu::Texture*>(resource);
        if (needs_sample_copy(*texture)) {
            SampleCopy& copy = sample_copies_.try_emplace(texture, copies_, *texture).first->second;
            copy.step(*context_, list.upload().push(&sample, sizeof sample));
            texture = &copy.target.texture;
        }
        view = gpu::TextureView{texture, writes_[index].mip};
        readback_.emplace(device, *texture, writes_[index].mip);
    } else {
        auto* buffer = static_cast<gpu::Buffer*>(resource);
        view = gpu::BufferView{buffer};
        readback_.emplace(device, *buffer);
    }
    readback_->record(list);
    context_->flush();
    std::string bytes = readback_->packed(list.last_submission());
    readback_.reset();
    return resources_.contents_of(view, std::move(bytes));
}

void FrameCapture::fill(Fill with) {
    auto& texture = static_cast<gpu::Texture&>(*places_[index].resource);
    const int mip = writes_[index].mip;
    const FormatInfo& format = texture.format();
    // As floats, these bytes are 3.6 in 16 bits and 195 in 32.
    const unsigned large = format.kind == NumberKind::floating ? 0x43 : format.kind == NumberKind::snorm ? 0x7F : 0xFF;
    std::string texels(format.image_bytes(texture.mip_size(mip)) * (texture.slices(mip) / texture.array_size()),
                       static_cast<char>(with == Fill::large ? large : 0));
    std::minstd_rand random;
    if (with == Fill::noise) std::ranges::generate(texels, [&] { return static_cast<char>(random() % (large + 1)); });
    for (int layer = 0; layer < texture.array_size(); ++layer)
        context_->list.write(texture, texture.subresource(mip, layer), texels.data());
}

} // namespace frameproof
