#pragma once

#include "run.hpp"

/// What the checks must be told of an access to memory, whoever moves the data.
namespace vksg::sim {

/// After a read into `results`, one for each scalar: looks for races, and gives the results the marks of what was read.
void watchRead(Subgroup& group, const Access& access, const Places& places, std::span<const Slot> results);

/// Before a write of `bytes` at each place. Returns false if the region cannot be written.
bool prepareWrite(Subgroup& group, const Places& places, std::uint32_t bytes);

/// The marks of the value that a lane writes, as memory keeps them. It reports an undefined one that reaches a buffer.
/// `address` has the marks of where it goes, and `offset` is in the region.
Marks marksToStore(Subgroup& group, const Access& access, const Region& region, std::uint64_t offset,
                   std::uint32_t lane, Marks value, const Marks& address);

/// What a read gets from memory besides its bits.
Marks marksInMemory(const Subgroup& group, const Access& access, const Region& region, std::uint64_t offset,
                    std::uint32_t bytes);

/// An atomic or volatile access may hand data over. Call signal() once before a row, and then this for each lane.
void signal(Subgroup& group, const Access& access, const Region& region);
void exchangeSignals(Subgroup& group, const Access& access, const Region& region, std::uint64_t offset);

} // namespace vksg::sim
