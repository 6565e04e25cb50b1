#include "renderer/load/container/components/binding_values.h"

#include "renderer/core/format.h"
#include "renderer/core/limits.h"

#include <algorithm>
#include <bit>
#include <cfloat>

namespace frameproof::values {
namespace {

/// Numbers and flags, or a colour in hexadecimal: three linear numbers, or four with its alpha.
struct NumbersOrColor {
    static std::vector<double> read(const Field& field) {
        if (!field.is<std::string>()) return Numbers{1, {-FLT_MAX, FLT_MAX}}.read(field);
        const glm::vec4 color = Color{.most = FLT_MAX}.read(field);
        std::vector<double> numbers{color.r, color.g, color.b};
        if (const size_t digits = field.text().size() - 1; digits % 4 == 0) numbers.push_back(color.a);
        return numbers;
    }
    static Syntax syntax() {
        return {"numbers or colour", schema_any_of({Numbers{}.syntax().schema, Color::syntax().schema})};
    }
};

std::vector<double> read_float_bits(Properties& in) {
    std::vector<double> numbers = in.required("float_bits", Numbers{1, {-FLT_MAX, FLT_MAX}},
                                              "For a `uint`: each number is stored as `asuint` gives it");
    for (double& number : numbers) number = std::bit_cast<uint32_t>(static_cast<float>(number));
    return numbers;
}

bool is_float_bits(const Field& field) {
    return field.is<Json::Object>() && field.find("float_bits");
}

/// Such a record, or a list of numbers with some among them.
ConstantValue read_with_bits(const Field& field) {
    ConstantValue value{.values = {{}}, .has_bits = true};
    for (const Field& item : field.is<Json::Array>() ? field.items() : std::vector{field})
        for (const double number :
             is_float_bits(item) ? Record("Float bits", read_float_bits).read(item) : NumbersOrColor::read(item))
            value.values[0].push_back(number);
    return value;
}

ConstantValue read_changing_value(Properties& in) {
    ConstantValue value{
        in.required("values", ListOf(NumbersOrColor{}, 1), "Without `times`, they take turns in a repeated pass"),
        in.get("times", Numbers{1, not_negative}, Json::Array{},
               "The scene time of each value. Between two, they are mixed linearly")};
    in.check(value.times.empty() || value.times.size() == value.values.size(), "times", "expected one for each value");
    in.check(std::ranges::adjacent_find(value.times, std::greater_equal()) == value.times.end(), "times",
             "they must increase");
    return value;
}

struct Resource {
    [[nodiscard]] std::variant<Ref, FrameTexture> read(const Field& field) const {
        if (field.is<std::string>() && is_reserved_id(field.text()))
            return Choice<FrameTexture>{frame_texture_names}.read(field);
        return component.read(field);
    }
    [[nodiscard]] Syntax syntax() const { return component.syntax(); }

    Reference component;
};

PendingView read_view(Properties& in, const Reference& component) {
    PendingView view{.source = in.source()};
    view.turns = in.required("of", OneOrMore(Resource{component}), "With a list, they take turns in a repeated pass");
    ResourceView& outline = view.outline;
    outline.mip = in.optional("mip", Integer{{0, 14}}, "One level. By default all are read, and the first is written");
    outline.layer = in.optional("layer", Integer{{0, limits::texture_layers - 1}},
                                "In `targets` and `depth`: one layer, face or slice");
    outline.offset = in.optional("offset", Integer{not_negative}, "In `indirect`: where the arguments are, in bytes");
    outline.step = in.get("step", Integer{{-1024, 1024}}, 0, "Each iteration adds this to `mip`, `layer` or `offset`");
    outline.previous = in.get("previous", Flag{}, false, "What a target held at the end of the frame before");
    in.check(outline.step == 0 || outline.mip.has_value() + outline.layer.has_value() + outline.offset.has_value() == 1,
             "step", "it needs exactly one of 'mip', 'layer' and 'offset'");
    return view;
}

} // namespace

ConstantValue Constant::read(const Field& field) {
    if (is_float_bits(field) || (field.is<Json::Array>() && std::ranges::any_of(field.items(), is_float_bits)))
        return read_with_bits(field);
    if (field.is<Json::Object>()) return Record("Changing value", read_changing_value).read(field);
    if (field.is<std::string>() && field.text().find_first_of("-.0123456789") == 0)
        field.fail(format_text("expected a number without quotes, found '{}'", field.text()));
    if (field.is<std::string>() && !field.text().starts_with('#'))
        return {.builtin = std::string(builtin_value_names[field.choice(builtin_value_names)])};
    return {{NumbersOrColor::read(field)}};
}

Syntax Constant::syntax() {
    Syntax any_form = Record("Changing value", read_changing_value).syntax();
    const Syntax bits = Record("Float bits", read_float_bits).syntax();
    const Json mixed =
        Json::Object{{"type", "array"}, {"items", schema_any_of({Numbers{}.syntax().schema, bits.schema})}};
    any_form.schema = schema_any_of({NumbersOrColor::syntax().schema, choice_syntax(builtin_value_names).schema,
                                     bits.schema, mixed, any_form.schema});
    any_form.label = "numbers, colour, built-in value, `{\"float_bits\": numbers}`, or " + any_form.label;
    any_form.form = Syntax::Form::literal;
    return any_form;
}

PendingView View::read(const Field& field) const {
    if (!field.is<Json::Object>() || field.find("type")) return {{}, {Resource{component}.read(field)}, field};
    PendingView view;
    Properties::read(field, component.container,
                     [&](Properties& in) { view = read_view(in, in.reference(component.accepted)); });
    return view;
}

Syntax View::syntax() const {
    const Reference anything{nullptr, Family::texture | Family::target | Family::buffer};
    Syntax both = record_syntax("View", Properties::describe([&](Properties& in) { read_view(in, anything); }));
    both.schema = schema_any_of({component.syntax().schema, both.schema});
    both.label = component.syntax().label + ", or " + both.label;
    both.form = Syntax::Form::reference;
    return both;
}

ResourceView PendingView::build(Assembly& assembly) const {
    ResourceView view = outline;
    for (const auto& turn : turns) {
        if (const auto* own = std::get_if<FrameTexture>(&turn); own || !assembly.is_component(std::get<Ref>(turn))) {
            view.turns.emplace_back(own ? *own : FrameTexture::scene_hdr);
            continue;
        }
        const Product product = assembly.product(std::get<Ref>(turn));
        if (const auto* target = std::get_if<Id<Target>>(&product))
            view.turns.emplace_back(*target);
        else if (const auto* buffer = std::get_if<Id<Buffer>>(&product))
            view.turns.emplace_back(*buffer);
        else if (const auto& use = std::get<TextureUse>(product); use.transform == TextureTransform{})
            view.turns.emplace_back(use.texture);
        else
            source.fail("a texture's transform does not reach a shader of your own; pass it as a constant");
    }
    return view;
}

} // namespace frameproof::values
