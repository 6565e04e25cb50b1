#pragma once

#include "renderer/compiler/dxbc_container.h"

#include <map>
#include <vector>

namespace frameproof {

/// The types and the metadata of a module of LLVM 3.7 bitcode, which is what DXIL is. Functions are skipped.
class BitcodeModule {
public:
    struct Type {
        enum class Kind : uint8_t { other, pointer, array, vector, structure };
        Kind kind = Kind::other;
        std::string name;                 // of a struct
        uint64_t count = 0;               // of an array or a vector
        std::vector<const Type*> members; // a struct's, or else the one type that it holds or points to
    };

    /// A string, a value or a list. A missing one reads as empty and as 0.
    struct Node {
        const Node& operator[](size_t index) const;
        /// In a list of pairs, the node that follows the number `tag`.
        [[nodiscard]] const Node& tagged(uint32_t tag) const;

        std::string text;
        const Type* type = nullptr; // of a value
        uint32_t number = 0;        // of an integer value
        std::vector<const Node*> items;
    };

    /// Throws InputError when the bitcode is damaged.
    explicit BitcodeModule(const ContainerPart& bitcode);
    BitcodeModule(const BitcodeModule&) = delete;
    BitcodeModule& operator=(const BitcodeModule&) = delete;

    /// A named list, such as "dx.resources".
    [[nodiscard]] const Node& named(const std::string& name) const;
    /// The names of its functions and globals.
    [[nodiscard]] const std::vector<std::string>& symbols() const { return symbols_; }

    struct Record {
        uint64_t code = 0;
        std::vector<uint64_t> operands;
    };

private:
    void read_types(const std::vector<Record>& records, const ContainerPart& bitcode);
    void read_metadata(const std::vector<Record>& records, const std::vector<uint32_t>& values);

    std::vector<Type> types_;
    std::vector<Node> nodes_;
    std::map<std::string, Node> named_;
    std::vector<std::string> symbols_;
};

/// The bitcode in a container's DXIL or STAT part.
ContainerPart bitcode_of(const ContainerPart& program);

/// Whether a function branches to a block that it does not come before, as every loop must.
bool has_backward_branch(const ContainerPart& bitcode);

} // namespace frameproof
