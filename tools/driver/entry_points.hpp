#pragma once

#include "journal.hpp"
#include "objects.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

/// Helpers for the files in chapters/, each of which implements one chapter of the Vulkan specification.
namespace vksg::driver {

struct EntryPoint {
    template <class Function>
    EntryPoint(std::string_view vulkanName, Function* typed)
        : name(vulkanName), function(reinterpret_cast<PFN_vkVoidFunction>(typed)) {}

    std::string_view name; ///< The name in core Vulkan. The loader's lookups of a KHR or EXT alias also find it.
    PFN_vkVoidFunction function;
};

/// Each file in chapters/ defines one Chapter, which adds the file's functions to those that the loader can look up.
struct Chapter {
    Chapter(std::initializer_list<EntryPoint> entries);
};

/// The return value of a failed Vulkan call. A vkCmd function returns void, so its error waits for vkEndCommandBuffer.
template <class Result, class First, class... Rest>
Result failedCall(VkResult error, [[maybe_unused]] First first, Rest... /*rest*/) {
    if constexpr (std::is_same_v<First, VkCommandBuffer>) first->error = error;
    if constexpr (std::is_same_v<First, VkCommandBuffer> || std::is_same_v<First, VkQueue>)
        first->device->update([&] { first->device->refusedCommand = true; });
    if constexpr (std::is_same_v<Result, VkResult>) return error;
    else return Result();
}

/// Guarded<function>::call runs `function`, and turns any exception into a report and a Vulkan error.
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

/// Idle<Pointer>::call has the signature of `Pointer`, does nothing, and gives VK_SUCCESS or 0.
template <class Pointer>
struct Idle;
template <class Result, class... Arguments>
struct Idle<Result (*)(Arguments...)> {
    static Result call(Arguments... /*arguments*/) { return Result(); }
};

/// Implements a vkCreate function for an object that needs nothing from its create info.
template <class Info, class Object>
VkResult create(VkDevice /*device*/, const Info* /*info*/, const VkAllocationCallbacks* /*allocator*/,
                Object** object) {
    *object = new Object;
    return VK_SUCCESS;
}

template <class Object>
void destroy(VkDevice device, Object* object, const VkAllocationCallbacks* /*allocator*/) {
    device->forget(object);
    delete object;
}

/// Makes the EntryPoint for a Vulkan function. The cast checks its signature, and deduces any template arguments.
#define VKSG_ENTRY(name) VKSG_ENTRY_AS(name, name)
#define VKSG_ENTRY_AS(name, function) EntryPoint(#name, Guarded<static_cast<PFN_##name>(function)>::call)
/// Makes the EntryPoint for a function of Vulkan 1.4, whose signature the headers may not know.
#define VKSG_NEWER_ENTRY(name) EntryPoint(#name, Guarded<name>::call)
/// Makes an EntryPoint that does nothing, for a function such as a barrier, which this driver has no need of.
#define VKSG_NOTHING_TO_DO(name) EntryPoint(#name, Idle<PFN_##name>::call)

/// Reads a Vulkan struct's sType as an integer, since the value may be newer than the headers' enum.
inline std::uint32_t typeOf(const void* anyStruct) {
    std::uint32_t type = 0;
    std::memcpy(&type, anyStruct, sizeof type);
    return type;
}

/// Lists the structs of a pNext chain. They are the caller's, and may be written only if the chain is an output.
inline std::vector<void*> structsOf(const void* chain) {
    std::vector<void*> structs;
    while (chain != nullptr) {
        structs.push_back(const_cast<void*>(chain));
        std::memcpy(static_cast<void*>(&chain),
                    static_cast<const std::byte*>(chain) + offsetof(VkBaseInStructure, pNext), sizeof chain);
    }
    return structs;
}

template <class Struct>
Struct* findIn(const void* chain, std::uint32_t type) {
    for (void* link : structsOf(chain)) {
        if (typeOf(link) == type) return static_cast<Struct*>(link);
    }
    return nullptr;
}

/// Implements Vulkan's two-call enumeration: gives the count if `items` is null, or else copies as many items as fit.
template <class Item>
VkResult enumerate(const std::vector<Item>& all, std::uint32_t* count, Item* items) {
    if (items == nullptr || *count > all.size()) *count = static_cast<std::uint32_t>(all.size());
    if (items != nullptr) std::copy_n(all.begin(), *count, items);
    return *count < all.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

/// Copies text into a fixed-size character array of a Vulkan struct, truncated if necessary and null-terminated.
inline void copyText(std::string_view text, std::span<char> array) {
    array[text.copy(array.data(), array.size() - 1)] = '\0';
}

} // namespace vksg::driver
