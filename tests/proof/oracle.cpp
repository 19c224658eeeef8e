#include "oracle.hpp"

#include <bit>
#include <cstddef>
#include <optional>

namespace proof {
namespace {

using vksg::Feature;
using vksg::Use;

bool isSize(std::uint32_t lanes) { return std::has_single_bit(lanes) && lanes <= 128; }

/// A reported size that is none, such as 0, is unknown, and nothing is known to be a multiple of it.
bool isMultiple(std::uint32_t number, std::uint32_t size) { return isSize(size) && number % size == 0; }

bool reportsRange(const vksg::Capabilities& device) {
    return isSize(device.minSubgroupSize) && isSize(device.maxSubgroupSize) &&
           device.minSubgroupSize <= device.maxSubgroupSize;
}

/// MoltenVK reports 32 as the only size of AMD's GPUs, also of those that run 64.
bool mayBeWiderThanReported(const vksg::Capabilities& device) {
    return device.driverID == VK_DRIVER_ID_MOLTENVK && device.vendorID == 0x1002 && device.subgroupSize == 32 &&
           (!reportsRange(device) || (device.minSubgroupSize == 32 && device.maxSubgroupSize == 32));
}

/// What the driver may really run when nothing pins a size; nothing if its report does not tell.
std::optional<Sizes> widthsOf(const vksg::Capabilities& device) {
    const std::uint32_t usual = device.subgroupSize;
    if (mayBeWiderThanReported(device)) return Sizes{32, 64};
    if (reportsRange(device)) {
        if (usual == 0) return Sizes{device.minSubgroupSize, device.maxSubgroupSize};
        if (!isSize(usual)) return std::nullopt;
        return Sizes{std::min(device.minSubgroupSize, usual), std::max(device.maxSubgroupSize, usual)};
    }
    if (!isSize(usual)) return std::nullopt;
    return device.vendorID == 0x8086 && usual == 32 ? Sizes{8, 32} : Sizes{usual, usual};
}

struct LimitRules {
    vksg::WorkgroupLimits limits;
    std::array<std::string_view, 4> vuids; // x, y, z and the total.
    std::string_view memoryVuid{};
    std::uint32_t leastMemory = 0;
};

/// Holds one stage against every rule, without stopping at the first that is broken.
class Examination {
public:
    Examination(const vksg::EnabledCapabilities& device, const vksg::Shader& shader, const vksg::Controls& controls,
                bool isSpirv16)
        : device_(device.supported), enabled_(device.enabled), shader_(shader), controls_(controls),
          isSpirv16_(isSpirv16), sizes_(sizesThatMayRun()), shape_(shapeThatRuns()) {}

    Outcome outcome() && {
        flagRules();
        if (controls_.requiredSize) requiredSizeRules(*controls_.requiredSize);
        demand(isIn(device_.shaderStages), noVuid);
        demand(!shape_.emptyArray, "VUID-VkPipelineShaderStageCreateInfo-pSpecializationInfo-06849");
        if (hasWorkgroup()) memoryRules();
        if (knowsWorkgroup()) workgroupRules();
        else if (hasWorkgroup()) demand(!controls_.requiredSize && !controls_.requireFull, noVuid);
        if (uses(Use::eSubgroupMatrix) || uses(Use::eWorkgroupMatrix)) matrixRules();
        moduleRules();
        operationRules();
        modeRules();
        const bool full = (controls_.requireFull || heedsSpirv16()) && widthFitsEverySize() && !mayRunShort();
        const bool readsSize = shader_.isComplete ? uses(Use::eSubgroupSize) : usesSubgroups();
        const bool deceived = readsSize && (!sizes_ || mayRunShort());
        return {controls_, shape_,         sizes_.value_or(Sizes{}), sizes_.has_value(), full,
                deceived,  ignoresFlags(), usesSubgroups(),          isTurnip(),         std::move(broken_)};
    }

private:
    [[nodiscard]] std::optional<Sizes> sizesThatMayRun() const {
        if (!isIn(device_.supportedStages)) return std::nullopt;
        if (mayBeWiderThanReported(device_)) return widthsOf(device_);
        if (controls_.requiredSize) {
            // Turnip takes a required size as an upper bound, until the flag asks for full subgroups.
            const std::uint32_t size = *controls_.requiredSize;
            const std::uint32_t narrowest = widthsOf(device_).value_or(Sizes{size, size}).smallest;
            return Sizes{isTurnip() && !controls_.requireFull ? std::min(size, narrowest) : size, size};
        }
        // The built-in reads the default size unless it may vary, but only full subgroups make that the true width.
        const bool mayVary = controls_.allowVarying || isSpirv16();
        const bool pinned = controls_.requireFull && !mayVary && !ignoresFlags() && isSize(device_.subgroupSize);
        return pinned ? Sizes{device_.subgroupSize, device_.subgroupSize} : widthsOf(device_);
    }

    /// The built-in stays at one size, and the driver still has several widths to choose from.
    [[nodiscard]] bool mayRunShort() const {
        if (!sizes_ || sizes_->exact()) return false;
        if (controls_.requiredSize) return true;
        // SPIR-V 1.6 lets the size vary beside the require-full flag, which still fills the subgroups.
        return !controls_.allowVarying && !heedsSpirv16() && (!controls_.requireFull || ignoresFlags());
    }

    /// Turnip and MoltenVK go by the flags alone. That does harm only where they have a narrower width to run.
    [[nodiscard]] bool heedsSpirv16() const {
        const std::optional<Sizes> widths = widthsOf(device_);
        return isSpirv16() && (!(isTurnip() || ignoresFlags()) || !widths || widths->exact());
    }

    [[nodiscard]] bool usesSubgroups() const {
        return shader_.operations != 0 || uses(Use::eSubgroupSize) || uses(Use::eSubgroupBuiltIns) ||
               uses(Use::eSubgroupMatrix) || uses(Use::eWorkgroupMatrix);
    }

    [[nodiscard]] vksg::Shape shapeThatRuns() const {
        vksg::Shape shape{shader_.workgroup, shader_.clusterSize, shader_.sharedMemory, shader_.emptyArray};
        if (shader_.shapeBySize && sizes_ && sizes_->exact() && isSize(sizes_->smallest)) {
            shape = shader_.shapeBySize->at(static_cast<std::size_t>(std::countr_zero(sizes_->smallest)));
        }
        if (!knowsWorkgroup()) shape.workgroup = {};
        return shape;
    }

    void flagRules() {
        if (controls_.allowVarying) {
            demand(has(Feature::eSubgroupSizeControl), "VUID-VkPipelineShaderStageCreateInfo-flags-02784");
        }
        if (!controls_.requireFull) return;
        demand(has(Feature::eComputeFullSubgroups), "VUID-VkPipelineShaderStageCreateInfo-flags-02785");
        demand(hasWorkgroup(), "VUID-VkPipelineShaderStageCreateInfo-flags-08988");
        if (!knowsWorkgroup()) return;
        if (controls_.allowVarying) {
            demand(isMultiple(width(), device_.maxSubgroupSize), "VUID-VkPipelineShaderStageCreateInfo-flags-02758");
            demand(reportsRange(device_), noVuid);
        } else if (!controls_.requiredSize) {
            demand(isMultiple(width(), device_.subgroupSize), "VUID-VkPipelineShaderStageCreateInfo-flags-02759");
        }
    }

    void requiredSizeRules(std::uint32_t size) {
        demand(!controls_.allowVarying, "VUID-VkPipelineShaderStageCreateInfo-pNext-02754");
        demand(has(Feature::eSubgroupSizeControl) && isIn(device_.requiredSubgroupSizeStages),
               "VUID-VkPipelineShaderStageCreateInfo-pNext-02755");
        demand(std::has_single_bit(size),
               "VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02760");
        demand(size >= device_.minSubgroupSize,
               "VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02761");
        demand(size <= device_.maxSubgroupSize,
               "VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02762");
        demand(reportsRange(device_), noVuid);
        if (!knowsWorkgroup()) return;
        demand(total() <= std::uint64_t{size} * device_.maxComputeWorkgroupSubgroups,
               "VUID-VkPipelineShaderStageCreateInfo-pNext-02756");
        if (controls_.requireFull)
            demand(isMultiple(width(), size), "VUID-VkPipelineShaderStageCreateInfo-pNext-02757");
    }

    [[nodiscard]] LimitRules limitRules() const {
        const bool isTask = isIn(VK_SHADER_STAGE_TASK_BIT_EXT);
        if (isIn(VK_SHADER_STAGE_COMPUTE_BIT)) {
            return {device_.compute,
                    {"VUID-RuntimeSpirv-x-06429", "VUID-RuntimeSpirv-y-06430", "VUID-RuntimeSpirv-z-06431",
                     "VUID-RuntimeSpirv-x-06432"},
                    "VUID-RuntimeSpirv-Workgroup-06530",
                    16384};
        }
        if (uses(Use::eMeshShadingNV))
            return {isTask ? device_.taskNV : device_.meshNV, {noVuid, noVuid, noVuid, noVuid}};
        if (isTask) {
            return {device_.task,
                    {"VUID-RuntimeSpirv-TaskEXT-07291", "VUID-RuntimeSpirv-TaskEXT-07292",
                     "VUID-RuntimeSpirv-TaskEXT-07293", "VUID-RuntimeSpirv-TaskEXT-07294"},
                    "VUID-RuntimeSpirv-maxTaskSharedMemorySize-08759",
                    32768};
        }
        return {device_.mesh,
                {"VUID-RuntimeSpirv-MeshEXT-07295", "VUID-RuntimeSpirv-MeshEXT-07296",
                 "VUID-RuntimeSpirv-MeshEXT-07297", "VUID-RuntimeSpirv-MeshEXT-07298"},
                "VUID-RuntimeSpirv-maxMeshSharedMemorySize-08754",
                28672};
    }

    void memoryRules() {
        const LimitRules rules = limitRules();
        demand(rules.limits.invocations != 0, noVuid);
        if (rules.memoryVuid.empty()) return;
        const bool isKnown = rules.limits.sharedMemory != 0 && shape_.sharedMemory != UINT64_MAX;
        const std::uint32_t most = isKnown ? rules.limits.sharedMemory : rules.leastMemory;
        demand(shape_.sharedMemory <= most, isKnown ? rules.memoryVuid : noVuid);
        if (!uses(Use::eSplitBarrier) || !isIn(VK_SHADER_STAGE_COMPUTE_BIT)) return;
        demand(shape_.sharedMemory + device_.splitBarrierReservedSharedMemory <= most,
               isKnown ? "VUID-RuntimeSpirv-OpControlBarrierArriveEXT-13562" : noVuid);
    }

    void workgroupRules() {
        const auto [limits, vuids, memoryVuid, leastMemory] = limitRules();
        for (std::size_t axis = 0; axis < 3; ++axis) demand(shape_.workgroup[axis] <= limits.size[axis], vuids[axis]);
        demand(total() <= limits.invocations, vuids[3]);
        demand(total() != 0, noVuid);
        if (uses(Use::eDerivativeQuads)) {
            demand(width() % 2 == 0 && shape_.workgroup[1] % 2 == 0,
                   "VUID-StandaloneSpirv-DerivativeGroupQuadsKHR-10151");
        }
        if (uses(Use::eDerivativeLinear))
            demand(total() % 4 == 0, "VUID-StandaloneSpirv-DerivativeGroupLinearKHR-10152");
    }

    /// The effective size is not known at creation, so these must hold for every size that may run.
    void matrixRules() {
        demand(has(Feature::eCooperativeMatrix), unbackedCapability);
        demand(isIn(device_.cooperativeMatrixSupportedStages),
               "VUID-RuntimeSpirv-cooperativeMatrixSupportedStages-08985");
        demand(hasWorkgroup(), noVuid); // Whatever the mask says, no other stage has full subgroups.
        demand(controls_.requireFull || isSpirv16(), "VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10770");
        if (isSpirv16()) demand(controls_.requireFull || heedsSpirv16(), noVuid);
        if (uses(Use::eSubgroupMatrix))
            demand(widthFitsEverySize(), "VUID-VkPipelineShaderStageCreateInfo-module-08987");
        if (!uses(Use::eWorkgroupMatrix)) return;
        demand(has(Feature::eCooperativeMatrixWorkgroupScope),
               "VUID-RuntimeSpirv-cooperativeMatrixWorkgroupScope-10164");
        demand(widthFitsEverySize() && std::has_single_bit(total()) &&
                   total() <= device_.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize,
               "VUID-VkPipelineShaderStageCreateInfo-module-10169");
    }

    void moduleRules() {
        const std::array<std::uint32_t, 4> newestSpirv{0, has(Feature::eSpirv14) ? 4U : 3U, 5, 6};
        demand(shader_.spirvVersion <= vksg::spirvVersion(1, newestSpirv.at(std::min(vulkanMinor(), 3U))),
               "VUID-VkShaderModuleCreateInfo-pCode-08737");

        constexpr VkFlags partitioned = 0x100;
        constexpr VkFlags rotate = 0x200;
        constexpr VkFlags rotateClustered = 0x400;
        const VkFlags declared = shader_.operations | shader_.declaredOperations;
        const VkFlags core = (declared & 0xFFU) | ((declared & ~partitioned) != 0 ? 1U : 0U); // The rest imply basic.
        if (core != 0) demand(vulkanMinor() >= 1 && (core & ~device_.supportedOperations) == 0, unbackedCapability);
        if ((declared & partitioned) != 0) {
            demand(has(Feature::eShaderSubgroupPartitioned) || has(Feature::eSubgroupPartitionedNV),
                   unbackedCapability);
        }
        if ((declared & (rotate | rotateClustered)) != 0)
            demand(has(Feature::eShaderSubgroupRotate), unbackedCapability);
        if ((declared & rotateClustered) != 0) {
            demand(has(Feature::eShaderSubgroupRotateClustered),
                   "VUID-RuntimeSpirv-shaderSubgroupRotateClustered-09566");
        }
        if (shader_.features.contains(Feature::eShaderSubgroupExtendedTypes)) {
            demand(has(Feature::eShaderSubgroupExtendedTypes), "VUID-RuntimeSpirv-None-06275");
        }
        if (shader_.features.contains(Feature::eMaintenance4)) {
            demand(has(Feature::eMaintenance4), "VUID-RuntimeSpirv-LocalSizeId-06434");
        }
    }

    void operationRules() {
        if (shader_.operations != 0) demand(isIn(device_.supportedStages), "VUID-RuntimeSpirv-None-06343");
        if ((shader_.operations & VK_SUBGROUP_FEATURE_QUAD_BIT) != 0) {
            demand(device_.quadOperationsInAllStages ||
                       isIn(VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT),
                   "VUID-RuntimeSpirv-None-06342");
        }
        const bool dynamicIds = has(Feature::eSubgroupBroadcastDynamicId) &&
                                (shader_.spirvVersion == 0 || shader_.spirvVersion >= vksg::spirvVersion(1, 5));
        if (uses(Use::eDynamicQuadBroadcast)) demand(dynamicIds, "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06276");
        if (uses(Use::eDynamicBroadcast)) demand(dynamicIds, "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06277");
        const bool hasClusters = (shader_.operations & (VK_SUBGROUP_FEATURE_CLUSTERED_BIT | 0x400U)) != 0;
        const bool sizesThem =
            shader_.isComplete || shader_.clusterSize != 1 || shader_.clusterBySize || shader_.shapeBySize;
        demand(!hasClusters || sizesThem, noVuid);
        const std::uint32_t said = controls_.requiredSize.value_or(device_.subgroupSize);
        for (const std::uint32_t width : everySize) {
            if (!Sizes{width, width}.within(sizes_.value_or(Sizes{}))) continue;
            const std::uint32_t cluster = clusterWhenTold(mayRunShort() && isSize(said) ? said : width);
            demand(std::has_single_bit(cluster) && cluster <= width, noVuid);
        }
    }

    /// The largest cluster that runs when gl_SubgroupSize reads `size`.
    [[nodiscard]] std::uint32_t clusterWhenTold(std::uint32_t size) const {
        if (!shader_.clusterBySize || shader_.shapeBySize) return shape_.clusterSize;
        return shader_.clusterBySize->at(static_cast<std::size_t>(std::countr_zero(size)));
    }

    void modeRules() {
        if (uses(Use::eUniformControlFlow)) {
            demand(has(Feature::eShaderSubgroupUniformControlFlow) && isIn(device_.supportedStages) &&
                       !uses(Use::eRayRepack),
                   "VUID-RuntimeSpirv-SubgroupUniformControlFlowKHR-06379");
        }
        if (uses(Use::eMaximalReconvergence)) {
            demand(has(Feature::eShaderMaximalReconvergence), "VUID-VkShaderModuleCreateInfo-pCode-08742");
            demand(!uses(Use::eRayRepack), "VUID-StandaloneSpirv-MaximallyReconvergesKHR-09565");
        }
    }

    void demand(bool holds, std::string_view vuid) {
        if (!holds) broken_.push_back(vuid);
    }

    [[nodiscard]] bool has(Feature feature) const { return enabled_.contains(feature); }
    [[nodiscard]] bool uses(Use use) const { return shader_.uses.contains(use); }
    [[nodiscard]] bool isIn(VkShaderStageFlags stages) const {
        return (stages & static_cast<VkFlags>(shader_.stage)) != 0;
    }
    [[nodiscard]] bool isSpirv16() const { return isSpirv16_; }
    [[nodiscard]] bool ignoresFlags() const {
        return device_.driverID == VK_DRIVER_ID_MOLTENVK && device_.vendorID != 0x106B;
    }
    [[nodiscard]] bool isTurnip() const { return device_.driverID == VK_DRIVER_ID_MESA_TURNIP; }
    [[nodiscard]] bool knowsWorkgroup() const { return hasWorkgroup() && !uses(Use::eTileShading); }
    [[nodiscard]] std::uint32_t vulkanMinor() const { return VK_API_VERSION_MINOR(device_.apiVersion); }
    [[nodiscard]] bool hasWorkgroup() const {
        return isIn(VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT);
    }
    [[nodiscard]] std::uint32_t width() const { return shape_.workgroup[0]; }
    [[nodiscard]] bool widthFitsEverySize() const {
        return knowsWorkgroup() && sizes_ && isMultiple(width(), sizes_->largest);
    }
    [[nodiscard]] std::uint64_t total() const {
        std::uint64_t product = std::uint64_t{width()} * shape_.workgroup[1];
        return __builtin_mul_overflow(product, shape_.workgroup[2], &product) ? UINT64_MAX : product;
    }

    static constexpr std::string_view unbackedCapability = "VUID-VkShaderModuleCreateInfo-pCode-08740";

    const vksg::Capabilities& device_;
    vksg::FeatureSet enabled_;
    const vksg::Shader& shader_;
    vksg::Controls controls_;
    bool isSpirv16_;
    std::optional<Sizes> sizes_;
    vksg::Shape shape_;
    std::vector<std::string_view> broken_;
};

} // namespace

Outcome outcomeOf(const vksg::EnabledCapabilities& device, const vksg::Shader& shader, const vksg::Controls& controls) {
    Outcome outcome = Examination{device, shader, controls, shader.spirvVersion >= 0x10600}.outcome();
    if (shader.spirvVersion != 0 || device.supported.apiVersion < VK_API_VERSION_1_3) return outcome;
    // With no version stated, the words may be SPIR-V 1.6 as well, and the worse of the two counts.
    const Outcome newer = Examination{device, shader, controls, true}.outcome();
    outcome.broken.insert(outcome.broken.end(), newer.broken.begin(), newer.broken.end());
    outcome.sizes = newer.sizes;
    outcome.known = newer.known;
    outcome.full = outcome.full && newer.full;
    outcome.deceived = outcome.deceived || newer.deceived;
    return outcome;
}

std::vector<Outcome> everyOutcome(const vksg::EnabledCapabilities& device, const vksg::Shader& shader) {
    std::vector<Outcome> outcomes;
    outcomes.reserve(36);
    for (const bool vary : {false, true}) {
        for (const bool full : {false, true}) {
            outcomes.push_back(outcomeOf(device, shader, {std::nullopt, vary, full}));
            for (const std::uint32_t size : everySize)
                outcomes.push_back(outcomeOf(device, shader, {size, vary, full}));
        }
    }
    return outcomes;
}

} // namespace proof
