#include "operations.hpp"

namespace vksg::sim {
namespace {

/// Returns an operation's payload (a variant) as its base class `Result`, or null if it has no such base class.
template <class Result>
Result* baseOf(auto& payload) {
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
    const auto* base = baseOf<const WithAccess>(payload);
    return base != nullptr ? base->access : nullptr;
}

const Exit* Op::exit() const { return baseOf<const Exit>(payload); }

Exit* Op::exit() { return baseOf<Exit>(payload); }

} // namespace vksg::sim
