#pragma once

#include "renderer/core/values.h"
#include "renderer/scene/texture.h"

#include <functional>
#include <memory>

namespace frameproof {

class Assembly;
class Properties;
struct Buffer;
struct Link;
struct Material;
struct Prefab;

/// What a type of component makes. As a set, what a reference accepts. An object is whatever a scene can list.
enum class Family : uint8_t { object = 1, material = 2, texture = 4, target = 8, buffer = 16 };

constexpr Family operator|(Family a, Family b) {
    return static_cast<Family>(static_cast<int>(a) | static_cast<int>(b));
}
constexpr bool includes(Family set, Family member) {
    return (set | member) == set;
}
std::vector<std::string> family_names(Family set);

/// A component's reference to another, by id or inline.
using Ref = Id<Link>;

using SharedPrefab = std::shared_ptr<const Prefab>;
/// One alternative for each family.
using Product = std::variant<SharedPrefab, Id<Material>, TextureUse, Id<Target>, Id<Buffer>>;
/// Makes a component. It runs once for a singleton, and once for each reference to a prototype.
using Recipe = std::function<Product(Assembly&)>;

/// A builder is also the only declaration of its type's properties: the container learns them by running it on
/// nothing. It must therefore ask for every property whatever the others hold, and leave all work to its recipe.
using Builder = Recipe (*)(Properties&);

struct ComponentType {
    std::string_view name;
    Family family;
    Builder builder;
    std::string_view help;
};

/// Throws InputError with the cause alone.
const ComponentType& type_named(std::span<const ComponentType> types, std::string_view name);

/// Whether a name always means one of the frame's own textures. `scene_hdr` does so only when no component has it.
bool is_reserved_id(std::string_view id);

/// What a scene holds that is limited. In doubles, because counts that references multiply must not wrap round.
struct Cost {
    void add(const Cost& other, double times = 1);
    /// Throws InputError at `source` when a count is past its limit.
    void check(const Field& source) const;

    double components = 0;
    double nodes = 0;
    double instances = 0;
    double vertices = 0;
    double indices = 0;
    double primitives = 0; // drawn in a frame
    double pixels = 0;
    double bytes = 0;
    double key_numbers = 0;
    double lights = 0;
    double shadow_maps = 0;
    double passes = 0;
};

} // namespace frameproof
