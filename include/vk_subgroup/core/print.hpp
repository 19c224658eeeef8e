#pragma once

#include "error.hpp"
#include "plan.hpp"

#include <iosfwd>

/// Printing to a stream. These are templates so that only a file that prints needs <ostream>.
namespace vksg {

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, SubgroupSize size) {
    return out << size.value();
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, SizeSet sizes) {
    return out << (sizes.empty() ? "none" : sizes.toString());
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Plan& plan) {
    return out << plan.toString();
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, ErrorCode code) {
    return out << toString(code);
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Error& error) {
    return out << error.message();
}

} // namespace vksg
