#include "judge.hpp"

#include "assemble.hpp"

#include <support/instance.hpp>
#include <vk_subgroup/vk_subgroup.hpp>

#include <vk_subgroup/emulate.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

namespace proof {
namespace {

using vksg::Feature;
using StageBit = vk::ShaderStageFlagBits;

/// The features that the swept shaders need and that DeviceSetup leaves to the application.
class OwnFeatures {
public:
    OwnFeatures(const vksg::Capabilities& supported, const Application& application)
        : chain(application.chain), extensions(application.extensions) {
        const auto has = [&](Feature feature) { return supported.features.contains(feature); };
        if (has(Feature::eSpirv14) && supported.apiVersion < VK_API_VERSION_1_2) {
            extensions.insert(extensions.end(), {"VK_KHR_spirv_1_4", "VK_KHR_shader_float_controls"});
        }
        if (has(Feature::ePortabilitySubset) && !application.usesSetup)
            extensions.push_back("VK_KHR_portability_subset");
        if (supported.mesh.invocations != 0) add(mesh_, "VK_EXT_mesh_shader");
#if VK_HEADER_VERSION >= 341
        if (has(Feature::eCooperativeMatrix)) {
            add(matrix_, "VK_KHR_cooperative_matrix");
            memoryModel_.pNext = std::exchange(chain, &memoryModel_);
        }
        if (has(Feature::eCooperativeMatrixWorkgroupScope)) add(workgroupMatrix_, "VK_NV_cooperative_matrix2");
        if (has(Feature::eShaderObject)) add(shaderObject_, "VK_EXT_shader_object");
#endif
    }

    void* chain;
    std::vector<const char*> extensions;

private:
    void add(auto& features, const char* extension) {
        features.pNext = std::exchange(chain, &features);
        extensions.push_back(extension);
    }

    vk::PhysicalDeviceMeshShaderFeaturesEXT mesh_{VK_TRUE, VK_TRUE};
#if VK_HEADER_VERSION >= 341
    vk::PhysicalDeviceVulkanMemoryModelFeatures memoryModel_{VK_TRUE};
    vk::PhysicalDeviceCooperativeMatrixFeaturesKHR matrix_{VK_TRUE};
    vk::PhysicalDeviceCooperativeMatrix2FeaturesNV workgroupMatrix_{VK_TRUE};
    vk::PhysicalDeviceShaderObjectFeaturesEXT shaderObject_{VK_TRUE};
#endif
};

/// Every repeat of a message counts, and a module that was valid on one device says nothing of the next.
void configureLayer() {
    if (Judge::hasCurrentLayer()) {
        setenv("VK_KHRONOS_VALIDATION_ENABLE_MESSAGE_LIMIT", "false", 1);
        setenv("VK_KHRONOS_VALIDATION_CHECK_SHADERS_CACHING", "false", 1);
    } else {
        setenv("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0", 1);
        setenv("VK_LAYER_DISABLES", "VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT", 1);
    }
}

support::Instance instanceWith(const impostor::Persona& persona, std::uint32_t version) {
    configureLayer();
    impostor::state().persona = std::make_unique<impostor::Persona>(persona);
    return support::Instance{version, {support::validationLayer, impostor::layerName}};
}

template <class FlagBits>
vksg::Controls controlsIn(vk::Flags<FlagBits> flags, const void* chain) {
    const auto* size = static_cast<const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo*>(chain);
    return {size == nullptr ? std::nullopt : std::optional{size->requiredSubgroupSize},
            static_cast<bool>(flags & FlagBits::eAllowVaryingSubgroupSize),
            static_cast<bool>(flags & FlagBits::eRequireFullSubgroups)};
}

} // namespace

class Judge::Device {
public:
    Device(const impostor::Persona& persona, const Application& application)
        : instance_(instanceWith(persona, application.instanceVersion)), caps_(create(application)),
          layout_(device_, vk::PipelineLayoutCreateInfo{}) {
        const vk::SubpassDescription subpass;
        renderPass_ = device_.createRenderPass({{}, {}, subpass});
        plainVertex_ = moduleOf(assemble({VK_SHADER_STAGE_VERTEX_BIT, vksg::spirvVersion(1, 0)}));
        if (caps_.supported.mesh.invocations != 0) {
            plainMesh_ = moduleOf(assemble({VK_SHADER_STAGE_MESH_BIT_EXT, vksg::spirvVersion(1, 4), {1, 1, 1}}));
        }
    }

    [[nodiscard]] const vksg::EnabledCapabilities& caps() const { return caps_; }

    void load(const vksg::Shader& shader) {
        stage_ = static_cast<StageBit>(shader.stage);
        spirv_ = assemble(shader);
        module_ = moduleOf(spirv_);
    }

    std::vector<vksg::Controls> build(const Wish& wish) {
        const auto stage = vksg::StageBuilder{caps_, spirv_, wish.request()}.build();
        if (!stage) return {};
        const vk::PipelineShaderStageCreateInfo info = stage->createInfo(module_);
        createPipeline(info);
        std::vector<vksg::Controls> used{controlsIn(info.flags, info.pNext)};
#if VK_HEADER_VERSION >= 341
        if (caps_.enabled.contains(Feature::eShaderObject)) {
            const vk::ShaderCreateInfoEXT objectInfo = stage->shaderCreateInfo(spirv_);
            const vk::raii::ShaderEXT object{device_, objectInfo};
            used.push_back(controlsIn(objectInfo.flags, objectInfo.pNext));
        }
#endif
        return used;
    }

    std::optional<Emulated> emulate(const std::vector<std::uint32_t>& spirv, vksg::SubgroupSize size) {
        const auto stage = vksg::StageBuilder{caps_, spirv}.requireSize(size).fullSubgroups().orEmulate().build();
        if (!stage) return {};
        const auto chain = stage->chain(device_);
        CHECK((controlsIn(chain.get().flags, chain.get().pNext) == stage->plan().controls()));
        stage_ = StageBit::eCompute;
        createPipeline(chain.get());
#if VK_HEADER_VERSION >= 341
        if (caps_.enabled.contains(Feature::eShaderObject)) {
            const auto objectChain = stage->shaderChain();
            const vk::raii::ShaderEXT object{device_, objectChain.get()};
        }
#endif
        return Emulated{stage->plan(), stage->spirv().shader().value()};
    }

    std::optional<std::string_view> merge(const Wish& wish, const void* chain) {
        const vksg::Stage stage = *vksg::StageBuilder{caps_, spirv_, wish.request()}.build();
        const vk::PipelineShaderStageCreateInfo info{{}, stage_, *module_, "main", nullptr, chain};
        const auto merged = stage.merged(info);
        createPipeline(merged ? merged->get() : info);
        return merged ? std::nullopt : std::optional{merged.error().vuid};
    }

    void force(const Outcome& outcome) {
        using Flag = vk::PipelineShaderStageCreateFlagBits;
        const vk::SpecializationMapEntry entry{0, 0, sizeof(std::uint32_t)};
        const vk::SpecializationInfo width{1, &entry, entry.size, outcome.shape.workgroup.data()};
        const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo size{outcome.controls.requiredSize.value_or(0)};
        vk::PipelineShaderStageCreateInfo info{{}, stage_, *module_, "main", &width};
        if (outcome.controls.requiredSize) info.pNext = &size;
        if (outcome.controls.allowVarying) info.flags |= Flag::eAllowVaryingSubgroupSize;
        if (outcome.controls.requireFull) info.flags |= Flag::eRequireFullSubgroups;
        createPipeline(info);
    }

private:
    vksg::EnabledCapabilities create(const Application& application) {
        const vk::raii::PhysicalDevice& physicalDevice = instance_.devices.front();
        impostor::state().strays.clear();
        const vksg::Capabilities supported = vksg::query(physicalDevice, application.instanceVersion);
        for (const VkStructureType stray : impostor::state().strays) {
            FAIL_CHECK("query() chains a struct that the instance and device do not have: sType ", stray);
        }

        const float priority = 1;
        const vk::DeviceQueueCreateInfo queue{{}, 0, 1, &priority};
        const OwnFeatures own{supported, application};
        const vk::DeviceCreateInfo given{{}, queue, {}, own.extensions, nullptr, own.chain};
        const vksg::DeviceSetup setup{supported, given};
        const vk::DeviceCreateInfo info = application.usesSetup ? setup.createInfo() : given;
        device_ = vk::raii::Device{physicalDevice, info};
        return vksg::enabled(supported, info);
    }

    [[nodiscard]] vk::raii::ShaderModule moduleOf(const std::vector<std::uint32_t>& spirv) const {
        return {device_, vk::ShaderModuleCreateInfo{{}, spirv}};
    }

    /// With no more beside the stage than a pipeline must have.
    void createPipeline(const vk::PipelineShaderStageCreateInfo& stage) const {
        if (stage_ == StageBit::eCompute) {
            const vk::raii::Pipeline pipeline{device_, nullptr, vk::ComputePipelineCreateInfo{{}, stage, *layout_}};
            return;
        }
        std::vector stages{stage};
        if (stage_ == StageBit::eFragment) stages.push_back({{}, StageBit::eVertex, *plainVertex_, "main"});
        if (stage_ == StageBit::eTaskEXT) stages.push_back({{}, StageBit::eMeshEXT, *plainMesh_, "main"});
        const vk::PipelineVertexInputStateCreateInfo input;
        const vk::PipelineInputAssemblyStateCreateInfo assembly{{}, vk::PrimitiveTopology::eTriangleList};
        const vk::Viewport viewport{0, 0, 1, 1};
        const vk::Rect2D scissor;
        const vk::PipelineViewportStateCreateInfo view{{}, viewport, scissor};
        const auto rasterization = vk::PipelineRasterizationStateCreateInfo{}.setLineWidth(1);
        const vk::PipelineMultisampleStateCreateInfo samples;
        vk::GraphicsPipelineCreateInfo info{{}, stages, &input, &assembly, nullptr, &view, &rasterization, &samples};
        const vk::raii::Pipeline pipeline{device_, nullptr, info.setLayout(*layout_).setRenderPass(*renderPass_)};
    }

    support::Instance instance_;
    vk::raii::Device device_{nullptr};
    vksg::EnabledCapabilities caps_;
    vk::raii::PipelineLayout layout_;
    vk::raii::RenderPass renderPass_{nullptr};
    vk::raii::ShaderModule plainVertex_{nullptr};
    vk::raii::ShaderModule plainMesh_{nullptr};
    vk::raii::ShaderModule module_{nullptr};
    std::vector<std::uint32_t> spirv_;
    StageBit stage_{};
};

Judge::Judge(const impostor::Persona& persona, const Application& application)
    : device_(std::make_unique<Device>(persona, application)) {}

Judge::~Judge() = default;

bool Judge::hasCurrentLayer() {
    static const bool current = std::ranges::any_of(
        vk::raii::Context{}.enumerateInstanceLayerProperties(), [](const vk::LayerProperties& layer) {
            return std::string_view{layer.layerName.data()} == support::validationLayer &&
                   layer.specVersion >= VK_MAKE_API_VERSION(0, 1, 4, 341);
        });
    return current;
}

const vksg::EnabledCapabilities& Judge::caps() const { return device_->caps(); }
void Judge::load(const vksg::Shader& shader) { device_->load(shader); }
std::vector<vksg::Controls> Judge::build(const Wish& wish) { return device_->build(wish); }
std::optional<std::string_view> Judge::merge(const Wish& wish, const void* chain) {
    return device_->merge(wish, chain);
}
std::optional<Judge::Emulated> Judge::emulate(const std::vector<std::uint32_t>& spirv, vksg::SubgroupSize size) {
    return device_->emulate(spirv, size);
}
void Judge::force(const Outcome& outcome) { device_->force(outcome); }

Objections Judge::objections() {
    Objections objections;
    for (auto& [vuid, text] : std::exchange(support::complaints(), {})) {
        objections.push_back({std::move(vuid), std::move(text)});
    }
    return objections;
}

} // namespace proof
