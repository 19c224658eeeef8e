#pragma once

#include "support/scalar.hpp"
#include "verifier/job.hpp"

#include <algorithm>

namespace tools::verifier {

/// A member of a buffer or push constant block, at any depth of nesting.
struct Member {
    std::string name; ///< The path within the block, or empty if the module does not name every step of it.
    std::uint64_t offset = 0;
    const sim::Layout* layout = nullptr;

    /// The distance between an array's elements, which is 1 if there is no array.
    [[nodiscard]] std::uint64_t stride() const { return layout != nullptr && layout->stride != 0 ? layout->stride : 1; }
    [[nodiscard]] bool isRuntimeArray() const { return layout != nullptr && layout->length == 0; }
};

inline constexpr ScalarType oneByte{ScalarType::Kind::eUnsigned, 1};

/// The type of a scalar, where an address counts as an unsigned integer.
ScalarType typeOf(const sim::Layout& scalar);
bool isScalar(const sim::Layout& layout);
/// Whether a type is an address, a 64-bit integer or a pair of 32-bit integers.
bool mayHoldAddress(const sim::Layout& layout);

/// Returns the array that is a block's last member. If there is none, the layout is null and the offset is the size.
Member lastArray(const sim::Layout& block);
/// The scalars outside a type's long arrays, in order: lengths, flags and factors, as opposed to data. With
/// `keepPairs`, two integers that may hold an address stay together.
std::vector<Member> singleScalars(const sim::Layout& type, bool keepPairs = false);
/// Finds a member by a path such as "lights[3].colour". The result has no layout if there is no such member.
Member findMember(const sim::Layout& block, std::string_view path);

/// Returns an array type. A `length` of 0 leaves the length to the buffer's size.
sim::Layout arrayOf(const sim::Layout& element, std::uint64_t length);
/// Returns a block whose only member, `name`, is an array that fills the buffer.
sim::Block blockOfMany(const std::string& name, const sim::Layout& element);
/// Returns the type of the memory behind an address. A pointee of fixed size may be the first element of an array.
sim::Block pointeeBlock(const std::string& name, const sim::Layout& address);

} // namespace tools::verifier
