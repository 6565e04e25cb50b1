#pragma once

#include "golden/run/results.h"

namespace frameproof {

struct PagePicture {
    Path folder;
    Path file; // in that folder
    Picture kind = Picture::candidate;
};

/// The pictures of a page, as elements that its script reads only when it shows them. They are the files themselves
/// for as long as those fit; the later ones are small previews, with the address of the file.
struct PagePictures {
    /// The pictures of a group are shown together. `room` is in bytes of the page. Throws InputError when a file is
    /// absent.
    PagePictures(const std::vector<std::vector<PagePicture>>& groups, size_t room);

    std::string elements;
    /// For each group, each kind of picture, with its `file` and perhaps an `element` or a `preview`.
    Json::Array descriptions;
};

} // namespace frameproof
