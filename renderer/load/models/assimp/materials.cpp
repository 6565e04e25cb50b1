#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/load/models/assimp/conversion.h"
#include "renderer/load/models/classic_materials.h"
#include "renderer/load/models/common/bytes.h"

#include <assimp/material.h>

#include <algorithm>

namespace frameproof::assimp {
namespace {

/// The properties of one of Assimp's materials, which its AI_MATKEY_ macros name.
class MaterialProperties {
public:
    explicit MaterialProperties(const aiMaterial& material) : material_(material) {}

    /// T is int or is made of floats. None unless the property has that type and is finite.
    template <class T>
    std::optional<T> get(std::string_view key, unsigned semantic = 0, unsigned index = 0) const {
        const aiMaterialProperty* found = find(key, semantic, index);
        if (!found || found->mDataLength < sizeof(T) || (found->mType == aiPTI_Float) == std::is_integral_v<T>)
            return {};
        for (size_t at = 0; found->mType == aiPTI_Float && at < sizeof(T); at += sizeof(float))
            if (!std::isfinite(load_unaligned<float>(found->mData + at))) return {};
        return load_unaligned<T>(found->mData);
    }

    [[nodiscard]] std::string_view text(std::string_view key, unsigned semantic = 0, unsigned index = 0) const {
        const aiMaterialProperty* found = find(key, semantic, index);
        return found && found->mType == aiPTI_String ? found->mData + sizeof(uint32_t) : ""; // after its length
    }

private:
    [[nodiscard]] const aiMaterialProperty* find(std::string_view key, unsigned semantic, unsigned index) const {
        for (const aiMaterialProperty* property : array_of(material_.mProperties, material_.mNumProperties))
            if (text_of(property->mKey) == key && property->mSemantic == semantic && property->mIndex == index)
                return property;
        return nullptr;
    }

    const aiMaterial& material_;
};

std::string last_name_of(std::string_view path) {
    return to_lower(path.substr(path.find_last_of("/\\") + 1));
}

class MaterialConverter {
public:
    explicit MaterialConverter(Conversion& conversion) : conversion_(conversion), model_(conversion.model) {}

    Id<Material> add(const MaterialProperties& source) {
        if (source.text(AI_MATKEY_NAME) == AI_DEFAULT_MATERIAL_NAME) return {};
        ClassicMaterial classic{plain_material()};
        Material& material = classic.material;
        material.name = source.text(AI_MATKEY_NAME);
        const auto map = [&](Map role, aiTextureType type) {
            const auto use = texture(source, type);
            if (use) material.maps[role] = *use;
            return use.has_value();
        };
        const auto color = [&](std::optional<glm::vec3> stated, float absent) {
            return glm::clamp(stated.value_or(glm::vec3(absent)), 0.0F, 1.0F);
        };

        // A map takes the place of its colour.
        const auto diffuse = source.get<glm::vec3>(AI_MATKEY_COLOR_DIFFUSE);
        const bool textured = map(Map::base_color, aiTextureType_DIFFUSE);
        material.base_color = {textured ? glm::vec3(1) : color(diffuse, 0.5F), opacity(source)};
        const bool glows = map(Map::emissive, aiTextureType_EMISSIVE);
        material.emissive = glows ? glm::vec3(1) : color(source.get<glm::vec3>(AI_MATKEY_COLOR_EMISSIVE), 0);
        if (map(Map::opacity, aiTextureType_OPACITY)) material.base_color.a = 1;
        map(Map::normal, aiTextureType_NORMALS);
        const bool has_specular_map = map(Map::specular_color, aiTextureType_SPECULAR);

        const auto shininess = source.get<float>(AI_MATKEY_SHININESS);
        const bool is_matt = source.get<int>(AI_MATKEY_SHADING_MODEL) == aiShadingMode_Gouraud ||
                             (source.get<glm::vec3>(AI_MATKEY_COLOR_SPECULAR) == glm::vec3(0) && !has_specular_map);
        if (shininess) material.roughness = is_matt ? 1 : roughness_of_phong(*shininess);
        return maps_.add(std::move(classic), conversion_.path);
    }

    void finish() { maps_.finish(); }

private:
    /// Exporters disagree on which way transparency counts, and nobody means an invisible material.
    static float opacity(const MaterialProperties& source) {
        const float stated = source.get<float>(AI_MATKEY_OPACITY).value_or(1);
        return stated > 0 ? std::min(stated, 1.0F) : 1;
    }

    std::optional<TextureUse> texture(const MaterialProperties& source, aiTextureType type) {
        const std::string_view name = source.text(AI_MATKEY_TEXTURE(type, 0));
        if (name.empty()) return std::nullopt;
        Texture added{
            image(name, format_text("{}: material '{}'", to_utf8(conversion_.path), source.text(AI_MATKEY_NAME)))};
        added.sampler.wrap_u = wrap_of(source.get<int>(AI_MATKEY_MAPPINGMODE_U(type, 0)));
        added.sampler.wrap_v = wrap_of(source.get<int>(AI_MATKEY_MAPPINGMODE_V(type, 0)));
        const int uv_set = source.get<int>(AI_MATKEY_UVWSRC(type, 0)).value_or(0);
        const auto placed = source.get<aiUVTransform>(AI_MATKEY_UVTRANSFORM(type, 0)).value_or(aiUVTransform());
        if (placed.mRotation != 0 || uv_set > 1)
            tolerate(to_utf8(conversion_.path), format_text("'{}' has a rotation or a third set of coordinates", name),
                     "draws it without them");
        return TextureUse{
            model_.scene.textures.add(added), static_cast<uint8_t>(uv_set == 1),
            flipped_transform({placed.mScaling.x, placed.mScaling.y}, {placed.mTranslation.x, placed.mTranslation.y})};
    }

    static Wrap wrap_of(std::optional<int> mode) {
        return mode == aiTextureMapMode_Clamp    ? Wrap::clamp
               : mode == aiTextureMapMode_Mirror ? Wrap::mirror
                                                 : Wrap::repeat;
    }

    /// An image of a ZAE archive, by its path from the document, or else by its own name.
    [[nodiscard]] std::optional<std::string> find_in_archive(std::string_view name) const {
        if (!conversion_.archive) return std::nullopt;
        std::string path = ZipArchive::key_of(conversion_.folder + std::string(name));
        if (conversion_.archive->has(path)) return path;
        for (const std::string& other : conversion_.archive->names())
            if (last_name_of(other) == last_name_of(name)) return other;
        return std::nullopt;
    }

    /// An embedded image is named "*INDEX", or by the file that it came from.
    Id<Image> image(std::string_view name, const std::string& where) {
        if (const auto path = find_in_archive(name)) {
            ZipArchive& archive = *conversion_.archive;
            Id<Image>& id = archived_[*path];
            if (!id)
                id = model_.images.add([&] { return ImageQueue::Source{archive.read(*path), archive.where(*path)}; });
            return id;
        }
        const auto all = array_of(conversion_.source.mTextures, conversion_.source.mNumTextures);
        const auto found = std::ranges::find_if(all, [&](aiTexture* const& texture) {
            return name == text_of(texture->mFilename) || name == format_text("*{}", &texture - all.data());
        });
        if (name.starts_with("/..") || name.starts_with("\\..")) name.remove_prefix(1); // as 3ds Max writes it
        if (found == all.end()) return model_.image(name, conversion_.path, where, true);
        const aiTexture& texture = **found;
        Id<Image>& id = embedded_[&texture];
        if (!id)
            id = model_.images.add([&] {
                // With a height of 0, the width is the length of an image file.
                const auto bytes = array_of(reinterpret_cast<const char*>(texture.pcData), texture.mWidth);
                return ImageQueue::Source{{bytes.begin(), bytes.end()},
                                          format_text("{}: {}", where, text_of(texture.mFilename))};
            });
        return id;
    }

    Conversion& conversion_;
    PlainModel& model_;
    ClassicMaterials maps_{model_};
    std::map<const aiTexture*, Id<Image>> embedded_;
    std::map<std::string, Id<Image>> archived_;
};

} // namespace

std::vector<Id<Material>> convert_materials(Conversion& conversion) {
    const aiScene& source = conversion.source;
    MaterialConverter converter(conversion);
    std::vector<Id<Material>> ids(source.mNumMaterials);
    for (const aiMesh* mesh : array_of(source.mMeshes, source.mNumMeshes)) {
        const unsigned index = mesh->mMaterialIndex;
        if (index >= ids.size()) conversion.fail(format_text("there is no material {}", index));
        if (!ids[index]) ids[index] = converter.add(MaterialProperties(*source.mMaterials[index]));
    }
    converter.finish();
    return ids;
}

} // namespace frameproof::assimp
