#include "vector_clock.hpp"

#include <algorithm>

namespace vksg::sim {

Clock VectorClock::at(std::uint64_t workgroup, std::size_t index) const {
    const Node* node = root_.get();
    for (; node != nullptr && workgroup != 0; workgroup /= branches) node = node->children[workgroup % branches].get();
    return node != nullptr && node->clocks && index < node->clocks->size() ? (*node->clocks)[index] : 0;
}

void VectorClock::raise(std::uint64_t workgroup, std::vector<Clock> clocks) {
    const auto root = std::make_shared<Node>();
    std::shared_ptr<Node> node = root;
    for (; workgroup != 0; workgroup /= branches) {
        Tree& child = node->children[workgroup % branches];
        child = node = std::make_shared<Node>();
    }
    node->clocks = std::make_shared<const std::vector<Clock>>(std::move(clocks));
    root_ = joined(root_, root);
}

// NOLINTNEXTLINE(misc-no-recursion): a tree is at most 32 nodes deep.
VectorClock::Tree VectorClock::joined(const Tree& a, const Tree& b) {
    if (!a || !b || a == b) return a ? a : b;
    Node node{a->clocks ? a->clocks : b->clocks};
    if (b->clocks && node.clocks != b->clocks) {
        std::vector<Clock> greatest = *a->clocks;
        greatest.resize(std::max(greatest.size(), b->clocks->size()));
        std::ranges::transform(*b->clocks, greatest, greatest.begin(), std::ranges::max);
        if (greatest == *b->clocks) node.clocks = b->clocks;
        else if (greatest != *a->clocks) node.clocks = std::make_shared<const std::vector<Clock>>(std::move(greatest));
    }
    for (std::size_t i = 0; i < branches; ++i) node.children[i] = joined(a->children[i], b->children[i]);
    if (node == *b) return b;
    return node == *a ? a : std::make_shared<const Node>(std::move(node));
}

} // namespace vksg::sim
