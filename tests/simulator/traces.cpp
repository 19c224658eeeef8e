// What a traced run says of the values that a shader writes.

#include "compile.hpp"

#include <doctest/doctest.h>
#include <simulator.hpp>

#include <cmath>
#include <numeric>

namespace traces {
namespace {

namespace sim = vksg::sim;

/// Traces 64 invocations at 32 lanes. The inputs are 1, 2, 3 and so on, and have source bit 4.
struct Traced {
    explicit Traced(const std::string& body, bool unrounded = false) {
        std::iota(inputs.begin(), inputs.end(), 1.0F);
        sim::Dispatch dispatch;
        dispatch.bindings = {{0, 0, 0, std::as_writable_bytes(std::span{inputs}), 4},
                             {0, 1, 0, std::as_writable_bytes(std::span{outputs})}};
        dispatch.traced = true;
        dispatch.unrounded = unrounded;
        const std::string start =
            "KERNEL(64, float, float) shared float s[64]; shared uint n; void main() { float x = inputs[ID];";
        outcome = sim::Kernel{test::compile(start + body + "}")}.run(dispatch, {32});
    }
    [[nodiscard]] sim::Written at(std::size_t index) const {
        return outcome.written(std::as_bytes(std::span{outputs}.subspan(index)).data());
    }

    std::array<float, 64> inputs{};
    std::array<float, 64> outputs{};
    sim::Outcome outcome;
};

TEST_SUITE_BEGIN("traces");

TEST_CASE("A rounding error follows its value wherever that goes") {
    // Each way leaves in y the third of the invocation's own input.
    for (const std::string way : {
             "y = x / 3",
             "y = float(float16_t(x / 3))",
             "y = float(double(x / 3))",
             "y = subgroupShuffleXor(subgroupShuffleXor(x, 5) / 3, 5)",
             "s[63 - INDEX] = inputs[ID ^ 1] / 3; barrier(); y = s[63 - (INDEX ^ 1)]",
             "float own[3]; own[ID % 3] = x / 3; y = own[ID % 3]",
             "y = x / 3; if (ID % 2 == 0) { s[INDEX] = y; y = s[INDEX] * 2; y *= 0.5; }",
             "y = mix(x / 6 * 2, x / 3, ID % 4 == 0)",
             "y = subgroupClusteredAdd(x / 3, 1)",
             "y = uintBitsToFloat(floatBitsToUint(x / 3))",
         }) {
        const Traced run{"float y; " + way + "; outputs[ID] = y;"};
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < run.outputs.size(); ++i) {
            const double error = std::abs(run.inputs[i] / 3.0 - run.outputs[i]);
            if (std::abs(run.at(i).roundingError - error) > 1e-3 * error) ++wrong;
        }
        CHECK_MESSAGE(wrong == 0, way);
    }
}

TEST_CASE("A comparison that rounding decides is reported, and can be made exact") {
    CHECK_FALSE(Traced{"outputs[ID] = x / 3 > 5.5 ? 1 : 0;"}.outcome.roundingDecided);
    const std::string cancelling = "outputs[ID] = (x + 1e-9) - x > 0 ? 1 : 0;";
    CHECK(Traced{cancelling}.outcome.roundingDecided);
    CHECK(Traced{cancelling}.outputs[9] == 0);
    CHECK(Traced{cancelling, true}.outputs[9] == 1);
    CHECK(std::isinf(Traced{"outputs[ID] = 1 / ((x + 1e-9) - x) + 1;"}.at(9).roundingError));
}

TEST_CASE("The order of atomics is followed through values, addresses and branches") {
    const auto orderOf = [](const std::string& use) {
        return Traced{"if (INDEX == 0) n = 0; barrier(); const uint slot = atomicAdd(n, 1);" + use}.at(3).order;
    };
    CHECK(orderOf("outputs[ID] = subgroupAdd(slot);") == sim::OrderDependence{.ofValue = true});
    CHECK(orderOf("outputs[slot] = x;") == sim::OrderDependence{.ofAddress = true});
    CHECK(orderOf("s[slot] = x; barrier(); outputs[ID] = s[INDEX];") == sim::OrderDependence{.ofValue = true});
    CHECK(orderOf("if (slot < 8) x = 0; outputs[ID] = x;") == sim::OrderDependence{.ofBranch = true});
    CHECK_FALSE(orderOf("if (slot < 8) s[INDEX] = 0; outputs[ID] = x;").any());
}

TEST_CASE("A fault names the inputs that its index, divisor or lane came from, and no others") {
    const auto sourcesOf = [](const std::string& body) { return Traced{body}.outcome.faults.at(0).sources; };
    CHECK(sourcesOf("outputs[uint(x)] = 1;") == 4);
    CHECK(sourcesOf("outputs[ID + 1] = x;") == 0);
    CHECK(sourcesOf("outputs[ID] = 7 / (uint(x) - 1);") == 4);
    CHECK(sourcesOf("outputs[ID] = uint(x) / ID;") == 0);
    CHECK(sourcesOf("outputs[ID] = subgroupShuffle(ID, uint(x));") == 4);
    CHECK(sourcesOf("outputs[ID] = subgroupShuffleUp(x, 1) + x;") == 0);
}

TEST_SUITE_END();

} // namespace
} // namespace traces
