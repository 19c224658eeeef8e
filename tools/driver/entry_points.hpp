#pragma once

#include "journal.hpp"
#include "objects.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

/// What every chapter needs in order to offer its functions to the loader.
namespace vksg::driver {

struct EntryPoint {
    template <class Function>
    EntryPoint(std::string_view vulkanName, Function* typed)
        : name(vulkanName), function(reinterpret_cast<PFN_vkVoidFunction>(typed)) {}

    std::string_view name; ///< Without KHR or EXT.
    PFN_vkVoidFunction function;
};
using EntryPoints = std::vector<EntryPoint>;

// One for each file in chapters/.
EntryPoints clearAndBlitEntryPoints();
EntryPoints commandBufferEntryPoints();
EntryPoints copyEntryPoints();
EntryPoints debuggingEntryPoints();
EntryPoints descriptorBindingEntryPoints();
EntryPoints descriptorSetEntryPoints();
EntryPoints deviceEntryPoints();
EntryPoints dispatchEntryPoints();
EntryPoints drawingEntryPoints();
EntryPoints extensionEntryPoints();
EntryPoints featureEntryPoints();
EntryPoints formatEntryPoints();
EntryPoints imageCopyEntryPoints();
EntryPoints imageEntryPoints();
EntryPoints initializationEntryPoints();
EntryPoints limitEntryPoints();
EntryPoints memoryEntryPoints();
EntryPoints pipelineEntryPoints();
EntryPoints privateDataEntryPoints();
EntryPoints queryEntryPoints();
EntryPoints resourceEntryPoints();
EntryPoints samplerEntryPoints();
EntryPoints synchronizationEntryPoints();
EntryPoints unsupportedEntryPoints();

/// What a call that failed returns. A command has no result, so its buffer keeps the error for vkEndCommandBuffer.
template <class Result, class First, class... Rest>
Result failedCall(VkResult error, [[maybe_unused]] First first, Rest... /*rest*/) {
    if constexpr (std::is_same_v<First, VkCommandBuffer>) first->error = error;
    if constexpr (std::is_same_v<Result, VkResult>) return error;
    else return Result();
}

/// `call` is `function`, but lets no exception into the program.
template <auto function>
struct Guarded;
template <class Result, class... Arguments, Result (*function)(Arguments...)>
struct Guarded<function> {
    static Result call(Arguments... arguments) {
        try {
            return function(arguments...);
        } catch (...) {
            return failedCall<Result>(recordFailure(), arguments...);
        }
    }
};

/// `call` does nothing, and gives VK_SUCCESS or 0.
template <class Pointer>
struct Idle;
template <class Result, class... Arguments>
struct Idle<Result (*)(Arguments...)> {
    static Result call(Arguments... /*arguments*/) { return Result(); }
};

template <class Object>
void destroy(VkDevice device, Object* object, const VkAllocationCallbacks* /*allocator*/) {
    device->forget(object);
    delete object;
}

/// Offers the function of that name, which must have Vulkan's signature.
#define VKSG_ENTRY(name) VKSG_ENTRY_AS(name, name)
#define VKSG_ENTRY_AS(name, function) EntryPoint(#name, PFN_##name{Guarded<function>::call})
/// The same for a function of Vulkan 1.4, which the headers may not know.
#define VKSG_NEWER_ENTRY(name) EntryPoint(#name, Guarded<name>::call)
/// Offers a function whose whole effect holds anyway on this driver.
#define VKSG_NOTHING_TO_DO(name) EntryPoint(#name, Idle<PFN_##name>::call)

/// Records that the program calls `function`, which cannot be done for that reason, and gives Vulkan's error. A program
/// that ignores errors may go on to others, and each reason is told once.
VkResult refuseCall(const char* function, const char* reason);

template <class Pointer, class... Arguments>
auto refusedCall(const char* function, const char* reason, Arguments... arguments) {
    return failedCall<std::invoke_result_t<Pointer, Arguments...>>(Guarded<refuseCall>::call(function, reason),
                                                                   arguments...);
}

/// Offers a function that refuses. Programs load all of core Vulkan, whether or not they call it.
#define VKSG_REFUSED(name, reason) VKSG_REFUSED_AS(name, PFN_##name, reason)
#define VKSG_REFUSED_AS(name, Pointer, reason)                                                                         \
    EntryPoint(#name, static_cast<Pointer>(                                                                            \
                          [](auto... arguments) { return refusedCall<Pointer>(#name, reason, arguments...); }))

/// A struct's type as a number: it may be one that the headers do not know.
inline std::uint32_t typeOf(const void* anyStruct) {
    std::uint32_t type = 0;
    std::memcpy(&type, anyStruct, sizeof type);
    return type;
}

/// The structs of a chain. They are the caller's, and const only where the chain is an input.
inline std::vector<void*> structsOf(const void* chain) {
    std::vector<void*> structs;
    while (chain != nullptr) {
        structs.push_back(const_cast<void*>(chain));
        std::memcpy(static_cast<void*>(&chain),
                    static_cast<const std::byte*>(chain) + offsetof(VkBaseInStructure, pNext), sizeof chain);
    }
    return structs;
}

/// Null if the chain has no struct of that type.
template <class Struct>
Struct* findIn(const void* chain, std::uint32_t type) {
    for (void* link : structsOf(chain)) {
        if (typeOf(link) == type) return static_cast<Struct*>(link);
    }
    return nullptr;
}

/// Vulkan's way to return an array: its length first, then as much of it as there is room for.
template <class Item>
VkResult enumerate(const std::vector<Item>& all, std::uint32_t* count, Item* items) {
    if (items == nullptr || *count > all.size()) *count = static_cast<std::uint32_t>(all.size());
    if (items != nullptr) std::copy_n(all.begin(), *count, items);
    return *count < all.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

/// Fills one of Vulkan's arrays of characters.
inline void copyText(std::string_view text, std::span<char> array) {
    array[text.copy(array.data(), array.size() - 1)] = '\0';
}

} // namespace vksg::driver
