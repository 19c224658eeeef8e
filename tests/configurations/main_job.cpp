// The library under whichever configuration of Vulkan-Hpp the command line sets.

#include "every_call.hpp"

#include <cstdio>

#if VULKAN_HPP_DISPATCH_LOADER_DYNAMIC
// As volk users have it: one function from the loader, which gives all the others.
extern "C" VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetInstanceProcAddr(VkInstance instance, const char* name);
#endif
#if VULKAN_HPP_DISPATCH_LOADER_DYNAMIC && !defined(VULKAN_HPP_NO_DEFAULT_DISPATCHER)
VULKAN_HPP_DEFAULT_DISPATCH_LOADER_DYNAMIC_STORAGE
#endif

namespace {

bool run(auto loadFrom, const auto&... dispatch) {
    hpp::ApplicationInfo application{};
    application.apiVersion = VK_API_VERSION_1_3;
    hpp::InstanceCreateInfo instanceInfo{};
    instanceInfo.pApplicationInfo = &application;
    hpp::Instance instance;
    if (hpp::createInstance(&instanceInfo, nullptr, &instance, dispatch...) != hpp::Result::eSuccess) return false;
    loadFrom(instance);

    std::uint32_t count = 1;
    hpp::PhysicalDevice physicalDevice;
    if (instance.enumeratePhysicalDevices(&count, &physicalDevice, dispatch...) != hpp::Result::eSuccess) return false;
    const auto createDevice = [&](const hpp::DeviceCreateInfo& info) {
        hpp::Device device;
        static_cast<void>(physicalDevice.createDevice(&info, nullptr, &device, dispatch...));
        return device;
    };
    const bool right = everyCall(physicalDevice, createDevice, dispatch...);
    instance.destroy(nullptr, dispatch...);
    return right;
}

} // namespace

int main() {
#ifdef CALLER_OWNED_DISPATCHER
    VULKAN_HPP_DEFAULT_DISPATCHER_TYPE own{vkGetInstanceProcAddr};
    const bool right = run([&](hpp::Instance instance) { own.init(instance); }, own);
#elif VULKAN_HPP_DISPATCH_LOADER_DYNAMIC
    VULKAN_HPP_DEFAULT_DISPATCHER.init(vkGetInstanceProcAddr);
    const bool right = run([](hpp::Instance instance) { VULKAN_HPP_DEFAULT_DISPATCHER.init(instance); });
#else
    const bool right = run([](hpp::Instance /*instance*/) {});
#endif
    if (right) std::puts("right");
    return right ? 0 : 1;
}
