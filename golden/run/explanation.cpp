#include "golden/run/explanation.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <array>
#include <climits>

namespace frameproof {
namespace {

using Difference = Explanation::Difference;
using Object = Explanation::Object;

constexpr std::array<std::string_view, 3> change_names{"values", "added", "removed"};

std::vector<std::string> read_texts(const Field& list) {
    std::vector<std::string> texts;
    for (const Field& item : list.items()) texts.push_back(item.text());
    return texts;
}

int read_count(const Field& field) {
    return static_cast<int>(field.integer(0, INT_MAX));
}

std::vector<Object> read_objects(const Field& list) {
    std::vector<Object> objects;
    for (const Field& item : list.items())
        objects.push_back(
            {item.at("node").text(), item.at("material").text(), static_cast<size_t>(read_count(item.at("pixels")))});
    return objects;
}

Json objects_to_json(const std::vector<Object>& objects) {
    Json::Array items;
    items.reserve(objects.size());
    for (const auto& [node, material, pixels] : objects)
        items.emplace_back(Json::Object{{"node", node}, {"material", material}, {"pixels", pixels}});
    return items;
}

std::string describe_difference(const Difference& first) {
    const std::string what =
        format_text("{}'{}'{}", first.mip > 0 ? format_text("mip {} of ", first.mip) : "", first.resource,
                    first.frame > 0 ? format_text(" in frame {}", first.frame) : "");
    if (first.change == Difference::Change::values)
        return format_text("the first difference is in what the pass '{}' writes to {}", first.pass, what);
    return format_text("the first difference is that the pass '{}' {} {}", first.pass,
                       first.change == Difference::Change::added ? "now writes" : "no longer writes", what);
}

} // namespace

Explanation Explanation::from_json(const Field& result) {
    Explanation read;
    if (const auto list = result.find("inputs")) read.inputs = read_texts(*list);
    if (const auto list = result.find("changed_inputs")) read.changed_inputs = read_texts(*list);
    if (const auto first = result.find("first_difference"))
        read.first_difference = Difference{first->at("pass").text(), first->at("resource").text(),
                                           read_count(first->at("mip")), read_count(first->at("frame")),
                                           static_cast<Difference::Change>(first->at("change").choice(change_names))};
    if (const auto why = result.find("first_difference_unknown")) read.unknown = why->text();
    if (const auto list = result.find("objects")) read.objects = read_objects(*list);
    if (const auto list = result.find("object_ids")) read.object_ids = read_objects(*list);
    if (const auto flag = result.find("against_base")) read.is_against_base = flag->boolean();
    return read;
}

void Explanation::to_json(Json& result) const {
    if (!inputs.empty()) result.set("inputs", texts_to_json(inputs));
    if (changed_inputs) result.set("changed_inputs", texts_to_json(*changed_inputs));
    if (const auto& first = first_difference)
        result.set("first_difference", Json::Object{{"pass", first->pass},
                                                    {"resource", first->resource},
                                                    {"mip", first->mip},
                                                    {"frame", first->frame},
                                                    {"change", change_names[static_cast<size_t>(first->change)]}});
    if (!unknown.empty()) result.set("first_difference_unknown", unknown);
    if (!objects.empty()) result.set("objects", objects_to_json(objects));
    if (!object_ids.empty()) result.set("object_ids", objects_to_json(object_ids));
    if (is_against_base) result.set("against_base", true);
    if (const std::vector<std::string> texts = sentences(); !texts.empty())
        result.set("explanation", texts_to_json(texts));
}

std::vector<std::string> Explanation::sentences() const {
    std::vector<std::string> texts;
    if (first_difference) texts.push_back(describe_difference(*first_difference));
    if (!unknown.empty()) texts.push_back("the first pass that differs is unknown: " + unknown);
    std::vector<std::string> names;
    names.reserve(objects.size());
    for (const auto& [node, material, pixels] : objects)
        names.push_back(format_text("'{}' with the material '{}' ({})", node, material, pixels));
    if (!names.empty()) texts.push_back("under the wrong pixels: " + first_few(names, 3));
    if (changed_inputs)
        texts.push_back(changed_inputs->empty()
                            ? format_text("none of its files has changed since {}", reference())
                            : format_text("changed since {}: {}", reference(), first_few(*changed_inputs, 8)));
    return texts;
}

} // namespace frameproof
