#pragma once

#include <vk_subgroup/devices.hpp>

#include <span>
#include <string>
#include <string_view>

namespace tools {

/// The reference device with this name in devices.hpp, such as "amdGcn", or the group "desktop", "mobile" or "all".
/// Case does not matter. Empty if there is none.
std::span<const vksg::ReferenceDevice> findReferenceDevices(std::string_view name);

/// A sentence that lists what findReferenceDevices() takes.
std::string listReferenceDevices();

} // namespace tools
