#pragma once

#include "golden/report/report.h"

#include <map>

namespace frameproof {

/// The pictures of an HTML report, as elements that its script reads only when it shows them. They are the files of
/// the results folders for as long as those fit; the later ones are small previews, with the address of the file.
class PagePictures {
public:
    /// `room` is in bytes of the page. Throws InputError when a results folder lacks a file.
    PagePictures(const Report& report, size_t room);

    /// For a case or one of its outputs: each kind of picture, with its `file` and perhaps an `element` or a `preview`.
    [[nodiscard]] Json describe(const CaseResult& part) const;

    std::string elements;

private:
    std::map<const CaseResult*, Json> descriptions_;
};

} // namespace frameproof
