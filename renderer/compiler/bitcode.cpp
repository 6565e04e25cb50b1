// The format is that of "LLVM Bitcode File Format", in LLVM's documentation.
#include "renderer/compiler/bitcode.h"

#include <set>
#include <utility>

namespace frameproof {
namespace {

using BitcodeRecord = BitcodeModule::Record;

enum BlockId : uint64_t {
    block_info = 0,
    module_block = 8,
    constants_block = 11,
    function_block = 12,
    symbol_block = 14,
    metadata_block = 15,
    type_block = 17
};

/// Reads the records of the module and of the wanted blocks inside it.
class Bitstream {
public:
    Bitstream(const ContainerPart& bitcode, std::set<uint64_t> wanted) : bitcode_(bitcode), wanted_(std::move(wanted)) {
        constexpr uint64_t magic = 0xDEC04342;
        bitcode.expect(fixed(32) == magic && fixed(2) == enter_block);
        read_block(/*inside_module=*/false);
    }

    std::map<uint64_t, std::vector<BitcodeRecord>> blocks;

private:
    enum : uint64_t { end_block, enter_block, define_abbreviation, unabbreviated_record, first_abbreviation };
    enum class Encoding : uint8_t { literal, fixed, variable, array, char6, blob };
    struct Operand {
        Encoding encoding;
        uint64_t value; // or width
    };
    using Abbreviation = std::vector<Operand>;

    [[nodiscard]] uint64_t bits_left() const { return 8 * bitcode_.bytes.size() - position_; }

    void skip(uint64_t bits) {
        bitcode_.expect(bits <= bits_left());
        position_ += bits;
    }
    void align() { skip(-position_ % 32); }

    uint64_t fixed(uint64_t width) {
        bitcode_.expect(width <= 64 && width <= bits_left());
        uint64_t value = 0;
        for (uint64_t bit = 0; bit < width; ++bit, ++position_)
            value |= uint64_t{static_cast<uint8_t>(bitcode_.bytes[position_ / 8]) >> position_ % 8 & 1U} << bit;
        return value;
    }

    uint64_t variable(uint64_t width) {
        uint64_t value = 0;
        for (uint64_t shift = 0; width > 0; shift += width - 1) {
            bitcode_.expect(shift < 64);
            value |= fixed(width - 1) << shift;
            if (fixed(1) == 0) break;
        }
        return value;
    }

    /// Literals take no bits, so what a file may expand to is bounded here.
    void append(std::vector<uint64_t>& values, Operand operand) {
        constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        bitcode_.expect(++operand_count_ < 4 * bitcode_.bytes.size());
        switch (operand.encoding) {
        case Encoding::literal: return values.push_back(operand.value);
        case Encoding::fixed: return values.push_back(fixed(operand.value));
        case Encoding::variable: return values.push_back(variable(operand.value));
        case Encoding::char6: return values.push_back(letters[fixed(6)]);
        default: bitcode_.expect(false);
        }
    }

    Abbreviation read_abbreviation() {
        Abbreviation operands;
        for (uint64_t count = variable(5); count > 0; --count) {
            const auto encoding = fixed(1) == 1 ? Encoding::literal : static_cast<Encoding>(fixed(3));
            const bool has_width = encoding == Encoding::fixed || encoding == Encoding::variable;
            operands.push_back({encoding, encoding == Encoding::literal ? variable(8) : has_width ? variable(5) : 0});
        }
        return operands;
    }

    BitcodeRecord read_record(const Abbreviation& abbreviation) {
        std::vector<uint64_t> values;
        for (size_t index = 0; index < abbreviation.size(); ++index) {
            if (abbreviation[index].encoding == Encoding::array) {
                bitcode_.expect(++index < abbreviation.size());
                for (uint64_t count = variable(6); count > 0; --count) append(values, abbreviation[index]);
            } else {
                append(values, abbreviation[index]);
            }
        }
        bitcode_.expect(!values.empty());
        return {values.front(), {values.begin() + 1, values.end()}};
    }

    void read_block(bool inside_module) {
        static const Abbreviation unabbreviated{{Encoding::variable, 6}, {Encoding::array, 0}, {Encoding::variable, 6}};
        const uint64_t block = variable(8);
        const uint64_t id_width = variable(4);
        align();
        const uint64_t words = fixed(32);
        bitcode_.expect(inside_module != (block == module_block));
        if (inside_module && block != block_info && !wanted_.contains(block)) return skip(32 * words);

        bitcode_.expect(++blocks_read_ < 64);
        std::vector<Abbreviation> abbreviations = shared_abbreviations_[block];
        uint64_t described_block = 0;
        for (uint64_t id = 0; (id = fixed(id_width)) != end_block;) {
            if (id == enter_block) {
                read_block(/*inside_module=*/true);
            } else if (id == define_abbreviation) {
                (block == block_info ? shared_abbreviations_[described_block] : abbreviations)
                    .push_back(read_abbreviation());
            } else {
                bitcode_.expect(id < first_abbreviation + abbreviations.size());
                BitcodeRecord record =
                    read_record(id == unabbreviated_record ? unabbreviated : abbreviations[id - first_abbreviation]);
                if (block == block_info && record.code == 1 && !record.operands.empty())
                    described_block = record.operands[0];
                blocks[block].push_back(std::move(record));
            }
        }
        align();
    }

    const ContainerPart& bitcode_;
    std::set<uint64_t> wanted_;
    uint64_t position_ = 0;
    uint64_t operand_count_ = 0;
    int blocks_read_ = 0;
    std::map<uint64_t, std::vector<Abbreviation>> shared_abbreviations_;
};

std::string record_text(const BitcodeRecord& record) {
    std::string text;
    for (const uint64_t letter : record.operands) text += static_cast<char>(letter);
    return text;
}

/// Metadata refers to values by number: globals and functions first, then constants. All but integers read as 0.
std::vector<uint32_t> integer_values(Bitstream& stream) {
    enum : uint64_t { global_variable = 7, function = 8, old_alias = 9, alias = 14 };
    enum : uint64_t { set_type = 1, integer = 4 };
    std::vector<uint32_t> values;
    for (const auto& [code, operands] : stream.blocks[module_block])
        if (code == global_variable || code == function || code == old_alias || code == alias) values.push_back(0);
    for (const auto& [code, operands] : stream.blocks[constants_block]) {
        const uint64_t stored = code == integer && !operands.empty() ? operands[0] : 0; // the sign is the lowest bit
        if (code != set_type) values.push_back(static_cast<uint32_t>(stored % 2 == 0 ? stored / 2 : 0 - stored / 2));
    }
    return values;
}

const BitcodeModule::Node missing_node;

} // namespace

ContainerPart bitcode_of(const ContainerPart& program) {
    constexpr uint64_t header = 8; // the bitcode's own, from which its offset counts
    return {program.slice(header + program.word(header, 2), program.word(header, 3)), program.file};
}

bool has_backward_branch(const ContainerPart& bitcode) {
    enum : uint64_t { declare_blocks = 1, leave = 10, branch = 11, branch_by_value = 12, unreachable = 15 };
    Bitstream stream(bitcode, {function_block});
    uint64_t block = 0;
    for (const auto& [code, operands] : stream.blocks[function_block]) {
        if (code == declare_blocks) block = 0;
        for (size_t index = 0; index < operands.size(); ++index) {
            const bool is_target = code == branch ? index < 2 : code == branch_by_value && index > 0 && index % 2 == 0;
            if (is_target && operands[index] <= block) return true;
        }
        if (code == leave || code == branch || code == branch_by_value || code == unreachable) ++block;
    }
    return false;
}

const BitcodeModule::Node& BitcodeModule::Node::operator[](size_t index) const {
    return index < items.size() ? *items[index] : missing_node;
}

const BitcodeModule::Node& BitcodeModule::Node::tagged(uint32_t tag) const {
    for (size_t index = 0; index < items.size(); index += 2)
        if (items[index]->number == tag) return (*this)[index + 1];
    return missing_node;
}

const BitcodeModule::Node& BitcodeModule::named(const std::string& name) const {
    const auto found = named_.find(name);
    return found == named_.end() ? missing_node : found->second;
}

BitcodeModule::BitcodeModule(const ContainerPart& bitcode) {
    Bitstream stream(bitcode, {constants_block, symbol_block, metadata_block, type_block});
    read_types(stream.blocks[type_block], bitcode);
    read_metadata(stream.blocks[metadata_block], integer_values(stream));
    for (const Record& symbol : stream.blocks[symbol_block]) // each begins with the number of its value
        if (!symbol.operands.empty()) symbols_.push_back(record_text(symbol).substr(1));
}

void BitcodeModule::read_types(const std::vector<Record>& records, const ContainerPart& bitcode) {
    enum : uint64_t { count = 1, opaque = 6, pointer = 8, array = 11, vector = 12, name = 19 };
    enum : uint64_t { unnamed_struct = 18, named_struct = 20 };
    types_.resize(records.size()); // at once, since types point at later ones
    std::string next_name;
    auto type = types_.begin();
    for (const Record& record : records) {
        if (record.code == name) next_name = record_text(record);
        if (record.code == name || record.code == count) continue;
        if (record.code == named_struct || record.code == opaque) type->name = std::exchange(next_name, {});
        size_t first = 1;
        size_t end = 0;
        if (record.code == pointer) {
            type->kind = Type::Kind::pointer;
            first = 0;
            end = 1;
        } else if (record.code == array || record.code == vector) {
            type->kind = record.code == array ? Type::Kind::array : Type::Kind::vector;
            type->count = record.operands.empty() ? 0 : record.operands[0];
            end = 2;
        } else if (record.code == named_struct || record.code == unnamed_struct) {
            type->kind = Type::Kind::structure;
            end = record.operands.size();
        }
        for (size_t index = first; index < end; ++index) {
            // Only a pointer may point ahead, so that no type holds itself.
            const size_t known = record.code == pointer ? types_.size() : type - types_.begin();
            bitcode.expect(index < record.operands.size() && record.operands[index] < known);
            type->members.push_back(&types_[record.operands[index]]);
        }
        ++type;
    }
}

void BitcodeModule::read_metadata(const std::vector<Record>& records, const std::vector<uint32_t>& values) {
    enum : uint64_t { string = 1, value = 2, list = 3, name = 4, distinct_list = 5, kind = 6, named_list = 10 };
    nodes_.resize(records.size());
    const auto node_at = [&](uint64_t index) { return index < nodes_.size() ? &nodes_[index] : &missing_node; };
    std::string next_name;
    auto node = nodes_.begin();
    for (const Record& record : records) {
        const std::vector<uint64_t>& operands = record.operands;
        if (record.code == name) next_name = record_text(record);
        if (record.code == named_list)
            for (const uint64_t index : operands) named_[next_name].items.push_back(node_at(index));
        if (record.code == name || record.code == named_list || record.code == kind) continue;

        if (record.code == string) node->text = record_text(record);
        if (record.code == list || record.code == distinct_list)
            for (const uint64_t index : operands) node->items.push_back(node_at(index - 1));
        if (record.code == value && operands.size() == 2 && operands[0] < types_.size()) {
            node->type = &types_[operands[0]];
            node->number = operands[1] < values.size() ? values[operands[1]] : 0;
        }
        ++node;
    }
}

} // namespace frameproof
