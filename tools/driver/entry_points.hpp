#pragma once

#include "objects.hpp"
#include "reporter.hpp"

#include <vulkan/vulkan.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

/// Helpers for the files in chapters/, each of which implements one chapter of the Vulkan specification.
namespace vksg::driver {

struct EntryPoint {
    std::string_view name; ///< The name in core Vulkan. The loader's lookups of a KHR or EXT alias also find it.
    PFN_vkVoidFunction function;
};

/// Each file in chapters/ defines one Chapter, which adds the file's functions to those that the loader can look up.
struct Chapter {
    Chapter(std::initializer_list<EntryPoint> entries);
};

/// Gives a failed Vulkan call's result. A vkCmd function returns void, so its error is kept for vkEndCommandBuffer.
template <class Result, class First, class... Rest>
Result failedCall(VkResult error, [[maybe_unused]] First first, Rest... /*rest*/) {
    if constexpr (std::is_same_v<First, VkCommandBuffer>) first->error = error;
    if constexpr (std::is_same_v<First, VkCommandBuffer> || std::is_same_v<First, VkQueue>)
        first->device->update([&] { first->device->refusedCommand = true; });
    if constexpr (std::is_same_v<Result, VkResult>) return error;
    else return Result();
}

/// Calls `function`, and turns any exception into a report and a Vulkan error. If `function` returns nothing, the call
/// gives VK_SUCCESS unless it throws.
template <class Result = VkResult, class Function, class... Arguments>
Result guarded(Function function, Arguments... arguments) try {
    if constexpr (std::is_void_v<std::invoke_result_t<Function, Arguments...>>) {
        function(arguments...);
        return Result();
    } else {
        return function(arguments...);
    }
} catch (...) {
    return failedCall<Result>(recordFailure(), arguments...);
}

/// Wraps a captureless lambda as a Vulkan entry point that catches exceptions. The null pointer supplies the signature.
template <class Function, class Result, class... Arguments>
EntryPoint entryPoint(std::string_view name, Result (* /*signature*/)(Arguments...), Function /*function*/) {
    const auto call = [](Arguments... arguments) { return guarded<Result>(Function{}, arguments...); };
    return {name, reinterpret_cast<PFN_vkVoidFunction>(+call)};
}

/// Implements a Vulkan function that needs no work in this driver, such as a pipeline barrier.
inline constexpr auto doNothing = [](auto... /*arguments*/) {};

/// Implements a query whose answer is an empty list or an empty mask, by setting its one integer result to 0.
void answerZero(auto... arguments) { *std::get<std::uint32_t*>(std::tuple{arguments...}) = 0; }

/// Implements a vkCreate function for an object that needs nothing from its create info.
template <class Info, class Object>
void create(VkDevice /*device*/, const Info* /*info*/, const VkAllocationCallbacks* /*allocator*/, Object** object) {
    *object = new Object;
}

void destroy(VkDevice device, auto* object, const VkAllocationCallbacks* /*allocator*/) {
    device->erasePrivateData(object);
    delete object;
}

/// Lists the entry points of the named Vulkan functions. The C++ function of the same name implements each one.
#define VKSG_ENTRIES(...) VKSG_FOR_EACH(VKSG_ENTRY, , __VA_ARGS__)
/// Lists the entry points of the named Vulkan functions, which `function` implements.
#define VKSG_ENTRIES_AS(function, ...) VKSG_FOR_EACH(VKSG_ENTRY_AS, function, __VA_ARGS__)
/// Lists entry points of Vulkan 1.4. The headers may not know their signatures, so those of the C++ functions are used.
#define VKSG_NEWER_ENTRIES(...) VKSG_FOR_EACH(VKSG_NEWER_ENTRY, , __VA_ARGS__)

#define VKSG_CALL(function) [](auto... arguments) { return function(arguments...); }
#define VKSG_ENTRY(unused, name) entryPoint(#name, PFN_##name{}, VKSG_CALL(name))
#define VKSG_ENTRY_AS(function, name) entryPoint(#name, PFN_##name{}, VKSG_CALL(function))
#define VKSG_NEWER_ENTRY(unused, name) entryPoint(#name, &(name), VKSG_CALL(name))

/// Expands to `macro(extra, name)` for each of up to 40 names, with commas between.
#define VKSG_FOR_EACH(macro, extra, ...) VKSG_RESCAN_40(VKSG_NEXT(macro, extra, __VA_ARGS__))
#define VKSG_NEXT(macro, extra, name, ...)                                                                             \
    macro(extra, name) __VA_OPT__(, VKSG_LATER VKSG_PARENS(macro, extra, __VA_ARGS__))
#define VKSG_LATER() VKSG_NEXT
#define VKSG_PARENS ()
#define VKSG_RESCAN_40(...) VKSG_RESCAN_8(VKSG_RESCAN_8(VKSG_RESCAN_8(VKSG_RESCAN_8(VKSG_RESCAN_8(__VA_ARGS__)))))
#define VKSG_RESCAN_8(...) VKSG_SCAN(VKSG_SCAN(VKSG_SCAN(VKSG_SCAN(VKSG_SCAN(VKSG_SCAN(VKSG_SCAN(__VA_ARGS__)))))))
#define VKSG_SCAN(...) __VA_ARGS__

/// Reads a value from the program's memory, where it may be unaligned or have another type.
template <class Value>
Value valueAt(const void* place) {
    Value value{};
    std::memcpy(&value, place, sizeof value);
    return value;
}

/// Reads a Vulkan struct's sType as an integer, since the value may be newer than the headers' enum.
inline std::uint32_t typeOf(const void* anyStruct) { return valueAt<std::uint32_t>(anyStruct); }

/// Lists the structs of a pNext chain. The pointers are not const, but write through them only in an output chain.
inline std::vector<void*> structsOf(const void* chain) {
    std::vector<void*> structs;
    for (; chain != nullptr; chain = valueAt<VkBaseInStructure>(chain).pNext)
        structs.push_back(const_cast<void*>(chain));
    return structs;
}

template <class Struct>
Struct* findIn(const void* chain, std::uint32_t type) {
    for (void* link : structsOf(chain))
        if (typeOf(link) == type) return static_cast<Struct*>(link);
    return nullptr;
}

/// Finds the C struct that the Vulkan-Hpp type `Struct` stands for in a pNext chain, or returns null.
template <class Struct>
auto* findIn(const void* chain) {
    return findIn<typename Struct::NativeType>(chain, static_cast<std::uint32_t>(Struct::structureType));
}

/// Returns a copy of a struct in a pNext chain, or a struct of zeros if the chain lacks it.
template <class Struct>
Struct::NativeType copyFrom(const void* chain) {
    const auto* found = findIn<Struct>(chain);
    return found != nullptr ? *found : typename Struct::NativeType{};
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
