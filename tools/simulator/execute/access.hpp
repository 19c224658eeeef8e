#pragma once

#include "run.hpp"

namespace vksg::sim {

/// One lane's access to a scalar in watched memory. It keeps the shadow up to date, and reports races.
struct Access {
    Subgroup* group;
    const Op* op;
    std::size_t lane;
    const Region* region;
    std::byte* data; ///< Null if it is out of bounds.
    std::size_t size;

    /// Returns the shade of what is there.
    [[nodiscard]] Shade read(bool atomic) const;
    /// Writing the value that is already there races with nothing.
    void write(Shade shade, bool changes, bool atomic) const;
    /// "sums[3]"
    [[nodiscard]] std::string name() const;
};

} // namespace vksg::sim
