#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace bench {

using Words = std::vector<std::uint32_t>;

/// From 2 KB to 2 MB. Constant 0 is the workgroup's width; constant 1 changes the code.
inline const std::array<Words, 5> steps{{
    {
#include "steps3.comp.inc"
    },
    {
#include "steps28.comp.inc"
    },
    {
#include "steps128.comp.inc"
    },
    {
#include "steps1024.comp.inc"
    },
    {
#include "steps8192.comp.inc"
    },
}};

/// A real shader, with more declarations for its size.
inline const Words scan{
#include "scan_blocks.comp.inc"
};

} // namespace bench
