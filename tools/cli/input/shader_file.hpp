#pragma once

#include "cli/input/claim.hpp"

#include <vk_subgroup/spirv.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// Reads SPIR-V files and applies the user's options to them. These functions throw BadInput on any error.
namespace tools {

struct ShaderFile {
    std::string path;
    std::vector<std::uint32_t> words;
    vksg::Module module;
};

ShaderFile readShaderFile(const std::string& path);

/// Returns the bits of each --spec value by constant id, in the type that the module declares.
std::map<std::uint32_t, std::uint64_t> constantBits(const ShaderFile& file, const Claim& claim);

/// A shader and the user's requirements for it, converted to the library's types.
struct Pipeline {
    vksg::Shader shader;
    vksg::Request request;
    std::optional<vksg::Module> emulable; ///< The SPIR-V, kept only if the user allows subgroup size emulation.
};

/// Reflects and specializes a shader under the user's options. Throws BadInput for an error that is device-independent.
Pipeline makePipeline(const ShaderFile& file, const Claim& claim);

} // namespace tools
