#pragma once

#include "cli/verify/verification.hpp"

namespace tools {

std::string verifyHeadline(const Verification& result);
std::string verifyText(const Verification& result);
std::string verifyJson(const Verification& result);

} // namespace tools
