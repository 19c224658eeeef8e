#include "entry_points.hpp"
#include "images.hpp"

/// A YCbCr conversion can be created, but a shader that reads an image of several planes is refused.
struct VkSamplerYcbcrConversion_T {};

namespace vksg::driver {
namespace {

using sim::Sampler;

/// The sampler's anisotropy settings are ignored, which Vulkan allows.
VkResult vkCreateSampler(VkDevice /*device*/, const VkSamplerCreateInfo* info,
                         const VkAllocationCallbacks* /*allocator*/, VkSampler* sampler) {
    const auto* reduction = findIn<const VkSamplerReductionModeCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO);
    const Sampler made{.magnify = static_cast<Sampler::Filter>(info->magFilter),
                       .minify = static_cast<Sampler::Filter>(info->minFilter),
                       .betweenLevels = static_cast<Sampler::Filter>(info->mipmapMode),
                       .address = {static_cast<Sampler::Address>(info->addressModeU),
                                   static_cast<Sampler::Address>(info->addressModeV),
                                   static_cast<Sampler::Address>(info->addressModeW)},
                       .compare = static_cast<Sampler::Compare>(info->compareOp),
                       .border =
                           static_cast<Sampler::Border>(info->borderColor / 2), // VkBorderColor has float/int pairs.
                       .reduction = reduction == nullptr ? Sampler::Reduction::eWeightedAverage
                                                         : static_cast<Sampler::Reduction>(reduction->reductionMode),
                       .unnormalized = info->unnormalizedCoordinates != VK_FALSE,
                       .lodBias = info->mipLodBias,
                       .minLod = info->minLod,
                       .maxLod = info->maxLod};
    *sampler = new VkSampler_T{std::make_shared<const Sampler>(made)};
    return VK_SUCCESS;
}

const Chapter samplerChapter{VKSG_ENTRY(vkCreateSampler), VKSG_ENTRY_AS(vkDestroySampler, destroy),
                             VKSG_ENTRY_AS(vkCreateSamplerYcbcrConversion, create),
                             VKSG_ENTRY_AS(vkDestroySamplerYcbcrConversion, destroy)};

} // namespace
} // namespace vksg::driver
