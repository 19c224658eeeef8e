#pragma once

#include "support/files.hpp"
#include "verifier/inputs/resources.hpp"

/// The steps of planResources(), which match a job's options with what the shader declares. All throw BadInput.
namespace tools::verifier {

/// Adds one resource for each descriptor, and for each address at which the job places memory.
void addDeclaredBuffers(Resources& resources, const Job& job, const Subject& subject);
/// Turns each descriptor that shares another buffer's memory into a view of that buffer, and drops null descriptors.
void addAliases(Resources& resources, const Job& job);
/// Gives the images their formats, extents and files.
void applyGivenImages(Resources& resources, const Job& job);
void addSamplers(Resources& resources, const Job& job, const Subject& subject);
/// Turns the job's values for push constants and members into patches. An address adds the buffer that it names.
void assignMembers(Resources& resources, const Job& job);
/// Gives the resources their contents, and says how each is compared.
void applyGivenBuffers(Resources& resources, const Job& job);
/// Checks that each image with given contents has as many bytes as its extent needs.
void checkGivenImages(Resources& resources, const Job& job, const Subject& subject);
void checkMembersFit(const Resources& resources, const Job& job);
void applyGivenFills(Resources& resources, const Job& job);

/// The index of the resource with that name, which is added with that type if there is none.
std::size_t findOrAdd(Resources& resources, const BufferName& name, const sim::Block& block);
/// The name by which --push or --set gives a member of a resource.
std::string memberName(const Resources& resources, std::size_t index, const Member& member);
bool isNamed(const Resource& resource, const BufferName& name);
/// The descriptors of a declaration that get a resource: those that the job names, and some to be made up.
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
