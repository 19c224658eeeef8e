#pragma once

#include "../images/addressing.hpp"
#include "events.hpp"

namespace vksg::sim {

/// One image operation of one subgroup, taken a descriptor at a time. It turns rows of registers into the columns that
/// images/ works on, and offsets of texels into the Places that the checks work on.
class ImageRow {
public:
    ImageRow(Subgroup& subgroup, const Op& operation);

    /// Goes on to the next lanes that share an image and a sampler. False when there are none.
    /// Throws Refusal if the image's texels cannot be decoded.
    bool next();
    /// Whether those descriptors hold an image, and a sampler if one is needed.
    [[nodiscard]] bool isBound() const { return view != nullptr && (sampler != nullptr || !needsSampler()); }

    /// A word for each lane, or null if the operation lacks the operand.
    const std::uint32_t* operand(std::size_t which);
    /// From now on operand() gives what exact arithmetic would have. False if that makes no difference.
    bool useExactOperands();
    /// The first of a lane's operands that choose the texel and that is undefined, if any is.
    [[nodiscard]] Undefined undefinedAddress(std::uint32_t lane) const;
    /// The lanes in which an operand that chooses the texel is undefined.
    [[nodiscard]] LaneMask undefinedAddresses() const;

    /// For whole coordinates. Lanes that are not among `lanes` are nowhere.
    void locate(images::Words& offsets);
    /// Of those among `lanes` that are somewhere.
    void findPlaces(std::span<const std::uint32_t> offsets, Places& places) const;
    /// Notes how large the image would have had to be for the lanes that locate() left nowhere.
    /// Gives those for which that is out of bounds, which only the end of a texel buffer is.
    LaneMask noteOutside(const images::Words& offsets);
    /// What a lane gets that is out of bounds, or that has nothing bound.
    [[nodiscard]] Undefined outOfBounds(std::uint32_t lane) const;

    /// Sets a result in `lanes`, without marks.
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
    /// Narrows `lanes` to those that name the first one's descriptor, and gives that.
    const Region* takeDescriptor(std::size_t which, std::uint32_t variable);

    LaneMask rest_;
    bool isExact_ = false;
    std::array<images::Words, ImageAccess::eOperandCount> spread_; ///< For operands that all lanes share.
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
