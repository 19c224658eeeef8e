// The verbs' explicit ways through, and what a Request and a Result can hold.

#include "fixtures.hpp"

#include <memory>

using namespace vksg;
using namespace test;

TEST_CASE("A constant that an optimizer removed gets through when that is said") {
    const Stage stage = accepted(
        fillOnIntel().preferSize(8).sizeConstant(8, IfAbsent::eIgnore).specialize(9, 1.5F, IfAbsent::eIgnore).build());
    CHECK(brief(stage.plan()) == "require 8: 8");
    rejected(fillOnIntel().specialize(1, 1.5F, IfAbsent::eIgnore).build(), eConstantWrongType);
}

TEST_CASE("A guard that the reader cannot follow gets through when that is said") {
    const Shader clustered{.workgroup = {64, 1, 1}, .clusterSize = 64};
    CHECK(rejected(choose(on(devices::nvidia), clustered), eClusterTooLarge).found == 64);
    CHECK(brief(choose(on(devices::nvidia), clustered, Request{}.guardedClusters())) == "nothing: 32");
}

TEST_CASE("Shared memory is counted by the std430 rules, for the variables that are used") {
    const std::vector<std::uint32_t> layouts{
#include "layouts.comp.inc"
    };
    CHECK(accepted(accepted(Module::read(layouts)).shader()).sharedMemory == 160);
}

TEST_CASE("Without a limit on shared memory, only what every device has is granted") {
    Capabilities device = devices::nvidia.capabilities;
    device.compute.sharedMemory = 0;
    accepted(choose(assumeEnabled(device), {.workgroup = {64, 1, 1}, .sharedMemory = 16384}));
    rejected(choose(assumeEnabled(device), {.workgroup = {64, 1, 1}, .sharedMemory = 16385}), eUnknownLimit);
}

TEST_CASE("A Request refuses what it has no room for, and a builder has no limit") {
    Request request;
    StageBuilder builder = fillOnIntel();
    for (std::uint32_t id = 100; id < 1100; ++id) {
        if (id == 228) accepted(choose(on(devices::nvidia), compute(64), request));
        request.specialize(id, id, IfAbsent::eIgnore);
        builder.specialize(id, id, IfAbsent::eIgnore);
    }
    CHECK(rejected(choose(on(devices::nvidia), compute(64), request), eOverLimit).allowed == 128);
    rejected(StageBuilder{on(devices::nvidia), fill, Request{}.entryPoint(std::string(256, 'x'))}.build(), eOverLimit);
    const Stage stage = accepted(builder.build());
    CHECK(constantsOf(stage.createInfo({})).size() == 1000);
}

TEST_CASE("Default-constructed capabilities reject everything") {
    for (const Shader& shader : {compute(1), Shader{.stage = VK_SHADER_STAGE_VERTEX_BIT}})
        CHECK(rejected(choose(EnabledCapabilities{}, shader), eNotEnabled).limit.empty());
}

TEST_CASE("A Result moves, and has the names of std::expected") {
    Result<std::unique_ptr<int>> owner = std::make_unique<int>(7);
    Result<std::unique_ptr<int>> moved = std::move(owner);
    REQUIRE(moved.has_value());
    CHECK(*std::move(moved).value() == 7);

    const Result<int> failed = Error{.code = eConflict};
    const auto twice = [](int number) { return 2 * number; };
    CHECK(failed.value_or(3) == 3);
    rejected(failed.transform(twice), eConflict);
    CHECK(failed.or_else([](const Error&) { return Result<int>{4}; }).transform(twice).value() == 8);
    rejected(Result<int>{1}.and_then([&](int) { return failed; }), eConflict);
}
