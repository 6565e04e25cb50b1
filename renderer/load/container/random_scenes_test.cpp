#include "renderer/core/text.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/test_scenes.h"
#include "renderer/load/container/wiring/container.h"
#include "renderer/scene/math.h"

namespace frameproof {
namespace {

/// Components c0, c1 ..., each a box or a group of later ones, with what they must expand to.
struct RandomGraph {
    struct Item {
        std::vector<int> children; // none for a box
        bool prototype;
        int x;
    };

    explicit RandomGraph(SeededRandom& random) {
        const int count = 2 + random.below(7);
        for (int index = 0; index < count; ++index) {
            Item item{{}, random.below(2) == 0, random.below(100)};
            for (int more = index + 1 < count ? random.below(4) : 0; more > 0; --more)
                item.children.push_back(index + 1 + random.below(count - index - 1));
            items.push_back(item);
            order.insert(order.begin() + random.below(index + 1), index);
        }
        std::vector<bool> built(items.size());
        expand(0, 0, true, built);
    }

    void expand(int index, int x, bool requested, std::vector<bool>& built) {
        const Item& item = items[index];
        const bool builds = requested && (item.prototype || !built[index]);
        if (builds) built[index] = true;
        if (item.children.empty()) origins.emplace_back(x + item.x, 0, 0);
        if (item.children.empty() && builds) ++meshes;
        for (const int child : item.children) expand(child, x + item.x, builds, built);
    }

    [[nodiscard]] std::string text(bool xml) const {
        std::vector<std::string> definitions;
        for (const int index : order) {
            const Item& item = items[index];
            std::vector<std::string> ids;
            ids.reserve(item.children.size());
            for (const int child : item.children) ids.push_back(format_text("\"c{}\"", child));
            const std::string children = "[" + join(ids, ", ") + "]";
            const char* type = ids.empty() ? "box" : "group";
            const char* scope = item.prototype ? "prototype" : "singleton";
            if (xml)
                definitions.push_back(format_text(
                    "<bean id='c{}' class='{}' scope='{}'><property name='position' value='{} 0 0'/>{}</bean>", index,
                    type, scope, item.x, ids.empty() ? "" : "<property name='children' value='" + children + "'/>"));
            else
                definitions.push_back(format_text(R"("c{}": {{"type": "{}", "scope": "{}", "position": [{}, 0, 0]{}}})",
                                                  index, type, scope, item.x,
                                                  ids.empty() ? "" : ", \"children\": " + children));
        }
        if (!xml) return R"({"version": 1, "scene": ["c0"], "components": {)" + join(definitions, ",\n") + "}}";
        return "<beans><bean class='GView'><property name='m_lpModels' value='c0'/></bean>" + join(definitions, "\n") +
               "</beans>";
    }

    std::vector<Item> items;
    std::vector<int> order;
    std::vector<glm::vec3> origins;
    uint32_t meshes = 0;
};

struct RandomScenes : testing::Test, SceneFolder {
    /// Whatever the file holds, it loads or is refused with its name. Returns whether it loaded.
    static bool loads_or_is_refused(const Path& file, const Options& options = {}) {
        try {
            load_input(file, options);
            return true;
        } catch (const InputError& error) {
            EXPECT_TRUE(contains(error.what(), to_utf8(file.filename())));
            return false;
        }
    }

    CapturedWarnings warnings;
};

TEST_F(RandomScenes, ExpandAlikeInAnyOrderAndEitherSpelling) {
    for (int seed = 0; seed < 60; ++seed) {
        SeededRandom random(seed);
        const RandomGraph graph(random);
        for (const bool xml : {false, true}) {
            const Input input =
                load_input(write(xml ? "graph.xml" : "graph.json", graph.text(xml)), {{"lenient", "true"}});
            ASSERT_EQ(origins_of(*input.scene), graph.origins) << graph.text(xml);
            ASSERT_EQ(input.scene->meshes.size(), graph.meshes) << graph.text(xml);
        }
    }
}

TEST_F(RandomScenes, AReferenceBackUpTheGraphIsAlwaysACycle) {
    for (int seed = 0; seed < 40; ++seed) {
        SeededRandom random(seed);
        RandomGraph graph(random);
        int index = 0;
        while (!graph.items[index].children.empty() && random.below(4) > 0) index = graph.items[index].children.back();
        graph.items[index].children.push_back(0);
        EXPECT_TRUE(
            fails_with(ExitCode::bad_input, {"cycle"}, [&] { load_input(write("graph.json", graph.text(false))); }));
    }
}

TEST_F(RandomScenes, DamagedFilesLoadOrAreRefused) {
    SeededRandom random(1);
    int refused = 0;
    for (int round = 0; round < 400; ++round) {
        const bool xml = round % 2 == 0;
        std::string text = RandomGraph(random).text(xml);
        const auto somewhere = [&] { return static_cast<size_t>(random.below(static_cast<int>(text.size()))); };
        const std::string piece = text.substr(somewhere(), random.below(12));
        const size_t at = somewhere();
        text.replace(at, round % 10 < 2 ? text.size() : random.below(12), piece);
        refused += !loads_or_is_refused(write(xml ? "damaged.xml" : "damaged.json", text));
    }
    EXPECT_GT(refused, 200);
}

TEST_F(RandomScenes, AnyValueOfAnyPropertyLoadsOrIsRefused) {
    constexpr std::string_view samples[] = {"0", "-1", "1e-300", "1e9",  "1e300", "3", "true",
                                            "",  "[]", "{}",     "[[]]", "a",     "x", "[null]"};
    SeededRandom random(1);
    int loaded = 0;
    for (const ComponentType& type : component_types()) {
        // Each type stands where it will be built, with what it requires.
        const std::string use = type.family == Family::object ? R"("x")"
                                : type.family == Family::material
                                    ? R"({"type": "box", "material": "x"})"
                                    : R"({"type": "compute_pass", "shader": "a", "resources": {"r": "x"}})";
        write("a", "a shader is not compiled when it is loaded");
        const Path file =
            write_scene(use + R"(, "a")", format_text(R"("a": {{"type": "box"}}, "x": {{"type": "{}"}})", type.name));
        const std::vector<Declaration> properties = describe_type(type);
        Options base;
        for (const Declaration& property : properties) {
            if (property.name == "size" || property.name == "segments")
                base.add("set", format_text("x.{}=4", property.name));
            if (!property.required || property.name == "type") continue;
            base.add("set", format_text("x.{}={}", property.name,
                                        property.syntax.form != Syntax::Form::literal ? "a"
                                        : property.name == "positions"                ? "0,0,0,1,0,0,0,1,0"
                                                                                      : "1"));
        }
        for (const Declaration& property : properties) {
            const std::string_view value = samples[random.below(std::size(samples))];
            loaded += loads_or_is_refused(file, base.under({{"set", format_text("x.{}={}", property.name, value)}}));
        }
    }
    EXPECT_GT(loaded, 50);
}

} // namespace
} // namespace frameproof
