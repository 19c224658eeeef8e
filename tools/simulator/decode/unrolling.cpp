// Unrolls loops whose exit test folds to a constant, as a driver would. The loop counter becomes a constant in each
// iteration, so arrays that it indexes need no run-time indexing.

#include "decoder.hpp"

namespace vksg::sim {

bool Decoder::unrollsFrom(const BasicBlock& header) {
    Frame& frame = frames_.back();
    if (!header.simpleLoop) return false;
    const bool hasBegun = !frame.unrolling.empty() && frame.unrolling.back().header == frame.block;
    if (!hasBegun && !std::exchange(frame.needsRealLoop, false))
        frame.unrolling.push_back({frame.block, *header.simpleLoop, build_.position()});
    return !frame.unrolling.empty() && frame.unrolling.back().header == frame.block;
}

bool Decoder::decodeUnrolledTest(const Instruction& in, const BasicBlock& block) {
    // Unrolling stops at either of these limits, and the remaining iterations run as an ordinary loop.
    constexpr unsigned mostRounds = 32;
    constexpr std::size_t mostOperations = 1024;
    Frame& frame = frames_.back();
    if (frame.unrolling.empty() || frame.unrolling.back().loop.test != block.instructions.front().result) return false;
    Unrolling& unrolling = frame.unrolling.back();
    const std::vector<Id>& order = frame.function->order;
    const std::optional<std::uint64_t> holds = build_.known(scalar(in[0]));
    const Id next = in[holds.value_or(0) != 0 ? 1 : 2];
    if (holds && next == order[unrolling.loop.end]) {
        build_.jump(label(next));
        // The body of a loop with no iterations is still decoded once, so that coverage reports list its blocks.
        if (unrolling.rounds != 0) frame.block = unrolling.loop.end;
        frame.unrolling.pop_back();
    } else if (holds && build_.isReachable() && build_.hasRoom() && unrolling.rounds++ < mostRounds &&
               build_.position() < unrolling.start + mostOperations) {
        build_.jump(label(next));
    } else {
        // Stop unrolling, and decode the remaining iterations as an ordinary loop, starting again from the header.
        build_.jump(label(order[unrolling.header]));
        restartLoop();
        frame.unrolling.pop_back();
        frame.needsRealLoop = true;
    }
    return true;
}

void Decoder::restartLoop() {
    Frame& frame = frames_.back();
    frame.block = frame.unrolling.back().header;
    for (std::size_t i = frame.block + 1; i < frame.unrolling.back().loop.end; ++i)
        frame.labels.erase(frame.function->order[i]);
}

} // namespace vksg::sim
