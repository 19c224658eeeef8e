// What a request and a hand-written Shader must say, and what is assumed where they do not.

#include "support/checks.hpp"

using namespace vksg;
using namespace test;

namespace {
constexpr Shader summing{.workgroup = {128, 1, 1}, .operations = VK_SUBGROUP_FEATURE_ARITHMETIC_BIT};
} // namespace

TEST_CASE("A shader that uses subgroups is rejected on every device until something is said of them") {
    Shader reader = compute(128);
    reader.uses = {Use::eSubgroupSize};
    for (const auto& caps : {on(devices::intelUhd), on(devices::nvidia)}) {
        for (const Shader& shader : {reader, summing}) {
            rejected(choose(caps, shader), eNoSizeClaimed);
            rejected(choose(caps, shader, Request{}.guardedClusters()), eNoSizeClaimed);
            accepted(choose(caps, shader, Request{}.anySize()));
            accepted(choose(caps, shader, Request{}.fullSubgroups()));
            accepted(choose(caps, shader, Request{}.sizeConstant(0)));
            accepted(check(caps, shader, {}));
        }
    }
}

TEST_CASE("Size verbs only ever narrow, repeated or not") {
    const auto caps = on(devices::intelUhd);
    CHECK(brief(choose(caps, summing, Request{}.sizeBetween(32, 32).sizeBetween(4, 64).preferSize(8))) ==
          "require 32: 32");
    CHECK(brief(choose(caps, summing, Request{}.sizeIn({8, 16}).sizeIn({16, 32}).anySize())) == "require 16: 16");
    rejected(choose(caps, summing, Request{}.requireSize(32).requireSize(8)), eContradiction);
    rejected(choose(caps, summing, Request{Terms{.sizes = {}}}), eContradiction);
}

TEST_CASE("What a hand-written Shader leaves unsaid is assumed to be the worse") {
    const auto oldIntel = on(devices::intelOldDriver);
    Shader shader = summing;
    CHECK(rejected(choose(oldIntel, shader, Request{}.anySize()), eNotSupported).limit == "subgroupSizeControl");
    shader.isComplete = true;
    CHECK(brief(choose(oldIntel, shader, Request{}.anySize())) == "nothing: 8..32");

    Shader clustered{.workgroup = {64, 1, 1}, .operations = VK_SUBGROUP_FEATURE_CLUSTERED_BIT};
    CHECK(rejected(choose(on(devices::lavapipe), clustered, Request{}.anySize()), eClusterTooLarge).found == 128);
    clustered.clusterSize = 4;
    accepted(choose(on(devices::lavapipe), clustered, Request{}.anySize()));
}

TEST_CASE("A message takes the names of a program that wraps the library") {
    const Error error = rejected(choose(on(devices::nvidia), summing), eNoSizeClaimed);
    const std::string remedy = error.remedy({.sizeVerbs = "--size", .anySize = "--any", .defaultSize = "--default"});
    for (const char* name : {"--size", "--any", "--default"}) CHECK(remedy.find(name) != std::string::npos);
    CHECK(remedy.find("()") == std::string::npos);
}

TEST_CASE("No remedy suggests more sizes without saying that the shader must be right at them") {
    constexpr std::string_view condition = "if the shader is right there";
    CHECK(says(rejected(choose(on(devices::nvidia), summing), eNoSizeClaimed), condition));
    const std::array passes{Pass{compute(64), Request{}.requireSize(32)}, Pass{compute(64), Request{}.requireSize(64)}};
    CHECK(says(rejected(commonSize(on(devices::amdRdna), passes), eContradiction), condition));
    int suggestions = 0;
    for (const ReferenceDevice& device : devices::all) {
        for (const SubgroupSize size : SizeSet::all()) {
            const Result<Plan> plan = choose(on(device), compute(128), Request{}.requireSize(size));
            if (plan || (plan.error().workingSizes | plan.error().workingRange).empty()) continue;
            suggestions += says(plan.error(), condition) ? 1 : -1000;
        }
    }
    CHECK(suggestions > 100);
}

TEST_CASE("requireDefaultSize() is requireSize() of each device's default") {
    for (const ReferenceDevice& device : devices::all) {
        CAPTURE(device.name);
        const auto size = SubgroupSize::from(device.capabilities.subgroupSize);
        for (const Shader& shader : {compute(128), inSpirv(6, compute(128)), compute(24)}) {
            for (Request base : {Request{}, Request{}.anySize().fullSubgroups(), Request{}.clampSize(8)}) {
                const Request exact = Request{base}.requireSize(size);
                const Result<Plan> plan = choose(on(device), shader, base.requireDefaultSize());
                CHECK(brief(plan) == brief(choose(on(device), shader, exact)));
                CHECK(possibleSizes(on(device), shader, base) == possibleSizes(on(device), shader, exact));
                if (plan) CHECK(plan->size() == size);
            }
        }
    }
    const Request byDefault = Request{}.requireDefaultSize();
    CHECK(brief(choose(on(devices::amdRdna), compute(128), Request{byDefault}.fullSubgroups())) ==
          "require 64, require-full: 64 full");
    rejected(check(on(devices::amdRdna), compute(128), {.requiredSize = 32}, byDefault), eSizeOutOfRange);
    CHECK(accepted(commonSize(on(devices::intelUhd), std::array{Pass{compute(64), Request{}.preferSize(8)},
                                                                Pass{compute(64), byDefault}})) == 32);
    CHECK(rejected(choose(on(devices::amdRdna), compute(64), Request{byDefault}.sizeBetween(4, 32)), eSizeOutOfRange)
              .found == 64);
    Capabilities silent = devices::amdRdna.capabilities;
    silent.subgroupSize = 0;
    rejected(choose(assumeEnabled(silent), compute(64), byDefault), eUnknownSize);
}

TEST_CASE("A size that is known only at run time is required, or rejected if it is none") {
    const auto require = [](std::uint32_t lanes) {
        return choose(on(devices::intelUhd), compute(64), Request{}.requireSize(SubgroupSize::from(lanes)));
    };
    CHECK(accepted(require(16)).size() == 16);
    rejected(require(64), eSizeOutOfRange);
    for (const std::uint32_t lanes : {0U, 48U, 256U}) rejected(require(lanes), eInvalidSize);
}

TEST_CASE("A plan has a size wherever one size runs, whether or not it is required") {
    const Plan only = accepted(choose(on(devices::nvidia), compute(64), Request{}.anySize()));
    CHECK((only.size() == 32 && !only.requiredSize));
    CHECK(!accepted(choose(on(devices::amdRdna), compute(64), Request{}.anySize())).size());
}

TEST_CASE("The value of a rejection is an exception with its error") {
    const Result<Plan> plan = choose(on(devices::amdGcn), compute(64), Request{}.requireSize(32));
    CHECK_THROWS_WITH_AS(static_cast<void>(plan.value()), plan.error().message().c_str(), std::exception);
    CHECK(throws(eSizeOutOfRange, [&] { return plan->full; }));
    CHECK(throws(eContradiction, [] { return Result<int>{1}.error(); }));
}
