#pragma once

#include "../core/shader.hpp"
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
    std::optional<WorkgroupNodes> localSize{};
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
    std::vector<WorkgroupNodes> builtInSizes;
    std::vector<NodeIndex> matrixScopes;

    std::vector<EntryPoint> entryPoints;
    std::vector<EntrySummary> entries; // In step with entryPoints.
    std::vector<FunctionSummary> functions;
    std::vector<std::uint32_t> callees; // Indices into functions.
    std::vector<NodeIndex> clusters;

    std::vector<Node> nodes;
    std::vector<SpecConstant> specConstants; // Several may share an id.
};

} // namespace detail
} // namespace vksg
