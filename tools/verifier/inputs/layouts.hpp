#pragma once

#include "support/scalar.hpp"
#include "verifier/job.hpp"

#include <algorithm>

namespace tools::verifier {

/// A member of a buffer or push constant block, at any depth of nesting.
struct Member {
    std::string name; ///< The path in the block, such as "lights[3].colour", or empty if a name is missing.
    std::uint64_t offset = 0;
    const sim::Layout* layout = nullptr;

    /// The byte stride of the member's elements if it is an array, or else 1.
    [[nodiscard]] std::uint64_t stride() const { return layout != nullptr && layout->stride != 0 ? layout->stride : 1; }
    [[nodiscard]] bool isRuntimeArray() const { return layout != nullptr && layout->length == 0; }
};

inline constexpr ScalarType oneByte{ScalarType::Kind::eUnsigned, 1};

/// The type of a scalar, where an address counts as an unsigned integer.
ScalarType typeOf(const sim::Layout& scalar);
bool isScalar(const sim::Layout& layout);
/// Whether a type is an address, a 64-bit integer or a pair of 32-bit integers.
bool mayHoldAddress(const sim::Layout& layout);

/// Returns a block's last member if that is an array, or else a Member with no layout at the end of the block.
Member lastArray(const sim::Layout& block);
/// Returns a type's scalars that are outside long or runtime arrays, in order. Such scalars tend to be lengths, flags
/// and factors. With `keepPairs`, a uvec2 or the like, which may hold an address, is returned as one member.
std::vector<Member> singleScalars(const sim::Layout& type, bool keepPairs = false);
/// Finds a member by a path such as "lights[3].colour". The result has no layout if there is no such member.
Member findMember(const sim::Layout& block, std::string_view path);

/// Returns the type of an array of `element`. A `length` of 0 gives a runtime array.
sim::Layout arrayOf(const sim::Layout& element, std::uint64_t length);
/// Returns a block whose only member, `name`, is an array that fills the buffer.
sim::Block blockOfMany(const std::string& name, const sim::Layout& element);
/// Returns a buffer type for what a device address points to. A pointee of fixed size is made into a runtime array.
sim::Block pointeeBlock(const std::string& name, const sim::Layout& address);

} // namespace tools::verifier
