#pragma once

#include "renderer/core/json.h"

namespace frameproof {

struct XmlAttribute {
    std::string name;
    std::string value;
    Place place;
};

struct XmlElement {
    /// Null when it has no such attribute.
    [[nodiscard]] const XmlAttribute* find(std::string_view attribute) const;

    std::string name;
    std::vector<XmlAttribute> attributes;
    std::vector<XmlElement> children;
    std::string text;
    Place place;
};

/// The root element of UTF-8 text. A DOCTYPE is skipped, so no entity is ever defined or fetched.
/// Throws InputError as "NAME:LINE:COLUMN: cause".
XmlElement parse_xml(std::string_view text, std::string_view name);

[[noreturn]] void fail_at(std::string_view name, Place place, std::string_view cause);

} // namespace frameproof
