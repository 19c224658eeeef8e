#pragma once

#include "support/files.hpp"
#include "verifier/inputs/resources.hpp"

/// The steps of planResources(), which match a job's options with what the shader declares. All throw BadInput.
namespace tools::verifier {

/// Adds one resource for each descriptor, and for each address at which the job places memory.
void addDeclaredBuffers(Resources& resources, const Job& job, const Subject& subject);
/// Turns each descriptor that shares another buffer's memory into a view of that buffer, and drops null descriptors.
void addAliases(Resources& resources, const Job& job);
/// Applies the --image options, which set the format, extent, mip levels, swizzle and contents of images.
void applyGivenImages(Resources& resources, const Job& job);
void addSamplers(Resources& resources, const Job& job, const Subject& subject);
/// Stores the --push and --set values in their resources. A value that is an address adds the buffer that it names.
void assignMembers(Resources& resources, const Job& job);
/// Applies --buffer, which sets a buffer's contents, and --expect, --unordered and --scratch, which affect comparison.
void applyGivenBuffers(Resources& resources, const Job& job);
/// Checks that each image with given contents has as many bytes as its extent needs.
void checkGivenImages(Resources& resources, const Job& job, const Subject& subject);
void checkMembersFit(const Resources& resources, const Job& job);
void applyGivenFills(Resources& resources, const Job& job);

/// Returns the index of the named resource, after adding it with the type `block` if it does not exist.
std::size_t findOrAdd(Resources& resources, const BufferName& name, const sim::Block& block);
/// Returns the name that a --push or --set option would use for this member of a buffer or of the push constants.
std::string memberName(const Resources& resources, std::size_t index, const Member& member);
bool isNamed(const Resource& resource, const BufferName& name);
/// Returns the descriptors of a binding that get memory: those that the user names, and some with generated data.
std::vector<BufferName> descriptorsOf(const sim::Buffer& declared, const Job& job);
[[noreturn]] void refuseUnknown(const Resources& resources, const std::string& origin, const BufferName& name);

/// Sorts options by the binding that they name, so that the option for one element overrules that for its array.
template <class Given>
std::vector<const Given*> byName(const std::vector<Given>& options) {
    std::vector<const Given*> sorted(options.size());
    std::ranges::transform(options, sorted.begin(), [](const Given& given) { return &given; });
    std::ranges::sort(sorted, {}, [](const Given* given) { return std::pair{given->name, given}; });
    if (const auto twice = std::ranges::adjacent_find(sorted, {}, &Given::name); twice != sorted.end())
        throw BadInput{twice[1]->origin, "That binding is given twice."};
    return sorted;
}

void forEachNamed(Resources& resources, const auto& given, const auto& apply) {
    const auto isMeant = [&](const Resource& resource) { return isNamed(resource, given.name); };
    if (std::ranges::none_of(resources.all, isMeant)) refuseUnknown(resources, given.origin, given.name);
    std::ranges::for_each(resources.all, [&](Resource& resource) {
        if (isMeant(resource)) apply(resource);
    });
}

} // namespace tools::verifier
