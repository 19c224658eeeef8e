#pragma once

#include "wish.hpp"

#include <cstdint>
#include <ostream>

/// Enough of each input to reproduce a fault from its report.
namespace vksg {

inline std::ostream& operator<<(std::ostream& out, const EnabledCapabilities& caps) {
    const Capabilities& device = caps.supported;
    out << "Vulkan 1." << VK_API_VERSION_MINOR(device.apiVersion) << ", vendor " << device.vendorID << ", driver "
        << device.driverID << ", size " << device.subgroupSize << " in stages " << device.supportedStages << ", "
        << device.minSubgroupSize << ".." << device.maxSubgroupSize << " in stages "
        << device.requiredSubgroupSizeStages << ", " << device.maxComputeWorkgroupSubgroups << " subgroups";
    for (const Feature feature :
         device.features& FeatureSet{Feature::eSubgroupSizeControl, Feature::eComputeFullSubgroups}) {
        out << ", " << toString(feature) << (caps.enabled.contains(feature) ? " on" : " off");
    }
    return out;
}

inline std::ostream& operator<<(std::ostream& out, const Shader& shader) {
    out << "stage " << shader.stage << ", SPIR-V 1." << (shader.spirvVersion >> 8U & 0xFFU) << ", "
        << shader.workgroup[0] << "x" << shader.workgroup[1] << "x" << shader.workgroup[2] << ", cluster "
        << shader.clusterSize << ", operations " << shader.operations << ", shared " << shader.sharedMemory;
    for (const Use use : shader.uses) out << ", use " << static_cast<int>(use);
    return out << (shader.shapeBySize ? ", shaped by the size" : "");
}

inline std::ostream& operator<<(std::ostream& out, const Controls& controls) {
    out << "{";
    if (controls.requiredSize) out << " size " << *controls.requiredSize;
    return out << (controls.allowVarying ? " vary" : "") << (controls.requireFull ? " full" : "") << " }";
}

} // namespace vksg

namespace proof {

inline std::ostream& operator<<(std::ostream& out, const Wish& wish) {
    out << "Request{}";
    if (wish.required) out << ".requireSize(" << *wish.required << ")";
    if (wish.between) out << ".sizeBetween(" << wish.between->smallest << ", " << wish.between->largest << ")";
    for (const std::uint32_t lanes : wish.listed) out << ".sizeIn(.., " << lanes << ")";
    for (const std::uint32_t lanes : wish.preferred) out << ".preferSize(" << lanes << ")";
    if (wish.clamp) out << ".clampSize(" << *wish.clamp << ")";
    return out << (wish.any ? ".anySize()" : "") << (wish.full ? ".fullSubgroups()" : "")
               << (wish.constant ? ".sizeConstant(0)" : "");
}

} // namespace proof
