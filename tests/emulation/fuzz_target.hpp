#pragma once

#include <cstddef>
#include <cstdint>

/// Reads and rewrites any bytes as a module, and aborts unless each step gives a plan or a message.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size);
