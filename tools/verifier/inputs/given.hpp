#pragma once

#include "support/files.hpp"
#include "support/text.hpp"
#include "verifier/inputs/resources.hpp"

#include <fmt/format.h>

/// The steps of planResources(), which match the user's options with the shader's bindings. All throw BadInput.
namespace tools::verifier {

/// Lists the shader's memory: its push constants, its buffers and images, and buffers that the user gave by address.
Resources declareResources(const Job& job, const Subject& subject);
void applyImageOptions(Resources& resources, const Job& job, const Subject& subject);
/// Sets the push constants (--push) and buffer members (--set) that the user gave. Adds any buffer that they point to.
void assignMembers(Resources& resources, const Job& job);
/// Applies the options that set a buffer's initial contents, and those that say how its final contents are compared.
void applyBufferOptions(Resources& resources, const Job& job);
/// Checks that no image shares memory with a buffer, and that texel data from the user has the image's exact size.
void checkImages(Resources& resources, const Job& job, const Subject& subject);
void applyFills(Resources& resources, const Job& job);

inline BufferName bindingOf(const sim::Buffer& declared) { return {{}, declared.set, declared.binding}; }
/// Returns the array elements of a binding that get memory: every one that the user names, and the first
/// tuning::mostDescriptors (tuning::usualDescriptors if the array is unsized).
std::set<BufferName> descriptorsOf(const sim::Buffer& declared, const Job& job);
/// Returns the buffer or image called `name`, after adding a buffer of the type `block` if there is none.
Resource& findOrAdd(Resources& resources, const BufferName& name, const sim::Block& block);
/// Returns the buffers or images that `name` refers to. If there are none, throws BadInput citing the option `origin`.
std::vector<Resource*> findNamed(Resources& resources, const std::string& origin, const BufferName& name);

/// Sorts options by binding, so that an option for one descriptor is applied after the option for its whole array.
template <class Value>
std::vector<Given<Value>> byName(std::vector<Given<Value>> options) {
    std::ranges::sort(options, {}, [](const Given<Value>& x) { return std::tie(x.name, x.origin); });
    if (const auto twice = std::ranges::adjacent_find(options, {}, &Given<Value>::name); twice != options.end())
        throw BadInput{twice[1].origin, "That binding is given twice."};
    return options;
}

} // namespace tools::verifier
