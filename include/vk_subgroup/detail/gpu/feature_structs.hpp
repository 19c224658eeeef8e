#pragma once

#include "../../core/feature.hpp"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstring>

/// Finds and measures the structs of a pNext chain, and the features in them, by sType and position.
namespace vksg::detail {

/// A stand-in for any feature struct: an sType, a pNext and as many VkBool32 members as the longest such struct has.
struct FeatureStruct {
    VkStructureType sType{};
    void* pNext = nullptr;
    std::array<VkBool32, sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32)> members{};
};

inline constexpr std::uint32_t meshFeatures = 1000328000, meshFeaturesNV = 1000202000, rayTracingFeatures = 1000347000;

/// The start of any Vulkan struct. The sType is a plain number, since it may be newer than the headers' enum.
struct StructHeader {
    std::uint32_t sType;
    const void* pNext;
};

/// The value at `address`, or zeros if that is null. It is a copy, since a cast would break strict aliasing.
template <class Value>
Value copyFrom(const void* address) {
    Value value{};
    if (address != nullptr) std::memcpy(&value, address, sizeof value);
    return value;
}

inline StructHeader headerOf(const void* anyStruct) { return copyFrom<StructHeader>(anyStruct); }

inline const void* findInChain(const void* chain, std::uint32_t sType) {
    while (chain != nullptr && headerOf(chain).sType != sType) chain = headerOf(chain).pNext;
    return sType != 0 ? chain : nullptr;
}

/// The address of a feature's VkBool32 within a pNext chain, or null if the chain lacks that struct.
inline const char* findMember(const void* chain, MemberPlace place) {
    const auto* found = static_cast<const char*>(findInChain(chain, place.sType));
    return found == nullptr ? nullptr : found + offsetof(FeatureStruct, members) + place.index * sizeof(VkBool32);
}

inline bool isSet(const void* chain, MemberPlace place) { return copyFrom<VkBool32>(findMember(chain, place)) != 0; }

constexpr bool isCore(Feature feature, std::uint32_t vulkanMinor) {
    return describe(feature).coreMinor != 0 && vulkanMinor >= describe(feature).coreMinor;
}

/// The extensions to enable for `feature`, with their dependencies. Unused elements of the array are empty.
constexpr std::array<std::string_view, 3> extensionsFor(Feature feature, std::uint32_t vulkanMinor) {
    if (isCore(feature, vulkanMinor)) return {};
    if (feature != eShaderQuadControl) return {describe(feature).extension};
    return {describe(feature).extension, describe(eShaderMaximalReconvergence).extension,
            vulkanMinor < 2 ? "VK_KHR_vulkan_memory_model" : ""};
}

/// The length of an extension struct that can extend VkDeviceCreateInfo: its sType minus 1,000,000,000, and the number
/// of 32-bit members that follow its pNext. A test compares the lengths with Vulkan's registry.
struct StructLength {
    std::uint32_t sType, members;
};

// clang-format off
/// The device feature structs with a single 32-bit member after pNext, each listed as its sType minus 1,000,000,000.
inline constexpr auto singleMemberStructs = std::to_array<std::uint32_t>({
    44003, 50000, 63000, 66000, 67001, 68001, 102000, 108000, 110000, 116007, 145001, 148000, 154000, 156004, 166000,
    172000, 175000, 189000, 203000, 204000, 205002, 207000, 209000, 215000, 221000, 229000, 232000, 235000, 238000,
    240000, 241000, 248000, 250000, 252000, 253000, 261000, 265000, 267000, 269000, 270000, 275000, 276000, 277007,
    278000, 280000, 281000, 284000, 288000, 292000, 294001, 295000, 295001, 297000, 298000, 300000, 300001, 314007,
    320000, 321000, 323000, 325000, 330000, 332000, 335000, 338000, 339000, 344000, 348013, 351000, 352000, 354000,
    355000, 361000, 369001, 370000, 371001, 372001, 375000, 376000, 381000, 387000, 388000, 390000, 391000, 392000,
    412000, 413000, 417000, 417001, 418000, 420000, 421000, 422000, 424000, 425000, 426000, 427000, 430000, 434000,
    437000, 458000, 460018, 462000, 464000, 465000, 466000, 468000, 470000, 476000, 479002, 480001, 481000, 482000,
    483000, 483008, 484000, 485000, 488000, 490000, 492000, 495000, 497000, 498000, 499000, 504000, 510000, 513004,
    514000, 515000, 518000, 519001, 520000, 521000, 524000, 528000, 529004, 544000, 545000, 546000, 547000, 552004,
    553009, 555000, 556000, 558000, 559000, 562000, 563000, 564000, 568000, 569000, 570000, 574000, 575000, 580001,
    581000, 582000, 584000, 586000, 590000, 596000, 605000, 608000, 609000, 611000, 620000, 627000, 628000, 629000,
    630000, 635000, 637000, 642000, 645001, 662000, 689000});

inline constexpr auto longerStructs = std::to_array<StructLength>({
    {28000, 2}, {53001, 3}, {59000, 55}, {81001, 2}, {82000, 2}, {83000, 4}, {116000, 2}, {120000, 2}, {135009, 2},
    {138000, 2}, {141000, 3}, {150013, 5}, {161001, 20}, {163000, 15}, {164001, 2}, {177000, 3}, {180000, 2},
    {181000, 2}, {190002, 2}, {201000, 2}, {202000, 2}, {208000, 3}, {211000, 3}, {218000, 3}, {225002, 2}, {226003, 3},
    {234000, 2}, {244000, 3}, {249000, 2}, {251000, 3}, {254000, 2}, {257000, 3}, {259000, 6}, {260000, 12},
    {272000, 3}, {273000, 12}, {283000, 4}, {286000, 3}, {287002, 2}, {309000, 14}, {316002, 4}, {326001, 3},
    {327001, 2}, {328000, 5}, {336000, 4}, {340000, 2}, {341000, 2}, {342000, 3}, {347000, 5}, {356000, 2}, {377000, 3},
    {382000, 3}, {386000, 2}, {393000, 2}, {395000, 3}, {396005, 3}, {404000, 2}, {411000, 2}, {416000, 2}, {428000, 3},
    {429008, 2}, {440000, 3}, {451000, 3}, {455000, 31}, {460009, 6}, {491000, 2}, {506000, 2}, {507006, 5},
    {516000, 2}, {527000, 2}, {549000, 2}, {567000, 2}, {572000, 2}, {579000, 3}, {593000, 7}, {659000, 5}});
// clang-format on

/// How many 32-bit members follow the pNext of the struct with this sType; 0 if the struct is unknown.
constexpr std::uint32_t membersOf(std::uint32_t sType) {
    constexpr std::uint32_t firstExtension = 1'000'000'000;
    for (const StructLength core :
         {StructLength{49, 12}, {vulkan12Features, 47}, {vulkan13Features, 15}, {vulkan14Features, 21}}) {
        if (core.sType == sType) return core.members;
    }
    for (const StructLength longer : longerStructs) {
        if (firstExtension + longer.sType == sType) return longer.members;
    }
    return std::count(singleMemberStructs.begin(), singleMemberStructs.end(), sType - firstExtension) != 0 ? 1 : 0;
}

/// The bytes of the struct at `address` in a device's pNext chain; 0 if the struct is unknown, and so cannot be copied.
inline std::size_t sizeOfDeviceStruct(const void* address) {
    const std::uint32_t sType = headerOf(address).sType;
    if (sType == VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO) return sizeof(VkDeviceGroupDeviceCreateInfo);
    return membersOf(sType) == 0 ? 0 : sizeof(StructHeader) + sizeof(VkBool32) * membersOf(sType);
}

} // namespace vksg::detail
