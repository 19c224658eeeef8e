#pragma once

#include "../images/addressing.hpp"
#include "events.hpp"

namespace vksg::sim {

/// Executes one image operation for a subgroup, one descriptor at a time. It passes the lanes' operands to the sampling
/// and format code, and converts the resulting texel offsets into the addresses that the race check needs.
class ImageRow {
public:
    ImageRow(Subgroup& subgroup, const Op& operation);

    /// Advances to the next set of lanes that use the same image and sampler, or returns false if none is left. Throws
    /// Refusal if the image's texels cannot be decoded.
    bool next();
    /// Whether the current descriptors hold an image, and a sampler if one is needed.
    [[nodiscard]] bool isBound() const { return view != nullptr && (sampler != nullptr || !needsSampler()); }

    /// Returns each lane's value of the operand `which`, such as ImageAccess::eLod, or null if the operation lacks it.
    const std::uint32_t* operand(std::size_t which);
    /// Makes operand() return values corrected for rounding errors. Returns false if no coordinate has such an error.
    bool useExactOperands();
    /// Why a lane's coordinates, level or descriptor index are undefined, if any of them is.
    [[nodiscard]] Undefined undefinedAddress(std::uint32_t lane) const;
    /// The lanes in which an operand that chooses the texel is undefined.
    [[nodiscard]] LaneMask undefinedAddresses() const;

    /// Returns the offset and extent of the mip level that each lane accesses.
    images::Levels levels() { return {*view, {images::orZeros(operand(ImageAccess::eLod)), group.lanes()}}; }
    /// Computes each lane's texel byte offset: UINT32_MAX if it is inactive, outside the image or uses another image.
    void locate(images::Words& offsets);
    /// Fills in `places` with the lanes' texel byte offsets, leaving out the lanes that access no texel.
    void findPlaces(std::span<const std::uint32_t> offsets, Places& places) const;
    /// Records the image size that would have contained every lane's texel. For a texel buffer, returns the lanes that
    /// are out of bounds. For any other image it returns no lanes, since an access outside one is not an error.
    LaneMask noteOutside(const images::Words& offsets);
    /// Describes the undefined value that a lane reads when it is out of bounds, or when no image is bound.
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
    /// Keeps in `lanes` only those with the same descriptor index as the first lane. Returns that descriptor's memory.
    const Region* takeDescriptor(std::size_t which, std::uint32_t variable);

    LaneMask rest_;
    bool isExact_ = false;
    std::array<images::Words, ImageAccess::eOperandCount> spread_; ///< Scratch arrays that operand() returns.
};

/// Views a texel as an array of scalars of Format::scalarBytes() each, and returns the index that holds `component`.
inline std::size_t scalarOf(const Format& format, std::size_t component) {
    return format.components[component].firstBit / std::max(8 * format.scalarBytes(), 8U);
}

/// Whether a format stores a component's 32 bits exactly as the shader gives them, with no conversion.
inline bool keepsBits(const Format& format) { return format.components[0].bits == 32 && !format.is64Bit; }

inline std::uint64_t scalarBits(const Format& format, const std::byte* texel, std::size_t index) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, texel + index * format.scalarBytes(), format.scalarBytes());
    return bits;
}

} // namespace vksg::sim
