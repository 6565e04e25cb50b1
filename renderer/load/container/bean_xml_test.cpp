#include "renderer/load/container/bean_xml.h"

#include "renderer/core/text.h"
#include "renderer/load/container/test_scenes.h"

namespace frameproof {
namespace {

struct Beans : testing::Test, TempFolder {
    [[nodiscard]] Input load(std::string_view beans, const Options& options = {}) const {
        return load_input(write("scene.xml", format_text("<beans>\n{}\n</beans>", beans)), options);
    }
    [[nodiscard]] testing::AssertionResult refuses(std::string_view beans,
                                                   std::initializer_list<std::string_view> parts) const {
        return fails_with(ExitCode::bad_input, parts, [&] { (void)load(beans); });
    }
};

TEST_F(Beans, GroundAndSkyIsAPlaneInsideADome) {
    const Input input = load_input(source_path("renderer/testing/cases/ground_and_sky.xml"));
    const Scene& scene = *input.scene;
    ASSERT_EQ(parts_of(scene).size(), 2U);
    EXPECT_EQ(scene.images[{0}].size, (Size{30, 30}));
    EXPECT_EQ(scene.images[{1}].size, (Size{3, 64}));
    EXPECT_EQ(scene.meshes[{0}].vertices.positions.back(), glm::vec3(300, 0, 300));
    // Steps of 10 degrees: 37 meridians with the seam, and 10 parallels with the pole; then two rows for the floor.
    EXPECT_EQ(scene.meshes[{1}].vertices.positions.size(), 37U * (10 + 2));
    EXPECT_EQ(scene.materials[{0}].shading, Shading::unlit);
    EXPECT_EQ(input.settings.camera, "0");
}

TEST_F(Beans, EveryBeanClassIsWired) {
    const Input input = load(format_text(R"(
        <bean id="view" class="GView">
          <property name="m_lpModels"><list><ref bean="lawn"/><ref bean="bare"/></list></property>
          <property name="m_lpLights">
            <list><bean class="GPointLight"/><bean class="GSpotLight"/><bean class="GDirectionalLight"/></list>
          </property>
        </bean>
        <bean id="lawn" class="GPlane">
          <property name="m_lpTexture" ref="grass"/><property name="m_lpMaterial"><ref bean="wet"/></property>
        </bean>
        <bean id="bare" class="GPlane"/>
        <bean id="wet" class="GMaterial"><property name="shininess"><value> 80 </value></property></bean>
        <bean id="grass" class="GTexture"><property name="m_strTexturePath" value="{}"/></bean>)",
                                         escape_markup(to_utf8(source_path("renderer/testing/cases/grass.jpg")))),
                             {{"set", "lawn.m_fWidth=8"}, {"root", to_utf8(source_path(""))}});
    const Scene& scene = *input.scene;
    EXPECT_EQ(scene.lights.size(), 3U);
    const std::vector<Part> parts = parts_of(scene);
    EXPECT_EQ(scene.meshes[parts.at(0).mesh].vertices.positions.back().x, 4);
    EXPECT_EQ(scene.materials[parts.at(0).material].shininess, 80);
    EXPECT_TRUE(scene.materials[parts.at(0).material].maps.contains(Map::base_color));
    EXPECT_EQ(scene.materials[parts.at(1).material].shading, Shading::blinn_phong);
}

TEST_F(Beans, WithoutAViewTheSceneIsEveryObjectThatNoBeanHolds) {
    const Input input = load(R"(
        <bean id="brick" class="box"/>
        <bean id="ball" class="sphere"/>
        <bean class="group"><property name="children" value="brick, brick"/><property name="position" value="1 2 3"/></bean>
        <bean class="group"><property name="children" value='[{"type": "copies", "of": "ball", "position": 5}]'/></bean>)");
    EXPECT_EQ(origins_of(*input.scene), (std::vector<glm::vec3>{{1, 2, 3}, {1, 2, 3}, {5, 5, 5}}));
}

TEST_F(Beans, MistakesHaveTheirLineAndColumn) {
    EXPECT_TRUE(refuses(R"(<bean id="a" class="GPlain"/>)", {"scene.xml:2:14:", "did you mean 'GPlane'?"}));
    EXPECT_TRUE(refuses(R"(<bean clas="box"/>)", {"scene.xml:2:7:", "did you mean 'class'?"}));
    EXPECT_TRUE(refuses(R"(<been class="box"/>)", {"scene.xml:2:1:", "did you mean 'bean'?"}));
    EXPECT_TRUE(refuses("<bean class='GGlobe'>\n <property name='m_dAlpha' value='1'/></bean>",
                        {"scene.xml:3:12:", "did you mean 'm_dAlfa'?"}));
    EXPECT_TRUE(refuses("<bean class='GGlobe'>\n <property name='m_dAlfa' value='ten'/></bean>",
                        {"scene.xml:3:27:", "m_dAlfa: expected a number"}));
    EXPECT_TRUE(
        refuses("<bean class='box'>\n <property name='material' ref='gone'/></bean>", {"scene.xml:3:28:", "'gone'"}));
    EXPECT_TRUE(refuses("<bean class='box'><property name='size'/></bean>", {"exactly one value"}));
    EXPECT_TRUE(refuses("<bean class='box'><property name='size'>2</property></bean>", {"cannot hold text"}));
    EXPECT_TRUE(refuses("<bean id='a' class='box'/>\n<bean id='a' class='box'/>", {"scene.xml:3:1:", "already used"}));
    EXPECT_TRUE(
        refuses("<bean id='a' class='GView'><property name='m_lpModels' value='a'/></bean>", {"cycle: a -> a"}));
    EXPECT_TRUE(refuses("<bean class='box'>", {"scene.xml:3:", "broken XML"}));
    EXPECT_TRUE(refuses("", {"nothing to draw"}));
}

TEST_F(Beans, ReadsFilesAsEditorsSaveThem) {
    const Path file =
        write("Сцена 1.XML", "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<!-- <a> -->\r\n"
                             "<beans xmlns='urn:beans' xmlns:xsi='urn:xsi' xsi:schemaLocation='a b'>\r\n"
                             "<bean class='box'/><bean id='a&gt;&#x42;>' class='camera'/>\r\n</beans>\r\n");
    EXPECT_EQ(load_input(file).scene->cameras[{0}].name, "a>B>");
}

TEST_F(Beans, NeverExpandsAnEntity) {
    write("secret.txt", "classified");
    const Path file = write("scene.xml", R"(<!DOCTYPE beans [<!ENTITY name SYSTEM "secret.txt">]>
        <beans><bean class="box"/><bean id="&name;" class="camera"/></beans>)");
    EXPECT_EQ(load_input(file).scene->cameras[{0}].name, "&name;");
}

TEST_F(Beans, RefusesDeepNestingBeforeParsing) {
    for (const char* level : {"<a>", "<a b='/>'>", "<a><!-- </a> -->", "<a><![CDATA[</a>]]>", "<a><?x </a>?>"}) {
        std::string nested;
        for (int depth = 0; depth < 100'000; ++depth) nested += level;
        EXPECT_TRUE(refuses(nested, {"nest more than 128"})) << level;
    }
}

} // namespace
} // namespace frameproof
