// What a scene says once, for all of its shaders.
#include "renderer/load/container/components/binding_values.h"

namespace frameproof {

using namespace values;

Recipe conventions_recipe(Properties& in) {
    static constexpr std::string_view products[] = {"mul(matrix, vector)", "mul(vector, matrix)"};
    static constexpr std::string_view hands[] = {"right", "left"};
    const Conventions conventions{
        in.get("matrices", Choice<bool>{products}, "mul(matrix, vector)",
               "How your shaders apply the built-in matrices"),
        in.get("handedness", Choice<bool>{hands}, "right",
               "With `left`, +X is to the right of a camera that looks along +Z, and front faces are clockwise"),
        in.get("reversed_z", Flag{}, false, "Depth is 1 at the near plane and 0 at the far one"),
        in.get("encoded_output", Flag{}, false,
               "Custom materials write what the PNG holds, and blend in that encoding")};
    return [conventions, source = in.source()](Assembly&) -> Product {
        auto prefab = std::make_shared<Prefab>();
        prefab->actions.emplace_back([=](Assembly& placing, Id<Node>) {
            if (std::exchange(placing.has_conventions, true)) source.fail("a scene has only one set of conventions");
            placing.scene.conventions = conventions;
        });
        return prefab;
    };
}

Recipe constants_recipe(Properties& in) {
    const auto given = in.get("values", MapOf(Constant{}), Json::Object{}, "As a shader's `constants`");
    const auto file = in.optional("file", File{}, "A JSON object with more of them. `values` replace these");
    return [=](Assembly& assembly) -> Product {
        std::vector<Binding<ConstantValue>> constants = bindings_of(given);
        if (file) {
            blame(file->source, [&] {
                const Document document = Document::load(file->path, assembly.files());
                for (auto& constant : bindings_of(MapOf(Constant{}).read(document.root())))
                    constants.push_back(std::move(constant));
            });
        }
        auto prefab = std::make_shared<Prefab>();
        for (const auto& constant : constants)
            for (const auto& value : constant.value.values)
                prefab->cost.add({.bytes = static_cast<double>(value.size() * sizeof(double))});
        prefab->actions.emplace_back([constants](Assembly& placing, Id<Node>) {
            placing.scene.constants.insert(placing.scene.constants.begin(), constants.begin(), constants.end());
        });
        return prefab;
    };
}

} // namespace frameproof
