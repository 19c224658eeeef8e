// The verifier's parts, each through its own interface.

#include "verifier.hpp"

#include "verifier/verdict/verdict.hpp"

namespace {
namespace parts {

using namespace tools::verifier;

/// A job and a runner for a shader, with the choices that give every buffer one fill and every parameter one value.
struct Bench {
    explicit Bench(const std::string& glsl)
        : words(test::compile(glsl)), job{"shader", *vksg::Module::read(words)}, runner(job, sim::Shader{words}) {}

    Input input(const std::string& fill, std::uint64_t value = 0) {
        return runner.maker.make(runner.maker.normalized(
            {std::vector(runner.resources.all.size(), fill), std::vector(runner.resources.parameters.size(), value)}));
    }

    test::Words words;
    Job job;
    Runner runner;
};

TEST_SUITE_BEGIN("parts");

TEST_CASE("Inputs: a pattern puts its value where its name says") {
    constexpr tools::ScalarType integer{};
    const auto countSevens = [&](std::string_view fill, std::uint64_t from, std::uint64_t to) {
        int count = 0;
        for (std::uint64_t i = from; i < to; ++i)
            count += patternOf(fill).value_or(Pattern{}).bitsAt({i, scramble(i), 64}, integer) == 7 ? 1 : 0;
        return count;
    };
    CHECK(countSevens("all:7", 0, 64) == 64);
    CHECK(countSevens("first:7", 0, 32) == 32);
    CHECK(countSevens("first:7", 32, 64) == 0);
    CHECK(countSevens("last:7:short", 32, 64) == 32);
    CHECK(countSevens("rare:7", 0, 128) == 2);
    CHECK(patternOf("sorted").value_or(Pattern{}).isSorted(integer));
    CHECK_FALSE(patternOf("falling").value_or(Pattern{}).isSorted(integer));
    CHECK_FALSE(patternOf("all:seven"));
}

TEST_CASE("Goals: a loop is met once its last invocation repeats it, and code that the size rules out is no goal") {
    Bench bench{R"(KERNEL(64, uint, uint) layout(push_constant) uniform Push { uint count; };
        void main() {
            for (uint i = INDEX; i < count; i += 64) outputs[i] = 1;
            if (gl_SubgroupSize > 32) outputs[LANE] = 2;
        })"};
    Goals goals;
    const auto unmetAfter = [&](std::uint64_t count) {
        goals.add(bench.runner.run(bench.input("random", count), {{32}}));
        std::vector<Event> events;
        for (const UnmetGoal& goal : goals.unmet({32}, bench.runner)) events.push_back(goal.event);
        return events;
    };
    CHECK(unmetAfter(0).size() == 4);
    CHECK(unmetAfter(65) == std::vector{Event::eLastRepeated});
    CHECK(unmetAfter(128).empty());
}

TEST_CASE("Search: no run of a made-up input starts once the budget is far exceeded") {
    Bench bench{"KERNEL(64, uint, uint) void main() { outputs[ID] = inputs[ID]; }"};
    bench.runner.work = static_cast<std::uint64_t>(tuning::budget + tuning::overdraft) - 1;
    CHECK_THROWS_AS(search(bench.runner), TooMuchWork);
}

TEST_CASE("Search: the values that a branch compared lead to the code behind it, and every vote is met") {
    Bench bench{R"(KERNEL(128, uint, uint) layout(push_constant) uniform Push { uint key; };
        void main() { outputs[ID] = key != 0x1234567 ? 1 : uint(subgroupAny(inputs[ID] == 987654) || ID < 999); })"};
    const Evidence evidence = search(bench.runner);
    CHECK(evidence.coverage.unmet.empty());
    CHECK_FALSE(evidence.coverage.outOfBudget);
}

TEST_CASE("Comparison: a scalar is judged by its own rounding error") {
    const auto sample = [](double value, double error) {
        return Sample{0, {tools::ScalarType::Kind::eFloat, 4}, tools::floatBits(value, 4), error};
    };
    CHECK(match(sample(1, 0.01), sample(1.01, 0)) == Relation::eSame);
    CHECK(match(sample(1, 0.001), sample(1.01, 0)) == Relation::eDiffers);
    CHECK(match(sample(1, HUGE_VAL), sample(2, 0)) == Relation::eImprecise);
    CHECK(match(sample(1, 0), sample(HUGE_VAL, 0)) == Relation::eNotFinite);
}

TEST_CASE("Verdict: neither a majority nor an unknown result decides") {
    const Bench bench{"KERNEL(256, uint, uint) void main() { outputs[ID] = 1; }"};
    const auto verdictWith = [&](Relation relation, std::optional<SubgroupSize> reference) {
        Evidence evidence{.asked = SizeSet::all(), .oneSubgroup = {}, .full = SizeSet::all(), .hasResults = true};
        evidence.coverage.sizes = SizeSet::all();
        evidence.trials.push_back({.choices = {}, .clean = SizeSet::all(), .useful = SizeSet::all()});
        for (const SubgroupSize size : SizeSet::between(1, 64))
            evidence.trials[0].mismatches.push_back({{relation, {}, {"1"}}, size, 128});
        Job job = bench.job;
        job.reference = reference;
        return judge(job, evidence);
    };
    CHECK(verdictWith(Relation::eRounded, {}).right == SizeSet::all());
    CHECK(verdictWith(Relation::eDiffers, {}).undecided == SizeSet::all());
    CHECK(verdictWith(Relation::eDiffers, SubgroupSize{128}).wrong == SizeSet::between(1, 64));
    for (const Relation unknown : {Relation::eImprecise, Relation::eNotFinite, Relation::eUnordered})
        CHECK(verdictWith(unknown, SubgroupSize{32}).undecided == SizeSet{128});
}

TEST_SUITE_END();

} // namespace parts
} // namespace
