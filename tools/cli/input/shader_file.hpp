#pragma once

#include "cli/input/claim.hpp"

#include <vk_subgroup/spirv.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// Everything here throws BadInput.
namespace tools {

struct ShaderFile {
    std::string path;
    std::vector<std::uint32_t> words;
    vksg::Module module;
};

ShaderFile readShaderFile(const std::string& path);

/// The bits of each value that the claim gives, in the type that the module declares.
std::map<std::uint32_t, std::uint64_t> constantBits(const ShaderFile& file, const Claim& claim);

/// A shader and its claim, as the library takes them.
struct Pipeline {
    vksg::Shader shader;
    vksg::Request request;
    std::optional<vksg::Module> emulable; ///< The code, if the claim allows emulation.
};

/// Throws if no device could get past a fault in the shader or the claim.
Pipeline makePipeline(const ShaderFile& file, const Claim& claim);

} // namespace tools
