#pragma once

#include "support/files.hpp"
#include "support/text.hpp"
#include "verifier/inputs/resources.hpp"

#include <fmt/format.h>

/// The steps of planResources(), which match a job's options with what the shader declares. All throw BadInput.
namespace tools::verifier {

/// Returns the push constants, and a resource for each descriptor with memory of its own and for each given address.
Resources declareResources(const Job& job, const Subject& subject);
/// Applies the --image and --sampler options.
void applyImageOptions(Resources& resources, const Job& job, const Subject& subject);
/// Applies the --push and --set options. A value that is an address adds the buffer that it names.
void assignMembers(Resources& resources, const Job& job);
/// Applies --buffer, which sets a buffer's contents, and --expect, --unordered and --scratch, which affect comparison.
void applyBufferOptions(Resources& resources, const Job& job);
/// Checks that images share no memory with buffers, and that given texels fill their image.
void checkImages(Resources& resources, const Job& job, const Subject& subject);
void applyFills(Resources& resources, const Job& job);

inline BufferName bindingOf(const sim::Buffer& declared) { return {{}, declared.set, declared.binding}; }
/// Returns the descriptors of a binding that get memory: those that the user names, and some with generated data.
std::set<BufferName> descriptorsOf(const sim::Buffer& declared, const Job& job);
/// Returns the named resource, after adding it with the type `block` if it does not exist.
Resource& findOrAdd(Resources& resources, const BufferName& name, const sim::Block& block);
/// Returns the resources that the option `origin` names, of which there must be at least one.
std::vector<Resource*> findNamed(Resources& resources, const std::string& origin, const BufferName& name);

/// Sorts options by the binding that they name, so that the option for one element overrules that for its array.
template <class Value>
std::vector<Given<Value>> byName(std::vector<Given<Value>> options) {
    std::ranges::sort(options, {}, [](const Given<Value>& x) { return std::tie(x.name, x.origin); });
    if (const auto twice = std::ranges::adjacent_find(options, {}, &Given<Value>::name); twice != options.end())
        throw BadInput{twice[1].origin, "That binding is given twice."};
    return options;
}

} // namespace tools::verifier
