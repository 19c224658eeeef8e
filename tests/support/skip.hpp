#pragma once

#include <string_view>

namespace support {

/// Makes ctest list the running suite as skipped, unless it fails. A case that calls this needs a suite of its own.
void skipSuite(std::string_view reason);

} // namespace support
