// The only functions that the library exports: see LoaderDriverInterface.md in KhronosGroup/Vulkan-Loader.

#include "entry_points.hpp"

#include <map>

namespace vksg::driver {
namespace {

/// The loader-driver interface version. From 5 on, the loader checks apiVersion. Later ones add nothing needed here.
constexpr std::uint32_t interfaceVersion = 5;

/// All of the driver's functions, by name. The table is never destroyed, so it outlives the program's globals.
auto& allFunctions() {
    static auto& table = *new std::map<std::string_view, PFN_vkVoidFunction>;
    return table;
}

PFN_vkVoidFunction find(std::string_view name) {
    const auto& table = allFunctions();
    auto entry = table.find(name);
    if (entry == table.end() && (name.ends_with("KHR") || name.ends_with("EXT")))
        entry = table.find(name.substr(0, name.size() - 3));
    return entry == table.end() ? nullptr : entry->second;
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice /*device*/, const char* name) { return find(name); }
const Chapter loaderChapter{VKSG_ENTRIES(vkGetDeviceProcAddr)};

VkResult negotiate(std::uint32_t* version) {
    if (*version < interfaceVersion) return VK_ERROR_INCOMPATIBLE_DRIVER;
    *version = interfaceVersion;
    record({.progress = Progress::eLoaded});
    return VK_SUCCESS;
}

} // namespace

Chapter::Chapter(std::initializer_list<EntryPoint> entries) {
    for (const EntryPoint& entry : entries) allFunctions().emplace(entry.name, entry.function);
}

extern "C" {

[[gnu::visibility("default")]] VkResult vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
    return guarded(negotiate, version);
}

[[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance /*instance*/, const char* name) {
    return find(name);
}

[[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance /*instance*/,
                                                                                  const char* name) {
    return std::string_view{name}.starts_with("vkGetPhysicalDevice") ? find(name) : nullptr;
}
}

} // namespace vksg::driver
