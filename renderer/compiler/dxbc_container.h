#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace frameproof {

/// A shader container, which holds DXBC and DXIL alike, or one of its parts. Every read is checked.
struct ContainerPart {
    /// Throws InputError, saying that the file is damaged, unless `intact`.
    void expect(bool intact) const;
    [[nodiscard]] std::string_view slice(uint64_t offset, uint64_t size) const;
    /// The word that is `index` words after `offset`.
    [[nodiscard]] uint32_t word(uint64_t offset, uint64_t index = 0) const;
    [[nodiscard]] std::string text(uint32_t offset) const;
    /// For a whole container: its part with that four-letter tag.
    [[nodiscard]] std::optional<ContainerPart> find(std::string_view tag) const;

    std::string_view bytes;
    std::string_view file; // for messages
};

/// The instructions of a container of DXBC.
ContainerPart dxbc_program(const ContainerPart& container);

} // namespace frameproof
