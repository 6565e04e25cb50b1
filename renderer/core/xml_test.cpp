#include "renderer/core/xml.h"

#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

TEST(Xml, ReadsEveryKindOfMarkup) {
    const std::string_view text =
        "<?xml version='1.0'?><!DOCTYPE a [<!ENTITY e 'x'>]>\r\n"
        "<a b = '&lt;&#233;&#x20AC;&e;&' c=\"'/>\">\r\n"
        "  <!-- <no> --><d/>one &amp; <![CDATA[<two&amp;>]]><?x <no>?><e ><f>deep</f></e >\n</a><!-- end -->\n";
    const XmlElement root = parse_xml(text, "a.xml");
    EXPECT_EQ(root.find("b")->value, "<\xC3\xA9\xE2\x82\xAC&e;&");
    EXPECT_EQ(root.find("c")->value, "'/>");
    EXPECT_EQ(root.text, "one & <two&amp;>");
    ASSERT_EQ(root.children.size(), 2U);
    EXPECT_EQ(where_in("a", root.children[0].place), "a:3:16");
    EXPECT_EQ(root.children[0].source, "<d/>");
    EXPECT_EQ(root.children[1].source, "<e ><f>deep</f></e >");
    EXPECT_EQ(root.children[1].children.at(0).text, "deep");
    EXPECT_TRUE(root.source.ends_with("</a>"));
}

TEST(Xml, SkipsWhatTheVisitorLeaves) {
    XmlReader xml("<a><b><c/><c><b/></c></b><d e='f'/></a>", "a.xml");
    std::string seen;
    xml.for_each_child([&] { (seen += xml.name()) += xml.attribute("e").value_or("-"); });
    EXPECT_EQ(seen, "b-df");
}

TEST(Xml, NamesThePlaceOfAFault) {
    for (const auto& [text, message] : {std::pair{" ", "a.xml:1:1: the file has no XML element"},
                                        {"<a>\n<b></a>", "a.xml:2:7: broken XML: </a> does not end <b>"},
                                        {"<a b=c/>", "a.xml:1:6: broken XML: expected a quote"},
                                        {"<a/>\n<b/>", "a.xml:2:1: an XML file has only one root element"},
                                        {"text", "a.xml:1:1: broken XML: expected <"}})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {message}, [source = text] { parse_xml(source, "a.xml"); }));
}

TEST(Xml, RefusesTextThatIsCutAnywhere) {
    const std::string_view text = "<!DOCTYPE a []><a b='&lt;'><!-- c --><![CDATA[d]]><?e?>f<g/></a>";
    for (size_t size = 0; size < text.size(); ++size)
        EXPECT_THROW(parse_xml(text.substr(0, size), "a.xml"), InputError) << size;
}

} // namespace
} // namespace frameproof
