#include "entry_points.hpp"
#include "pipeline.hpp"
#include "vulkan14.hpp"

#include <vk_subgroup/spirv.hpp>

struct VkPipelineCache_T {};

namespace vksg::driver {
namespace {

using Words = std::span<const std::uint32_t>;
using StageInfo = VkPipelineShaderStageCreateInfo;

VkShaderModule_T moduleFrom(const VkShaderModuleCreateInfo& info) {
    return {std::make_shared<Code>(Words{info.pCode, info.codeSize / sizeof(std::uint32_t)})};
}

/// Returns a stage's shader module. With maintenance5, its code and debug name may be in the pNext chain instead.
VkShaderModule_T moduleOf(VkDevice device, const StageInfo& stage) {
    if (stage.module != nullptr) {
        const std::scoped_lock lock{device->state};
        return *stage.module;
    }
    const auto* code = findIn<vk::ShaderModuleCreateInfo>(stage.pNext);
    if (code == nullptr) throw Failure{invalidUsage, "A pipeline's stage has no shader module."};
    VkShaderModule_T made = moduleFrom(*code);
    if (const char* name = copyFrom<vk::DebugUtilsObjectNameInfoEXT>(stage.pNext).pObjectName) made.name = name;
    return made;
}

sim::Specialization constantsOf(const StageInfo& stage) {
    sim::Specialization constants;
    if (stage.pSpecializationInfo == nullptr) return constants;
    const VkSpecializationInfo& info = *stage.pSpecializationInfo;
    for (const VkSpecializationMapEntry& entry : std::span{info.pMapEntries, info.mapEntryCount}) {
        if (entry.offset > info.dataSize || entry.size > info.dataSize - entry.offset) {
            throw Failure{
                invalidUsage,
                "Specialization constant {} lies outside its data. [VUID-VkSpecializationInfo-pMapEntries-00774]",
                entry.constantID};
        }
        std::uint64_t& bits = constants[entry.constantID];
        std::memcpy(&bits, static_cast<const std::byte*>(info.pData) + entry.offset, std::min(entry.size, sizeof bits));
    }
    return constants;
}

Controls controlsOf(const StageInfo& stage) {
    const auto* required = findIn<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo>(stage.pNext);
    return {.requiredSize = required == nullptr ? std::nullopt : std::optional{required->requiredSubgroupSize},
            .allowVarying = (stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT) != 0,
            .requireFull = (stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT) != 0};
}

EnabledCapabilities capabilitiesOf(VkDevice device) {
    Capabilities usable = device->physical->simulated.capabilities;
    usable.apiVersion = std::min(usable.apiVersion, device->physical->programVersion);
    FeatureSet enabled;
    for (const Feature feature : usable.features) enabled.set(feature, device->enabled.contains(toString(feature)));
    if (usable.apiVersion >= VK_API_VERSION_1_2) enabled.set(Feature::eSpirv14);
    return {usable, enabled};
}

/// Returns the Vulkan valid-usage rule that the stage breaks, if any. Problems that have no VUID are ignored.
std::optional<Error> brokenRule(VkDevice device, Words spirv, const StageInfo& stage, const Workgroup& workgroup) {
    Request request;
    request.entryPoint(stage.pName, VK_SHADER_STAGE_COMPUTE_BIT);
    if (stage.pSpecializationInfo != nullptr) request.specialize(*stage.pSpecializationInfo);
    const auto violation = [](const auto& result) {
        return result || result.error().vuid.empty() ? std::nullopt : std::optional{result.error()};
    };
    const EnabledCapabilities caps = capabilitiesOf(device);
    if (const Result<Module> module = Module::read(spirv)) {
        const Result<Shader> shader = module->shader(request);
        if (auto error = shader ? violation(check(caps, *shader, controlsOf(stage))) : violation(shader)) return error;
    }
    // Checking the SPIR-V may have stopped at an error without a VUID, so check the stage's flags again on their own.
    return violation(check(caps, {.spirvVersion = spirv[1], .workgroup = workgroup}, controlsOf(stage)));
}

/// A VkPipelineRobustnessCreateInfo of the stage overrules one of the pipeline, which overrules the device's features.
sim::Robustness robustnessOf(VkDevice device, const VkComputePipelineCreateInfo& info) {
    VkPipelineRobustnessCreateInfoEXT asked{}; // Zero-initialized members select the device's default behaviour.
    for (const void* chain : {info.pNext, info.stage.pNext})
        if (const auto* given = findIn<vk::PipelineRobustnessCreateInfoEXT>(chain)) asked = *given;
    const auto has = [&](std::string_view feature) { return device->enabled.contains(feature); };
    const auto ofBuffers = [&](VkPipelineRobustnessBufferBehaviorEXT behaviour) {
        using enum sim::BufferRobustness;
        if (behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT) return eNone;
        if (behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT) return eAccess;
        if (behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT ||
            has("robustBufferAccess2"))
            return eAccess2;
        return has("robustBufferAccess") ? eAccess : eNone;
    };
    const bool ofImages = asked.images == VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DEVICE_DEFAULT_EXT
                              ? has("robustImageAccess") || has("robustImageAccess2")
                              : asked.images != VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DISABLED_EXT;
    return {ofBuffers(asked.uniformBuffers), ofBuffers(asked.storageBuffers), ofImages};
}

std::string fallbackNameOf(Words spirv, std::string_view entry) {
    return (entry == "main" ? "the shader" : std::string{entry} + " in the module") + " of " +
           std::to_string(spirv.size_bytes()) + " bytes";
}

sim::Kernel kernelOf(const VkShaderModule_T& module, const StageInfo& stage) {
    const std::string name = module.name.empty() ? fallbackNameOf(module.code->words, stage.pName) : module.name;
    recordActivity("A thread was making a pipeline of " + name + ".");
    try {
        return sim::Kernel{module.code->shader(), stage.pName, constantsOf(stage)};
    } catch (const sim::Refusal& refusal) {
        throw Failure{refusal.cause == sim::Refusal::Cause::eInvalid ? invalidUsage : VK_ERROR_FEATURE_NOT_PRESENT,
                      "No pipeline can be made of {}. {}", name, refusal.what()};
    }
}

std::uint64_t identityOf(const Code& code, const StageInfo& stage) {
    const Controls controls = controlsOf(stage);
    std::string facts = fmt::format("{} {} {} {} {}", code.hash, stage.pName, controls.requiredSize.value_or(0),
                                    controls.allowVarying, controls.requireFull);
    for (const auto& [id, bits] : constantsOf(stage)) facts += fmt::format(" {}={}", id, bits);
    return std::hash<std::string>{}(facts);
}

void createComputePipeline(VkDevice device, const VkComputePipelineCreateInfo* info, VkPipeline* pipeline) {
    const StageInfo& stage = info->stage;
    const VkShaderModule_T module = moduleOf(device, stage);
    const Words spirv = module.code->words;
    const sim::Kernel kernel = kernelOf(module, stage);
    const Workgroup workgroup = kernel.interface().workgroupSize;
    ComputeStage made{.code = module.code,
                      .entry = stage.pName,
                      .constants = constantsOf(stage),
                      .kernel = kernel,
                      .subgroups = subgroupsOf(device->physical->simulated, spirv[1], workgroup, controlsOf(stage)),
                      .robust = robustnessOf(device, *info),
                      .identity = identityOf(*module.code, stage),
                      .fallbackName = fallbackNameOf(spirv, stage.pName)};
    if (const std::optional<Error> error = brokenRule(device, spirv, stage, workgroup)) {
        // Leave out the error's advice, which names vk-subgroup library functions that the tested program may not use.
        const std::string message = fmt::format("{} [{}]", error->cause(), error->vuid);
        tools::Finding finding = tools::findingAbout(message, tools::invalidKind, message);
        finding.shaders = {module.name.empty() ? made.fallbackName : module.name};
        record({.findings = {finding}});
    }
    recordActivity("");
    *pipeline = new VkPipeline_T{std::make_unique<ComputeStage>(std::move(made)), module.name};
}

/// A graphics pipeline can be made and bound. Only the calls that draw are refused.
void createGraphicsPipeline(VkDevice /*device*/, const VkGraphicsPipelineCreateInfo* /*info*/, VkPipeline* pipeline) {
    *pipeline = new VkPipeline_T;
}

void giveNoFeedback(const void* chain) {
    const auto* feedback = findIn<vk::PipelineCreationFeedbackCreateInfo>(chain);
    if (feedback == nullptr) return;
    *feedback->pPipelineCreationFeedback = {};
    std::fill_n(feedback->pPipelineStageCreationFeedbacks, feedback->pipelineStageCreationFeedbackCount,
                VkPipelineCreationFeedback{});
}

template <auto createOne, class Info>
VkResult createPipelines(VkDevice device, VkPipelineCache /*cache*/, std::uint32_t count, const Info* infos,
                         const VkAllocationCallbacks* /*allocator*/, VkPipeline* pipelines) {
    std::fill_n(pipelines, count, nullptr);
    VkResult overall = VK_SUCCESS;
    for (const Info& info : std::span{infos, count}) {
        giveNoFeedback(info.pNext);
        const VkResult result = guarded(createOne, device, &info, pipelines++);
        if (result == VK_SUCCESS) continue;
        overall = result;
        const auto* wide = findIn<const Flags2>(info.pNext, Flags2::pipelineType);
        if (((wide == nullptr ? info.flags : wide->flags) & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) != 0) break;
    }
    return overall;
}

void vkCreateShaderModule(VkDevice /*device*/, const VkShaderModuleCreateInfo* info,
                          const VkAllocationCallbacks* /*allocator*/, VkShaderModule* module) {
    *module = new VkShaderModule_T{moduleFrom(*info)};
}

void vkCmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE) commands->bound.pipeline = pipeline;
}

VkResult vkGetPipelineCacheData(VkDevice device, VkPipelineCache /*cache*/, std::size_t* bytes, void* data) {
    VkPipelineCacheHeaderVersionOne header{.headerSize = sizeof header,
                                           .headerVersion = VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                           .vendorID = device->physical->simulated.capabilities.vendorID};
    std::ranges::copy(driverUuid, header.pipelineCacheUUID);
    const bool fits = data == nullptr || *bytes >= sizeof header;
    *bytes = fits ? sizeof header : 0;
    if (data != nullptr) std::memcpy(data, &header, *bytes);
    return fits ? VK_SUCCESS : VK_INCOMPLETE;
}

} // namespace

Code::Code(Words spirv)
    : words(spirv.begin(), spirv.end()),
      hash(std::hash<std::string_view>{}({reinterpret_cast<const char*>(spirv.data()), spirv.size_bytes()})) {}

sim::Shader Code::shader() {
    const std::scoped_lock lock{mutex_};
    if (!shader_) shader_.emplace(words);
    return *shader_;
}

const Chapter pipelineChapter{
    VKSG_ENTRIES(vkCreateShaderModule, vkCmdBindPipeline, vkGetPipelineCacheData),
    VKSG_ENTRIES_AS(createPipelines<createComputePipeline>, vkCreateComputePipelines),
    VKSG_ENTRIES_AS(createPipelines<createGraphicsPipeline>, vkCreateGraphicsPipelines),
    VKSG_ENTRIES_AS(create, vkCreatePipelineCache),
    VKSG_ENTRIES_AS(destroy, vkDestroyShaderModule, vkDestroyPipeline, vkDestroyPipelineCache),
    VKSG_ENTRIES_AS(doNothing, vkMergePipelineCaches)};

} // namespace vksg::driver
