#pragma once

#include "capabilities.hpp"
#include "enum_set.hpp"
#include "feature.hpp"
#include "size.hpp"

#include <vulkan/vulkan_core.h>

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>

namespace vksg {

/// A SPIR-V version, encoded as in a module's header.
[[nodiscard]] constexpr std::uint32_t spirvVersion(std::uint32_t majorVersion, std::uint32_t minorVersion) {
    return majorVersion << 16U | minorVersion << 8U;
}

/// Something in a shader's code that has rules of its own.
enum class Use : std::uint8_t {
    eSubgroupMatrix,       ///< A KHR cooperative matrix of Subgroup scope.
    eWorkgroupMatrix,      ///< One of Workgroup scope.
    eDynamicBroadcast,     ///< A broadcast from a lane that is no constant.
    eDynamicQuadBroadcast, ///< The same within a quad.
    eUniformControlFlow,   ///< Execution mode SubgroupUniformControlFlowKHR.
    eMaximalReconvergence, ///< Execution mode MaximallyReconvergesKHR.
    eDerivativeQuads,      ///< Execution mode DerivativeGroupQuadsKHR.
    eDerivativeLinear,     ///< Execution mode DerivativeGroupLinearKHR.
    eRayRepack,            ///< A trace, call, report or reorder, which may move the invocation to another subgroup.
    eMeshShadingNV,        ///< The NV task or mesh execution model, which has limits of its own.
};

/// The part of a shader that the size constant can change.
struct Shape {
    Workgroup workgroup{};
    std::uint32_t clusterSize = 1;

    friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// One entry point after specialization. Module::shader() reads it from SPIR-V; it can also be written by hand.
struct Shader {
    VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    std::uint32_t spirvVersion = vksg::spirvVersion(1, 3);
    Workgroup workgroup{};                         ///< Compute, task and mesh only. A 0 is rejected.
    std::uint32_t clusterSize = 1;                 ///< The largest in use; 0 if one is unknown or no power of two.
    VkSubgroupFeatureFlags operations = 0;         ///< Those that this entry point can execute.
    VkSubgroupFeatureFlags declaredOperations = 0; ///< Those that its module declares, which bind even if unused.
    FeatureSet features{};                         ///< Needed beyond what the operations and uses imply.
    EnumSet<Use> uses{};

    /// With a size constant, replaces `workgroup` and `clusterSize`: one shape for each size. See shapesBySize().
    std::optional<std::array<Shape, 8>> shapeBySize{};

    friend constexpr bool operator==(const Shader&, const Shader&) = default;
};

/// Tabulates `shapeAt(size)` for Shader::shapeBySize.
template <std::invocable<SubgroupSize> ShapeAt>
[[nodiscard]] constexpr std::array<Shape, 8> shapesBySize(ShapeAt shapeAt) {
    std::array<Shape, 8> shapes{};
    for (const SubgroupSize size : SizeSet::all()) shapes[size.log2()] = shapeAt(size);
    return shapes;
}

namespace detail {

/// From SPIR-V 1.6 on, the size may vary and subgroups are full without any flag.
constexpr bool isSpirv16(const Shader& shader) { return shader.spirvVersion >= spirvVersion(1, 6); }

constexpr bool usesMatrices(const Shader& shader) {
    return !(shader.uses & EnumSet<Use>{Use::eSubgroupMatrix, Use::eWorkgroupMatrix}).empty();
}

/// x * y * z, saturating: three 32-bit factors can overflow 64 bits.
constexpr std::uint64_t invocations(const Workgroup& workgroup) {
    const std::uint64_t plane = std::uint64_t{workgroup[0]} * workgroup[1];
    const bool overflows = plane > UINT32_MAX && workgroup[2] > UINT64_MAX / plane;
    return overflows ? UINT64_MAX : plane * workgroup[2];
}

} // namespace detail
} // namespace vksg
