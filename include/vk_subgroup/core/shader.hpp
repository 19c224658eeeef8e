#pragma once

#include "../detail/hasher.hpp"
#include "capabilities.hpp"
#include "constant.hpp"

namespace vksg {

/// A SPIR-V version, encoded as in a module's header.
[[nodiscard]] constexpr std::uint32_t spirvVersion(std::uint32_t majorVersion, std::uint32_t minorVersion) {
    return majorVersion << 16U | minorVersion << 8U;
}

/// A SPIR-V instruction, type, built-in or execution mode whose use brings extra Vulkan rules to bear on a shader.
enum class Use : std::uint8_t {
    eSubgroupMatrix,       ///< A KHR cooperative matrix of Subgroup scope.
    eWorkgroupMatrix,      ///< A KHR cooperative matrix of Workgroup scope.
    eDynamicBroadcast,     ///< A subgroup broadcast whose lane index is not a constant.
    eDynamicQuadBroadcast, ///< A quad broadcast whose lane index is not a constant.
    eUniformControlFlow,   ///< Execution mode SubgroupUniformControlFlowKHR.
    eMaximalReconvergence, ///< Execution mode MaximallyReconvergesKHR.
    eDerivativeQuads,      ///< Execution mode DerivativeGroupQuadsKHR.
    eDerivativeLinear,     ///< Execution mode DerivativeGroupLinearKHR.
    eRayRepack,            ///< A ray tracing instruction that may move the invocation to another subgroup.
    eMeshShadingNV,        ///< The NV task or mesh execution model, which has limits of its own.
    eTileShading,          ///< Execution mode TileShadingRateQCOM, under which the driver picks the workgroup.
    eSubgroupSize,         ///< The built-in gl_SubgroupSize.
    eSubgroupBuiltIns,     ///< Any other built-in about subgroups, such as gl_SubgroupID.
    eSplitBarrier,         ///< A split barrier's arrive or wait, for which the driver may reserve shared memory.
};

struct EntryPoint {
    std::string name;
    ShaderStage stage;
};

/// A shader's properties at one subgroup size, which vary if that size is written to a specialization constant.
struct Shape {
    Workgroup workgroup{};
    std::uint32_t clusterSize = 1;
    std::uint64_t sharedMemory = 0;
    std::optional<std::uint32_t> emptyArray{};

    friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// The subgroup-related properties of one specialized entry point, reflected from SPIR-V or written by hand.
struct Shader {
    /// The value of `sharedMemory` for a shader that has a shared variable of unknown size.
    static constexpr std::uint64_t unknownMemory = UINT64_MAX;

    /// Hashes of the constants and entry point that a shader was reflected with, to detect its use with different ones.
    struct Origin {
        std::uint64_t constants = 0;
        std::uint64_t entryPoint = 0;

        friend constexpr bool operator==(Origin, Origin) = default;
    };

    ShaderStage stage = VK_SHADER_STAGE_COMPUTE_BIT;
    std::uint32_t spirvVersion = 0;        ///< As in a module's header. 0 means unknown, so any version is allowed for.
    Workgroup workgroup{};                 ///< The local size, which compute, task and mesh shaders must give.
    std::uint32_t clusterSize = 1;         ///< The largest ClusterSize in live code; 0 if any is invalid.
    OperationFlags operations = 0;         ///< The subgroup operations that this entry point can execute.
    OperationFlags declaredOperations = 0; ///< All subgroup operations in the module, which the device must have.
    FeatureSet features{};                 ///< Needed features that `operations` and `uses` do not already imply.
    EnumSet<Use> uses{};
    std::uint64_t sharedMemory = 0;            ///< The shader's shared memory use, in bytes.
    std::optional<std::uint32_t> emptyArray{}; ///< The id of a spec constant that makes an array's length invalid.

    /// If a specialization constant receives the subgroup size: the properties that depend on it, by log2 of the size.
    std::optional<std::array<Shape, 8>> shapeBySize{};
    /// If the shader reads gl_SubgroupSize: the largest ClusterSize in live code, indexed by log2 of that built-in.
    std::optional<std::array<std::uint32_t, 8>> clusterBySize{};

    /// For each axis of the workgroup, the specialization constant that it depends on.
    std::array<std::optional<std::uint32_t>, 3> workgroupConstants{};
    std::optional<Origin> origin{};
    /// Whether `uses` and `clusterSize` are known to be complete, as after reflection. If not, a shader with subgroups
    /// is assumed to read gl_SubgroupSize, and one with clustered operations must give a `clusterSize` above 1.
    bool isComplete = false;

    /// Whether what the shader computes can depend on the subgroup size.
    [[nodiscard]] constexpr bool usesSubgroups() const {
        using enum Feature;
        using enum Use;
        return operations != 0 ||
               uses.containsAny({eSubgroupSize, eSubgroupBuiltIns, eSubgroupMatrix, eWorkgroupMatrix}) ||
               features.containsAny({eSubgroupBallotEXT, eSubgroupVoteEXT, eSubgroupBallotAMD, eCooperativeMatrixNV});
    }

    friend constexpr bool operator==(const Shader&, const Shader&) = default;
};

/// Calls `shapeAt` for each subgroup size from 1 to 128, and returns the results indexed by log2 of the size.
[[nodiscard]] constexpr std::array<Shape, 8> shapesBySize(std::invocable<SubgroupSize> auto shapeAt) {
    std::array<Shape, 8> shapes{};
    for (const SubgroupSize size : SizeSet::all()) shapes[size.log2()] = shapeAt(size);
    return shapes;
}

namespace detail {

using enum Use;

/// Hashes an entry point's name and its specialization constants. The order of the constants does not matter.
constexpr Shader::Origin originOf(std::string_view entryName, Constants constants) {
    Shader::Origin origin{.entryPoint = Hasher{}.addText(entryName).value()};
    for (const Constant& one : constants) {
        origin.constants += Hasher{}.add({one.id, one.isSize() ? 0U : one.bytes, one.bits}).mixed();
        if (one.isSize()) origin.entryPoint += Hasher{}.add({one.id, one.bytes}).mixed();
    }
    return origin;
}

constexpr bool hasWorkgroup(VkShaderStageFlagBits stage) {
    return has(VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT, stage);
}

constexpr bool usesMatrices(const Shader& code) { return code.uses.containsAny({eSubgroupMatrix, eWorkgroupMatrix}); }

} // namespace detail
} // namespace vksg
