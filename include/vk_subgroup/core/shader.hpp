#pragma once

#include "../detail/hasher.hpp"
#include "capabilities.hpp"
#include "constant.hpp"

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
    eTileShading,          ///< Execution mode TileShadingRateQCOM, under which the driver picks the workgroup.
    eSubgroupSize,         ///< It reads gl_SubgroupSize.
    eSubgroupBuiltIns,     ///< It reads another built-in about subgroups, such as gl_SubgroupID.
    eSplitBarrier,         ///< A barrier's arrive or wait, for which the driver may reserve shared memory.
};

struct EntryPoint {
    std::string name;
    ShaderStage stage;
};

/// The part of a shader that the size constant can change. Shader has the same members.
struct Shape {
    Workgroup workgroup{};
    std::uint32_t clusterSize = 1;
    std::uint64_t sharedMemory = 0;
    std::optional<std::uint32_t> emptyArray{};

    friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// One entry point after specialization. Module::shader() reads it from SPIR-V; it can also be written by hand.
struct Shader {
    /// The `sharedMemory` of a shader that keeps there a type whose size the reader cannot tell.
    static constexpr std::uint64_t unknownMemory = UINT64_MAX;

    /// Hashes of what Module::shader() was given, so that the shader cannot be used with anything else.
    struct Origin {
        std::uint64_t constants = 0;
        std::uint64_t entryPoint = 0;

        friend constexpr bool operator==(Origin, Origin) = default;
    };

    ShaderStage stage = VK_SHADER_STAGE_COMPUTE_BIT;
    std::uint32_t spirvVersion = 0; ///< With 0, a plan promises only what holds in every version that the device takes.
    Workgroup workgroup{};          ///< Compute, task and mesh only. A 0 is rejected.
    std::uint32_t clusterSize = 1;  ///< The largest that may run; 0 if one is undefined or no power of two.
    OperationFlags operations = 0;  ///< Those that this entry point can execute.
    OperationFlags declaredOperations = 0; ///< Those that its module declares, which bind even if unused.
    FeatureSet features{};                 ///< Needed beyond what the operations and uses imply.
    EnumSet<Use> uses{};
    std::uint64_t sharedMemory = 0;            ///< In bytes.
    std::optional<std::uint32_t> emptyArray{}; ///< A specialization constant that leaves an array no valid length.

    /// With a size constant, the shape at each size. See shapesBySize().
    std::optional<std::array<Shape, 8>> shapeBySize{};
    /// Without one, `clusterSize` at each value of gl_SubgroupSize, if the shader guards its clusters with that.
    std::optional<std::array<std::uint32_t, 8>> clusterBySize{};

    /// For each axis of the workgroup, the specialization constant that it depends on.
    std::array<std::optional<std::uint32_t>, 3> workgroupConstants{};
    std::optional<Origin> origin{};
    /// Whether `uses` and `clusterSize` leave nothing out. Otherwise a shader that uses subgroups is taken to read
    /// gl_SubgroupSize, and one with clustered operations must give a `clusterSize` above 1.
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

/// Tabulates `shapeAt(size)` for Shader::shapeBySize.
template <std::invocable<SubgroupSize> ShapeAt>
[[nodiscard]] constexpr std::array<Shape, 8> shapesBySize(ShapeAt shapeAt) {
    std::array<Shape, 8> shapes{};
    for (const SubgroupSize size : SizeSet::all()) shapes[size.log2()] = shapeAt(size);
    return shapes;
}

namespace detail {

/// The order of the constants does not count. A size constant's width, which only a module knows, goes with the name.
constexpr Shader::Origin originOf(std::string_view entryName, Constants constants) {
    Shader::Origin origin{.entryPoint = Hasher{}.addLetters(entryName).value()};
    for (const Constant& one : constants) {
        origin.constants += Hasher{}.add({one.id, one.isSize() ? 0U : one.bytes, one.bits}).summand();
        if (one.isSize()) origin.entryPoint += Hasher{}.add({one.id, one.bytes}).summand();
    }
    return origin;
}

constexpr bool hasWorkgroup(VkShaderStageFlagBits stage) {
    return has(VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT, stage);
}

constexpr bool mayReadSize(const Shader& shader) {
    return shader.isComplete ? shader.uses.contains(Use::eSubgroupSize) : shader.usesSubgroups();
}

constexpr bool usesMatrices(const Shader& shader) {
    return shader.uses.containsAny({Use::eSubgroupMatrix, Use::eWorkgroupMatrix});
}

} // namespace detail
} // namespace vksg
