#pragma once

#include "cli/verify/buffers.hpp"

namespace tools {

struct PushConstants {
    Bytes bytes;
    std::map<BufferName, sim::Block> addressed; ///< The buffers whose addresses they hold, as the shader sees them.
};

/// Throws BadInput, with their names and types, unless `assignments` give all that the shader reads.
PushConstants makePushConstants(const std::string& path, const sim::Interface& interface,
                                const std::vector<std::string>& assignments);

} // namespace tools
