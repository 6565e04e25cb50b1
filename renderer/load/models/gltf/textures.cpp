#include "renderer/load/models/gltf/textures.h"

#include "renderer/core/format.h"
#include "renderer/load/models/gltf/uri.h"

namespace frameproof::gltf {
namespace {

/// Translates one of OpenGL's constants, which glTF uses for samplers.
template <class T>
void read_constant(T& value, const Field& sampler, std::string_view key,
                   std::initializer_list<std::pair<int64_t, T>> meanings) {
    const auto field = sampler.find(key);
    if (!field) return;
    const int64_t code = field->integer(0, INT32_MAX);
    for (const auto& [known, meaning] : meanings) {
        if (known != code) continue;
        value = meaning;
        return;
    }
    field->fail(format_text("{} is not a value of {}", code, key));
}

Sampler read_sampler(const Field& field) {
    using enum Filter;
    Sampler sampler;
    read_constant(sampler.magnify, field, "magFilter", {{9728, nearest}, {9729, linear}});
    std::pair minify{sampler.minify, sampler.mip};
    read_constant(minify, field, "minFilter",
                  {{9728, {nearest, MipFilter::none}},
                   {9729, {linear, MipFilter::none}},
                   {9984, {nearest, MipFilter::nearest}},
                   {9985, {linear, MipFilter::nearest}},
                   {9986, {nearest, MipFilter::linear}},
                   {9987, {linear, MipFilter::linear}}});
    std::tie(sampler.minify, sampler.mip) = minify;
    for (const auto& [key, wrap] : {std::pair{"wrapS", &sampler.wrap_u}, {"wrapT", &sampler.wrap_v}})
        read_constant(*wrap, field, key, {{10497, Wrap::repeat}, {33071, Wrap::clamp}, {33648, Wrap::mirror}});
    return sampler;
}

} // namespace

Id<Texture> Textures::texture(const Field& reference) {
    const Item item = asset_.item("textures", reference);
    const auto [entry, is_new] = textures_.try_emplace(item.index);
    if (!is_new) return entry->second;

    auto compressed = extension(item, "EXT_texture_webp");
    if (!compressed) compressed = extension(item, "KHR_texture_basisu");
    if (!compressed && !item.find("source") && item.find("extensions")) return {};
    Texture texture;
    texture.image = image(compressed.value_or(item).at("source"));
    if (const auto sampler = item.find("sampler")) texture.sampler = read_sampler(asset_.item("samplers", *sampler));
    return entry->second = scene_.textures.add(texture);
}

Id<Image> Textures::image(const Field& reference) {
    const Item item = asset_.item("images", reference);
    const auto [entry, is_new] = images_.try_emplace(item.index);
    if (!is_new) return entry->second;

    return entry->second = queue_.add([&]() -> ImageQueue::Source {
        std::string name = format_text("{}: images[{}]", to_utf8(asset_.path()), item.index);
        if (const auto view = item.find("bufferView")) {
            const std::string_view bytes = asset_.view_bytes(asset_.item("bufferViews", *view));
            const std::optional<size_t> offset = asset_.offset_in_file(bytes);
            return {std::string(bytes), name, offset ? asset_.path() : Path(), offset.value_or(0)};
        }
        const Field uri = item.at("uri");
        if (!uri.text().starts_with("data:")) name += ": " + uri.text();
        NamedFile file = read_uri(uri, asset_.files(), &search_);
        return {std::move(file.bytes), name, file.path};
    });
}

} // namespace frameproof::gltf
