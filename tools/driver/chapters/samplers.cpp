#include "entry_points.hpp"
#include "images.hpp"

/// A YCbCr conversion can be created, but a shader that reads an image of several planes is refused.
struct VkSamplerYcbcrConversion_T {};

namespace vksg::driver {
namespace {

using sim::Sampler;

/// The sampler's anisotropy settings are ignored, which Vulkan allows.
void vkCreateSampler(VkDevice /*device*/, const VkSamplerCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                     VkSampler* sampler) {
    const auto reduction = copyFrom<vk::SamplerReductionModeCreateInfo>(info->pNext);
    const Sampler made{.magnify = static_cast<Sampler::Filter>(info->magFilter),
                       .minify = static_cast<Sampler::Filter>(info->minFilter),
                       .betweenLevels = static_cast<Sampler::Filter>(info->mipmapMode),
                       .address = {static_cast<Sampler::Address>(info->addressModeU),
                                   static_cast<Sampler::Address>(info->addressModeV),
                                   static_cast<Sampler::Address>(info->addressModeW)},
                       .compare = static_cast<Sampler::Compare>(info->compareOp),
                       .border =
                           static_cast<Sampler::Border>(info->borderColor / 2), // VkBorderColor has float/int pairs.
                       .reduction = static_cast<Sampler::Reduction>(reduction.reductionMode),
                       .unnormalized = info->unnormalizedCoordinates != VK_FALSE,
                       .lodBias = info->mipLodBias,
                       .minLod = info->minLod,
                       .maxLod = info->maxLod};
    *sampler = new VkSampler_T{std::make_shared<const Sampler>(made)};
}

const Chapter samplerChapter{VKSG_ENTRIES(vkCreateSampler), VKSG_ENTRIES_AS(create, vkCreateSamplerYcbcrConversion),
                             VKSG_ENTRIES_AS(destroy, vkDestroySampler, vkDestroySamplerYcbcrConversion)};

} // namespace
} // namespace vksg::driver
