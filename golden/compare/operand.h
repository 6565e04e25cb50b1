#pragma once

#include "golden/compare/compare.h"

#include <variant>

namespace frameproof {

/// One side of a comparison. An 8-bit picture stays where it is, so that the usual comparison copies nothing.
/// For one thread at a time.
class Operand {
public:
    Operand(Image image) : held_(std::move(image)) {}
    Operand(const PixelView& view) : held_(view) {}
    Operand(Pixels array) : held_(std::move(array)) {}
    /// A PNG, EXR or .npy file; with `layer`, only that one if it has layers. Throws InputError.
    static Operand decode(std::string_view bytes, std::string_view name, std::string_view layer = {});

    /// None unless it is RGBA in 8 bits.
    [[nodiscard]] std::optional<PixelView> view() const;
    [[nodiscard]] const Pixels& numbers() const;
    [[nodiscard]] Size size() const;
    [[nodiscard]] bool is_buffer() const { return !view() && numbers().is_buffer; }
    /// That of its first channel.
    [[nodiscard]] NumberType type() const { return view() ? NumberType::unorm8 : numbers().channels.front().type; }

private:
    std::variant<Image, PixelView, Pixels> held_;
    mutable std::optional<Pixels> converted_;
};

Comparison compare_operands(const Operand& reference, const Operand& test, const CompareOptions& options);

} // namespace frameproof
