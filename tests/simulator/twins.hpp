#pragma once

#include "compile.hpp"

#include <doctest/doctest.h>
#include <simulator.hpp>

#include <algorithm>
#include <numeric>

/// Runs a correct shader and its faulty twins, and looks at their findings.
namespace checks {

namespace sim = vksg::sim;
using Kind = sim::FaultKind;

struct Setup {
    std::uint32_t size = 32;
    std::uint32_t groups = 1;
    bool maintenance8 = false;
    bool nullDescriptor = false;
    sim::Robustness robust{};
    std::uint32_t schedule = sim::inOrder;
    std::uint64_t stepLimit = sim::defaultStepLimit;
};

/// Binding 0 counts up from 1, as does its second descriptor. Bindings 1 and 2 start as zeros, and 3 is missing.
struct Result {
    Result(const test::Words& spirv, const Setup& setup) {
        std::iota(inputs.begin(), inputs.end(), 1U);
        const auto bytes = [](std::vector<std::uint32_t>& words) { return std::as_writable_bytes(std::span{words}); };
        const std::array<std::uint32_t, 4> push{};
        sim::Dispatch dispatch;
        dispatch.groups = {setup.groups, 1, 1};
        dispatch.bindings = {
            {0, 0, 0, bytes(inputs)}, {0, 0, 1, bytes(inputs)}, {0, 1, 0, bytes(outputs)}, {0, 2, 0, bytes(state)}};
        dispatch.pushConstants = std::as_bytes(std::span{push});
        dispatch.maintenance8 = setup.maintenance8;
        dispatch.nullDescriptor = setup.nullDescriptor;
        dispatch.robust = setup.robust;
        dispatch.schedule = setup.schedule;
        dispatch.stepLimit = setup.stepLimit;
        const sim::Outcome outcome = sim::Kernel{spirv}.run(dispatch, {setup.size});
        faults = outcome.faults;
        finished = outcome.finished;
        steps = outcome.totalSteps;
        for (const sim::Fault& fault : faults) text += (fault.note ? "note: " : "fault: ") + fault.message + "\n";
    }

    std::vector<std::uint32_t> inputs = std::vector<std::uint32_t>(1024);
    std::vector<std::uint32_t> outputs = std::vector<std::uint32_t>(1024);
    std::vector<std::uint32_t> state = std::vector<std::uint32_t>(1024);
    std::vector<sim::Fault> faults;
    std::string text;
    bool finished = false;
    std::uint64_t steps = 0;
};

/// A shader with holes, each written `$1` to `$9`, so that twins differ only in what fills them.
class Twins {
public:
    explicit Twins(std::string glsl, Setup setup = {}) : glsl_(std::move(glsl)), setup_(setup) {}
    [[nodiscard]] Twins at(Setup setup) const { return Twins{glsl_, setup}; }

    using Fills = std::vector<std::string>;
    void isClean(const Fills& fills = {}) const {
        const Result result = run(fills);
        CHECK_MESSAGE(result.faults.empty(), source(fills), result.text);
    }
    void hasFault(const Fills& fills, Kind kind, const std::string& words) const { has(fills, kind, words, false); }
    /// And no fault.
    void hasNote(const Fills& fills, Kind kind, const std::string& words) const { has(fills, kind, words, true); }

    [[nodiscard]] Result run(const Fills& fills = {}) const { return {test::compile(source(fills)), setup_}; }

    [[nodiscard]] std::string source(const Fills& fills) const {
        std::string text = glsl_;
        for (std::size_t hole = text.find('$'); hole != std::string::npos; hole = text.find('$'))
            text.replace(hole, 2, fills.at(static_cast<std::size_t>(text[hole + 1] - '1')));
        return text + "\n";
    }

private:
    void has(const Fills& fills, Kind kind, const std::string& words, bool note) const {
        const Result result = run(fills);
        INFO(source(fills), result.text);
        CHECK(std::ranges::any_of(result.faults, [&](const sim::Fault& fault) {
            return fault.kind == kind && fault.note == note && fault.message.find(words) != std::string::npos;
        }));
        if (note) CHECK(std::ranges::all_of(result.faults, &sim::Fault::note));
    }

    std::string glsl_;
    Setup setup_;
};

} // namespace checks
