#pragma once

#include "../core/error.hpp"
#include "expression.hpp"
#include "summary.hpp"

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

/// The caller's specialization constants: their rules, their values, and a copy that owns them.
namespace vksg::detail {

inline std::span<const VkSpecializationMapEntry> entriesOf(const VkSpecializationInfo& info) {
    return {info.pMapEntries, info.pMapEntries == nullptr ? 0 : info.mapEntryCount};
}

inline const VkSpecializationMapEntry* findEntry(const VkSpecializationInfo& info, std::uint32_t id) {
    for (const VkSpecializationMapEntry& entry : entriesOf(info)) {
        if (entry.constantID == id) return &entry;
    }
    return nullptr;
}

/// The rules that hold whatever the shader. The functions below rely on them.
inline Verdict checkEntries(const VkSpecializationInfo& info) {
    if (info.mapEntryCount != entriesOf(info).size()) {
        return Obstacle{.code = ErrorCode::eConstantOutsideData,
                        .vuid = "VUID-VkSpecializationInfo-pMapEntries-parameter",
                        .problem = "mapEntryCount is {found}, but pMapEntries is null",
                        .remedy = "Point it at the entries",
                        .found = info.mapEntryCount};
    }
    const std::size_t dataSize = info.pData == nullptr ? 0 : info.dataSize;
    for (const VkSpecializationMapEntry& entry : entriesOf(info)) {
        if (entry.offset >= dataSize || entry.size > dataSize - entry.offset) {
            return Obstacle{
                .code = ErrorCode::eConstantOutsideData,
                .vuid = entry.offset >= dataSize ? "VUID-VkSpecializationInfo-offset-00773"
                                                 : "VUID-VkSpecializationInfo-pMapEntries-00774",
                .problem =
                    "Specialization constant {id}, at offset {found}, does not lie within the {allowed} bytes of data",
                .remedy = "Correct the entry's offset and size, or dataSize",
                .found = entry.offset,
                .allowed = dataSize,
                .id = entry.constantID};
        }
        if (findEntry(info, entry.constantID) != &entry) {
            return Obstacle{.code = ErrorCode::eConstantRepeated,
                            .vuid = "VUID-VkSpecializationInfo-constantID-04911",
                            .problem = "Specialization constant {id} is given twice",
                            .remedy = "Keep one entry",
                            .id = entry.constantID};
        }
    }
    return {};
}

inline Verdict checkConstants(const VkSpecializationInfo& info, std::optional<std::uint32_t> sizeConstant,
                              const SpecConstants& declared) {
    if (auto obstacle = checkEntries(info)) return obstacle;
    if (sizeConstant && findEntry(info, *sizeConstant) != nullptr) {
        return Obstacle{.code = ErrorCode::eConstantRepeated,
                        .problem = "Specialization constant {id} is given a value and is also the size constant",
                        .remedy = "Leave it out of specialize(): the chosen size goes there",
                        .id = *sizeConstant};
    }
    std::uint32_t sizeBytes = 0;
    for (const SpecConstant& constant : declared) {
        if (constant.specId == sizeConstant) {
            if (constant.kind != SpecConstant::Kind::eInteger || (sizeBytes != 0 && sizeBytes != constant.bytes)) {
                return Obstacle{
                    .code = ErrorCode::eSizeConstantNotInteger,
                    .problem =
                        "Specialization constant {id} cannot hold the subgroup size: it is not of one integer type",
                    .remedy = "Pass the id of an integer constant to sizeConstant()",
                    .id = constant.specId};
            }
            sizeBytes = constant.bytes;
        }
        const VkSpecializationMapEntry* entry = findEntry(info, constant.specId);
        if (entry != nullptr && entry->size != constant.bytes) {
            return Obstacle{
                .code = ErrorCode::eConstantWrongSize,
                .vuid = "VUID-VkSpecializationMapEntry-constantID-00776",
                .problem =
                    "Specialization constant {id} is given {found} bytes, but its type in the shader has {allowed}",
                .remedy = "Pass a value of the shader's type; a bool takes 4 bytes",
                .found = entry->size,
                .allowed = constant.bytes,
                .id = constant.specId};
        }
    }
    return {};
}

inline const std::byte* bytesOf(const VkSpecializationInfo& info, const VkSpecializationMapEntry& entry) {
    return static_cast<const std::byte*>(info.pData) + entry.offset;
}

/// Calls `action` with a zero of the unsigned type that has `bytes` bytes; 4 stands in for any odd number.
template <class Action>
auto withUnsignedType(std::size_t bytes, Action action) {
    if (bytes == 1) return action(std::uint8_t{});
    if (bytes == 2) return action(std::uint16_t{});
    if (bytes == 8) return action(std::uint64_t{});
    return action(std::uint32_t{});
}

inline Value valueOf(const VkSpecializationInfo& info, std::uint32_t id) {
    const VkSpecializationMapEntry* entry = findEntry(info, id);
    if (entry == nullptr) return std::nullopt;
    return withUnsignedType(entry->size, [&](auto value) -> Value {
        if (entry->size != sizeof value) return std::nullopt;
        std::memcpy(&value, bytesOf(info, *entry), sizeof value);
        return value;
    });
}

/// Specialization constants that own their bytes.
class OwnedConstants {
public:
    /// Replaces an earlier value of the same id.
    void set(std::uint32_t id, const void* value, std::size_t size) {
        // Drivers read the values in place, so each is aligned for the widest type.
        const std::size_t slot = data_.size();
        data_.growTo(slot + 1 + (size == 0 ? 0 : (size - 1) / sizeof data_[0]));
        std::memcpy(&data_[slot], value, size);
        VkSpecializationMapEntry* entry = entries_.begin();
        while (entry != entries_.end() && entry->constantID != id) ++entry;
        (entry == entries_.end() ? entries_.append()
                                 : *entry) = {id, static_cast<std::uint32_t>(slot * sizeof data_[0]), size};
    }

    /// `info` must have passed checkEntries().
    void setAll(const VkSpecializationInfo& info) {
        for (const VkSpecializationMapEntry& entry : entriesOf(info))
            set(entry.constantID, bytesOf(info, entry), entry.size);
    }

    /// Points into this object, until its next change.
    [[nodiscard]] VkSpecializationInfo view() const {
        return {static_cast<std::uint32_t>(entries_.size()), entries_.begin(), data_.size() * sizeof data_[0],
                data_.begin()};
    }

private:
    SmallVector<VkSpecializationMapEntry, 4> entries_;
    SmallVector<std::uint64_t, 4> data_;
};

} // namespace vksg::detail
