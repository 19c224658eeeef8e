#pragma once

#include "../core/shader.hpp"
#include "../support/small_vector.hpp"
#include "expression.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vksg {

struct EntryPoint {
    std::string name;
    VkShaderStageFlagBits stage;
};

struct SpecConstant {
    enum class Kind : std::uint8_t { eBool, eInteger, eFloat };

    std::uint32_t specId = 0;
    std::uint32_t bytes = 4; ///< What a VkSpecializationMapEntry for it must have.
    Kind kind = Kind::eInteger;
};

namespace detail {

using WorkgroupNodes = std::array<NodeIndex, 3>;

using SpecConstants = SmallVector<SpecConstant, 4>;

struct IndexRange {
    std::uint32_t first = 0;
    std::uint32_t last = 0; // One past the end.
};

struct FunctionSummary {
    VkSubgroupFeatureFlags operations = 0;
    EnumSet<Use> uses{};     // Those of its code, which bind its callers too.
    EnumSet<Use> modeUses{}; // Those of its execution modes.
    IndexRange callees{};
    IndexRange clusters{};
    std::optional<Workgroup> localSize{};
    std::optional<WorkgroupNodes> localSizeId{};
};

struct EntrySummary {
    std::uint32_t function = 0;
    bool isMeshShadingNV = false;
};

/// All that is kept of a module. It does not refer to the words.
struct ModuleSummary {
    std::uint32_t version = 0;

    // These bind every entry point, whether or not it reaches the code.
    VkSubgroupFeatureFlags declaredOperations = 0;
    FeatureSet features{};
    EnumSet<Use> uses{};
    SmallVector<WorkgroupNodes, 1> builtInSizes;
    Indices matrixScopes;

    std::vector<EntryPoint> entryPoints;
    SmallVector<EntrySummary, 1> entries; // In step with entryPoints.
    SmallVector<FunctionSummary, 3> functions;
    Indices callees; // Indices into functions.
    Indices clusters;

    Nodes nodes;
    SpecConstants specConstants; // Several may share an id.
};

} // namespace detail
} // namespace vksg
