#pragma once

#include <vk_subgroup/devices.hpp>

#include <doctest/doctest.h>

#include <ostream>
#include <string>

/// Short ways to state a shader and to look at a result.
namespace test {

using enum vksg::ErrorCode;

constexpr vksg::Shader compute(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
    return {.spirvVersion = vksg::spirvVersion(1, 3), .workgroup = {x, y, z}};
}

constexpr vksg::Shader inSpirv(std::uint32_t minorVersion, vksg::Shader shader) {
    shader.spirvVersion = vksg::spirvVersion(1, minorVersion);
    return shader;
}

constexpr vksg::EnabledCapabilities on(const vksg::ReferenceDevice& device) {
    return vksg::assumeEnabled(device.capabilities);
}

/// The value; a rejection fails the test with its message.
template <class T>
T accepted(const vksg::Result<T>& result) {
    if (!result) FAIL(result.error().message());
    return *result;
}

template <class T>
vksg::Error rejected(const vksg::Result<T>& result, vksg::ErrorCode code) {
    if (result) FAIL("Accepted, but should be ", std::string{toString(code)});
    if (result.error().code != code) FAIL(std::string{toString(result.error().code)}, ": ", result.error().message());
    return result.error();
}

/// Whether `call` throws the library's exception with this code.
bool throws(vksg::ErrorCode code, auto call) {
    try {
        static_cast<void>(call());
    } catch (const vksg::Exception& exception) {
        return exception.error().code == code;
    }
    return false;
}

/// What goes in the create info and what then runs, such as "require 32, require-full: 32 full".
inline std::string brief(const vksg::Plan& plan) {
    std::string text = plan.requiredSize ? "require " + std::to_string(plan.requiredSize->value()) : "";
    if (plan.allowVarying) text += "allow-varying";
    if (plan.requireFull) text += text.empty() ? "require-full" : ", require-full";
    text += (text.empty() ? "nothing: " : ": ") + std::to_string(plan.minSize.value());
    if (plan.maxSize != plan.minSize) text += ".." + std::to_string(plan.maxSize.value());
    return plan.full ? text + " full" : text;
}

inline std::string brief(const vksg::Result<vksg::Plan>& plan) { return plan ? brief(*plan) : plan.error().message(); }

inline bool says(const vksg::Error& error, std::string_view words) {
    const bool found = error.message().find(words) != std::string::npos;
    if (!found) MESSAGE(error.message());
    return found;
}

} // namespace test
