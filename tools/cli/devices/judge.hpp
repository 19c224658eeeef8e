#pragma once

#include "devices/device.hpp"
#include "input/shader_file.hpp"

#include <vk_subgroup/core/error.hpp>
#include <vk_subgroup/core/plan.hpp>
#include <vk_subgroup/core/request.hpp>
#include <vk_subgroup/core/shader.hpp>

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cli {

/// The answer depends on facts that the device's description lacks.
struct Unknown {
    std::vector<std::string_view> facts;

    [[nodiscard]] std::string message() const;
};

using Verdict = std::variant<vksg::Plan, vksg::Error, Unknown>;

/// A plan or a rejection only where it holds whatever the device's missing facts are.
Verdict judge(const Device& device, const vksg::Shader& shader, const vksg::Request& request);

/// How many of vksg::devices::all are sure to run the shader as claimed. Throws as makePipeline() does.
std::size_t referenceDevicesReached(const ShaderFile& file, const Claim& claim);

} // namespace cli
