#pragma once

#include <vk_subgroup/core/request.hpp>
#include <vk_subgroup/core/shader.hpp>

#include <cstdint>
#include <map>
#include <string>

namespace cli {

/// The values of specialization constants by id, as typed: only a module can say what they mean.
using Constants = std::map<std::uint32_t, std::string>;

/// The request's entry point of a SPIR-V file, specialized. Throws if no device could get past a fault in them.
vksg::Shader readShaderFile(const std::string& path, vksg::Request request, const Constants& constants);

} // namespace cli
