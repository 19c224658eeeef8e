#pragma once

#include "verifier/resources.hpp"

/// Matches the buffers that a job names with those that the shader declares. All of it throws BadInput.
namespace tools::verifier {

/// One resource for each descriptor, and for each address at which the job places memory.
void addDeclaredBuffers(Resources& resources, const Job& job, const Subject& subject);

/// Makes the descriptors that share another buffer's memory views of that, and drops the null ones.
void addAliases(Resources& resources, const Job& job);

/// Gives the resources their contents, and says how each is compared.
void applyGivenBuffers(Resources& resources, const Job& job);

/// The place of the resource with that name, which is added with that type if there is none.
std::size_t findOrAdd(Resources& resources, const BufferName& name, const sim::Block& block);

} // namespace tools::verifier
