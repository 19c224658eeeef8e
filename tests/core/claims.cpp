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
            CHECK(says(rejected(choose(caps, shader), eNoSizeClaimed), "anySize()"));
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
    CHECK(says(rejected(choose(oldIntel, shader, Request{}.anySize()), eNotSupported), "not marked isComplete"));
    shader.isComplete = true;
    CHECK(brief(choose(oldIntel, shader, Request{}.anySize())) == "nothing: 8..32");

    Shader clustered{.workgroup = {64, 1, 1}, .operations = VK_SUBGROUP_FEATURE_CLUSTERED_BIT};
    CHECK(says(rejected(choose(on(devices::lavapipe), clustered, Request{}.anySize()), eClusterTooLarge),
               "no clusterSize"));
    clustered.clusterSize = 4;
    accepted(choose(on(devices::lavapipe), clustered, Request{}.anySize()));
}

TEST_CASE("A message takes the names of a program that wraps the library") {
    const Error error = rejected(choose(on(devices::nvidia), summing), eNoSizeClaimed);
    CHECK(error.remedy({.sizeVerbs = "--size", .anySize = "--any"})
              .starts_with("Say at which sizes it is right with --size or --any."));
}
