#include "operations.hpp"

namespace vksg::sim {
namespace {

template <class Result>
Result* exitIn(auto& payload) {
    return std::visit(
        [](auto& kind) -> Result* {
            if constexpr (std::is_convertible_v<decltype(&kind), Result*>) return &kind;
            else return nullptr;
        },
        payload);
}

} // namespace

Effect Op::effect() const {
    return std::visit([]<class Kind>(const Kind&) { return Kind::effect; }, payload);
}

Access* Op::access() const {
    return std::visit(
        [](const auto& kind) -> Access* {
            if constexpr (requires { kind.access; }) return kind.access;
            else return nullptr;
        },
        payload);
}

const Exit* Op::exit() const { return exitIn<const Exit>(payload); }

Exit* Op::exit() { return exitIn<Exit>(payload); }

} // namespace vksg::sim
