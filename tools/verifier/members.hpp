#pragma once

#include "verifier/resources.hpp"

/// Push constants and the members of buffers, by name.
namespace tools::verifier {

/// Turns the job's assignments into patches. An address adds the buffer that it names. Throws BadInput.
void assignMembers(Resources& resources, const Job& job);

/// Throws BadInput if a member lies past the end of its buffer.
void checkMembersFit(const Resources& resources, const Job& job);

/// What an Assignment calls a member of a resource.
std::string memberName(const Resources& resources, std::size_t index, const Member& member);

} // namespace tools::verifier
