#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace vksg::sim {

/// A logical time. One counter serves a whole run, and ticks at each barrier, fence, release and acquire.
using Clock = std::uint64_t;

/// A vector clock, which holds a list of clocks for each workgroup. A clock that was never raised is 0.
/// Copies share their nodes, so copying is cheap, and joining two takes time only where they differ.
class VectorClock {
public:
    [[nodiscard]] bool empty() const { return root_ == nullptr; }
    [[nodiscard]] Clock at(std::uint64_t workgroup, std::size_t index) const;
    /// Sets each clock of a workgroup to the maximum of its value and the matching element of `clocks`.
    void raise(std::uint64_t workgroup, std::vector<Clock> clocks);
    /// Sets every clock to the maximum of its value and the matching clock of `other`.
    void join(const VectorClock& other) { root_ = joined(root_, other.root_); }

private:
    struct Node;
    using Tree = std::shared_ptr<const Node>;
    using Clocks = std::shared_ptr<const std::vector<Clock>>;
    static constexpr std::uint64_t branches = 4;
    /// A node of a trie. The base-4 digits of a workgroup's number, lowest first, lead from the root to its clocks.
    struct Node {
        Clocks clocks;
        std::array<Tree, branches> children;
        bool operator==(const Node&) const = default;
    };

    static Tree joined(const Tree& a, const Tree& b);

    Tree root_;
};

} // namespace vksg::sim
