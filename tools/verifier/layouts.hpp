#pragma once

#include "support/scalar.hpp"
#include "verifier/job.hpp"

/// Finding one's way in the type of a buffer.
namespace tools::verifier {

/// A part of a block.
struct Member {
    std::string name; ///< Without the block's. Empty if the module does not name every step to it.
    std::uint64_t offset = 0;
    const sim::Layout* layout = nullptr;
};

/// An address is an unsigned integer here.
ScalarType typeOf(const sim::Layout& scalar);

bool isScalar(const sim::Layout& layout);

/// Two 32-bit integers or one of 64 bits, which may hold an address.
bool mayHoldAddress(const sim::Layout& layout);

/// The array that ends a block. If there is none, it has no layout and starts at the block's end.
Member lastArray(const sim::Layout& block);

/// The scalars outside a block's long arrays, in order: lengths, flags and factors, as opposed to data. With
/// `keepPairs`, two integers that may hold an address stay together.
std::vector<Member> looseScalars(const sim::Layout& block, bool keepPairs = false);

/// By a path such as "lights[3].colour". It has no layout if there is no such member.
Member findMember(const sim::Layout& block, std::string_view path);

/// The type of the memory behind an address. A pointer to something of fixed size may well be the first of many.
sim::Block pointeeBlock(const std::string& name, const sim::Layout& address);

} // namespace tools::verifier
