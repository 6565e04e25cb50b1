#pragma once

#include "renderer/core/document.h"

namespace frameproof {

/// What a rendered case read, and if it differs from its golden, where that began.
struct Explanation {
    /// The earliest write that differs from the golden's run, of those that lead to what failed.
    struct Difference {
        /// `added` and `removed` are writes that only one of the two runs has.
        enum class Change : uint8_t { values, added, removed };

        std::string pass;
        std::string resource;
        int mip = 0;
        int frame = 0; // earlier than the case's own, if it came through something that persists
        Change change = Change::values;
    };

    struct Object {
        std::string node;
        std::string material;
        size_t pixels = 0; // that are wrong
    };

    /// Reads its members of a case's object. Throws InputError.
    static Explanation from_json(const Field& result);
    /// Adds its members to a case's object.
    void to_json(Json& result) const;
    /// For people, most telling first. There are none for a case that passed.
    [[nodiscard]] std::vector<std::string> sentences() const;

    /// What the case was compared with, as a sentence names it.
    [[nodiscard]] std::string_view reference() const { return is_against_base ? "the base" : "the golden"; }

    std::vector<std::string> inputs;                        // relative to the working folder
    std::optional<std::vector<std::string>> changed_inputs; // none unless a golden with a record differs
    std::optional<Difference> first_difference;
    std::string unknown;         // why no pass is named
    std::vector<Object> objects; // under the wrong pixels, most first
    /// A pixel of the id picture holds R + 256 G + 65536 B: 0 for no object, or else a place in this list, from 1.
    std::vector<Object> object_ids;
    bool is_against_base = false;
};

} // namespace frameproof
