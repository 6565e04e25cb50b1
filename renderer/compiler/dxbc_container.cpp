#include "renderer/compiler/dxbc_container.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

#include <cstring>

namespace frameproof {

void ContainerPart::expect(bool intact) const {
    if (!intact) throw InputError(file, "the shader bytecode is damaged or cut short");
}

std::string_view ContainerPart::slice(uint64_t offset, uint64_t size) const {
    expect(offset + size <= bytes.size());
    return bytes.substr(offset, size);
}

uint32_t ContainerPart::word(uint64_t offset, uint64_t index) const {
    uint32_t value = 0;
    std::memcpy(&value, slice(offset + 4 * index, 4).data(), 4);
    return value;
}

std::string ContainerPart::text(uint32_t offset) const {
    const size_t end = bytes.find('\0', offset);
    expect(end != std::string_view::npos);
    return std::string(bytes.substr(offset, end - offset));
}

std::optional<ContainerPart> ContainerPart::find(std::string_view tag) const {
    for (uint32_t index = 0; index < word(28); ++index) {
        const uint64_t start = word(32, index);
        if (slice(start, 4) == tag) return ContainerPart{slice(start + 8, word(start, 1)), file};
    }
    return std::nullopt;
}

ContainerPart dxbc_program(const ContainerPart& container) {
    const auto program = container.find("SHEX") ? container.find("SHEX") : container.find("SHDR");
    container.expect(program.has_value());
    return *program;
}

} // namespace frameproof
