#pragma once

#include "../images/addressing.hpp"
#include "events.hpp"

namespace vksg::sim {

/// One image operation of one subgroup, taken one descriptor at a time. It passes registers to the functions in
/// images/, and turns the offsets of texels into the Places that the checks need.
class ImageRow {
public:
    ImageRow(Subgroup& subgroup, const Op& operation);

    /// Goes on to the next lanes that share an image and a sampler. False when there are none.
    /// Throws Refusal if the image's texels cannot be decoded.
    bool next();
    /// Whether the current descriptors hold an image, and a sampler if one is needed.
    [[nodiscard]] bool isBound() const { return view != nullptr && (sampler != nullptr || !needsSampler()); }

    /// Gives each lane's value of one of ImageAccess's operands, or null if the operation lacks that operand.
    const std::uint32_t* operand(std::size_t which);
    /// Makes operand() give the values of exact arithmetic. Returns false if no coordinate has a rounding error.
    bool useExactOperands();
    /// Why a lane's coordinates, level or descriptor index are undefined, if any of them is.
    [[nodiscard]] Undefined undefinedAddress(std::uint32_t lane) const;
    /// The lanes in which an operand that chooses the texel is undefined.
    [[nodiscard]] LaneMask undefinedAddresses() const;

    /// Finds each lane's texel from integer coordinates. A lane outside the image or `lanes` gets images::nowhere.
    void locate(images::Words& offsets);
    /// Fills in `places` for the lanes whose offset is not images::nowhere.
    void findPlaces(std::span<const std::uint32_t> offsets, Places& places) const;
    /// Records how large the image would have had to be for the lanes that fell outside it. Returns those lanes if the
    /// image is a texel buffer, where such an access is out of bounds, and otherwise none.
    LaneMask noteOutside(const images::Words& offsets);
    /// The undefined value that a lane reads if it is out of bounds, or if nothing is bound.
    [[nodiscard]] Undefined outOfBounds(std::uint32_t lane) const;

    /// Sets one result of the operation to defined values, in the lanes of the current descriptor.
    void setResult(std::size_t index, const images::Words& words) const;

    Subgroup& group;
    const Op& op;
    const Access& access;
    const ImageType& type;

    LaneMask lanes;
    const Region* region = nullptr;
    const ImageView* view = nullptr;
    const Sampler* sampler = nullptr;

private:
    [[nodiscard]] bool needsSampler() const { return access.image.reading != ImageAccess::Reading::eFetch; }
    [[nodiscard]] Slot slotOf(std::size_t which) const { return op.in[access.image.operands[which] - 1U]; }
    [[nodiscard]] std::span<const Slot> address() const;
    /// Narrows `lanes` to those that index the same descriptor as the first, and returns that descriptor's region.
    const Region* takeDescriptor(std::size_t which, std::uint32_t variable);

    LaneMask rest_;
    bool isExact_ = false;
    std::array<images::Words, ImageAccess::eOperandCount> spread_; ///< Buffers for the results of operand().
};

/// The index of the scalar in a texel that holds a component. Format::scalarBytes() is the size of those scalars.
inline std::size_t scalarOf(const Format& format, std::size_t component) {
    return format.components[component].firstBit / std::max(8 * format.scalarBytes(), 8U);
}

/// Whether a format stores the very bits that the shader gives for a component.
inline bool keepsBits(const Format& format) { return format.components[0].bits == 32 && !format.is64Bit; }

inline std::uint64_t scalarBits(const Format& format, const std::byte* texel, std::size_t index) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, texel + index * format.scalarBytes(), format.scalarBytes());
    return bits;
}

} // namespace vksg::sim
