#include "renderer/passes/frame/pass.h"

#include "renderer/passes/frame/translate.h"

namespace frameproof {

gpu::ResourceTables Pass::uses(gpu::ResourceTables tables) {
    for (const gpu::View& view : tables.views()) {
        (gpu::is_writable(view) ? outputs : inputs).insert(&gpu::resource_of(view));
        if (const auto* buffer = std::get_if<gpu::BufferView>(&view); buffer && buffer->counter)
            writes(*buffer->counter);
    }
    return tables;
}

gpu::ResourceTables Pass::builtin_tables(const gpu::Program& program, const std::map<std::string, gpu::View>& own,
                                         const std::map<std::string, Sampler>& samplers) {
    const auto view_of = [&](const ShaderSlot& slot) -> std::vector<gpu::View> {
        if (const auto found = own.find(slot.name); found != own.end()) return {found->second};
        RenderTarget* written = resources.storage.find(slot.name);
        return {gpu::TextureView{
            written ? &written->texture : &resources.environment.get(slot.name), {}, slot.is_writable()}};
    };
    const auto sampler_of = [&](const ShaderSlot& slot) {
        const auto found = samplers.find(slot.name);
        return sampler_desc(found != samplers.end() ? found->second : clamping_sampler, slot.compares);
    };
    return uses({program, resources.descriptors, view_of, sampler_of});
}

} // namespace frameproof
