#pragma once

#include "verify/verification.hpp"

namespace cli {

std::string verifyHeadline(const Verification& result);
std::string verifyText(const Verification& result);
std::string verifyJson(const Verification& result);

} // namespace cli
