#include "lookups.hpp"

#include "simulator/compile.hpp"

#include <images/texels.hpp>

#include <cmath>
#include <map>

namespace test {
namespace {

/// Floats and integers are told apart by a fifth word.
constexpr std::size_t wordsOfResult = 5;

constexpr const char* shaderStart = R"(
#extension GL_EXT_shader_image_load_formatted : require
layout(local_size_x = 64) in;
struct Operands { vec4 at; ivec4 texel; uvec4 value; float lod; float reference; ivec2 offset; };
layout(binding = 1, std430) readonly buffer Given { Operands given[]; };
layout(binding = 2, std430) writeonly buffer Found { uint found[]; };
uint next;
void keep(uvec4 v, uint isFloat) { for (int i = 0; i < 4; ++i) found[next++] = v[i]; found[next++] = isFloat; }
void keep(uvec4 v) { keep(v, 0); }
void keep(ivec4 v) { keep(uvec4(v), 0); }
void keep(vec4 v) { keep(floatBitsToUint(v), 1); }
#define DO(statement) ((statement), uvec4(0))
)";

const Words& shaderOf(const Lookups& lookups) {
    std::string glsl = shaderStart + ("layout(binding = 0) " + lookups.type) + R"( image;
void main() {
    Operands own = given[gl_GlobalInvocationID.x];
    vec4 at = own.at; ivec4 texel = own.texel; uvec4 value = own.value;
    float lod = own.lod; float reference = own.reference; ivec2 offset = own.offset;
    next = gl_GlobalInvocationID.x * )" +
                       std::to_string(wordsOfResult * lookups.expressions.size()) + ";\n";
    for (const std::string& expression : lookups.expressions) glsl += "keep(" + expression + ");\n";
    static std::map<std::string, Words> compiled;
    Words& words = compiled[glsl];
    if (words.empty()) words = support::compileGlsl("a.comp", "#version 460" + glsl + "}", "--target-env vulkan1.2");
    return words;
}

VkDescriptorType descriptorTypeOf(const std::string& type) {
    const bool isStorage = type.find("image") != std::string::npos;
    if (type.ends_with("Buffer"))
        return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

/// `write` describes the image.
Numbers dispatch(Gpu& gpu, const Lookups& lookups, VkWriteDescriptorSet write) {
    const std::span given = std::as_bytes(std::span{lookups.operands});
    const Buffer found = gpu.buffer(Numbers(wordsOfResult * lookups.operands.size() * lookups.expressions.size()));
    const std::array buffers{bufferOf(gpu, {given.begin(), given.end()}).whole(), found.whole()};
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.descriptorCount = 1;
    write.descriptorType = descriptorTypeOf(lookups.type);
    const std::array writes{write, writeOf(nullptr, 1, std::span{buffers}.first(1)),
                            writeOf(nullptr, 2, std::span{buffers}.last(1))};
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    bindings.reserve(writes.size());
    for (const VkWriteDescriptorSet& each : writes)
        bindings.push_back({each.dstBinding, each.descriptorType, 1, VK_SHADER_STAGE_COMPUTE_BIT});
    const Layout layout = gpu.layout(bindings, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR);
    VkPipeline pipeline = gpu.pipeline({.words = shaderOf(lookups)}, layout);
    gpu.run([&](VkCommandBuffer commands) {
        bind(commands, pipeline, layout, nullptr);
        gpu.function<PFN_vkCmdPushDescriptorSetKHR>("vkCmdPushDescriptorSetKHR")(
            commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 3, writes.data());
        vkCmdDispatch(commands, static_cast<std::uint32_t>(lookups.operands.size() / 64), 1, 1);
    });
    return found.numbers();
}

bool isClose(float ours, float theirs, float tolerance) {
    return ours == theirs || (std::isnan(ours) && std::isnan(theirs)) ||
           std::abs(ours - theirs) <= tolerance * std::max(1.0F, std::abs(ours));
}

/// The texel that a result's four components encode to.
Bytes encodedResult(const vksg::sim::Format& format, const std::uint32_t* result) {
    Bytes texel(format.bytes);
    vksg::sim::images::encodeOne(format, {result[0], result[1], result[2], result[3]}, texel.data());
    return texel;
}

} // namespace

std::pair<Numbers, Bytes> run(Gpu& gpu, const Lookups& lookups) {
    const Picture& picture = lookups.picture;
    if (lookups.type.ends_with("Buffer")) {
        const bool isStorage = descriptorTypeOf(lookups.type) == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
        const Buffer buffer =
            bufferOf(gpu, picture.contents(),
                     isStorage ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT);
        VkBufferView view = gpu.make(vkCreateBufferView, vkDestroyBufferView,
                                     {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, buffer.handle,
                                      static_cast<VkFormat>(picture.format->id), 0,
                                      VkDeviceSize{picture.extent[0]} * picture.format->bytes});
        return {dispatch(gpu, lookups, {.pTexelBufferView = &view}), bytesOf(buffer)};
    }
    const Image image{gpu, picture};
    const VkDescriptorImageInfo info{gpu.make(vkCreateSampler, vkDestroySampler, lookups.sampler), image.view(),
                                     VK_IMAGE_LAYOUT_GENERAL};
    return {dispatch(gpu, lookups, {.pImageInfo = &info}), image.read()};
}

void compare(const Both& both, const Lookups& lookups) {
    using vksg::sim::images::asFloat;
    const auto [ours, ourImage] = run(*both.simulated, lookups);
    const auto [theirs, theirImage] = run(*both.real, lookups);
    INFO(lookups.type, " in ", lookups.picture.format->name);
    expectAlike(lookups.picture.texelFormat(), lookups.steps, ourImage, theirImage);
    for (std::size_t which = 0; which < lookups.expressions.size(); ++which) {
        std::size_t wrong = 0;
        std::ostringstream last;
        for (std::size_t invocation = 0; invocation < lookups.operands.size(); ++invocation) {
            const std::size_t first = (invocation * lookups.expressions.size() + which) * wordsOfResult;
            const bool isFloat = theirs[first + 4] != 0;
            const vksg::sim::Format& format = *lookups.picture.format;
            if (isFloat && lookups.mayRound &&
                encodedResult(format, &ours[first]) == encodedResult(format, &theirs[first]))
                continue;
            for (std::size_t i = first; i < first + wordsOfResult; ++i) {
                if (ours[i] == theirs[i]) continue;
                if (isFloat && i < first + 4 && isClose(asFloat(ours[i]), asFloat(theirs[i]), lookups.tolerance))
                    continue;
                ++wrong;
                const Operands& given = lookups.operands[invocation];
                last = {};
                last << " at (" << given.at[0] << ", " << given.at[1] << ", " << given.at[2] << "), lod " << given.lod
                     << ": component " << i - first << " is ";
                if (isFloat) last << asFloat(ours[i]) << ", and on the device " << asFloat(theirs[i]);
                else last << ours[i] << ", and on the device " << theirs[i];
            }
        }
        CHECK_MESSAGE(wrong == 0, lookups.expressions[which], last.str());
    }
}

} // namespace test
