/// Arbitrary numbers in every input, held against the oracle under ASan and UBSan.

#include "audit.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <iostream>
#include <random>
#include <set>
#include <string>
#include <string_view>

namespace proof {
namespace {

using vksg::Feature;
using vksg::Use;

/// Mostly plausible, so that most cases get past the first rule, and now and then anything at all.
/// Draws cases from raw random numbers, so that a seed gives the same cases with every standard library.
class Arbitrary {
public:
    explicit Arbitrary(std::uint32_t seed) : engine_(seed) {}

    vksg::EnabledCapabilities device() {
        vksg::Capabilities device{
            .apiVersion = VK_MAKE_API_VERSION(0, 1, oneIn(4) ? below(6) : 3, 0),
            .vendorID = oneOf({0x8086U, 0x106BU, 0x1002U}),
            .driverID = oneIn(2) ? oneOf<std::uint32_t>({VK_DRIVER_ID_MOLTENVK, VK_DRIVER_ID_MESA_TURNIP}) : 0,
            .shaderStages = oneIn(4) ? mask() : UINT32_MAX,
            .subgroupSize = number(32),
            .supportedStages = mask(),
            .supportedOperations = mask(),
            .quadOperationsInAllStages = oneIn(2),
            .minSubgroupSize = number(8),
            .maxSubgroupSize = number(64),
            .maxComputeWorkgroupSubgroups = number(32),
            .requiredSubgroupSizeStages = oneIn(3) ? 0 : mask(),
            .features = features(),
            .compute = limits(),
            .task = limits(),
            .mesh = limits(),
            .taskNV = limits(),
            .meshNV = limits(),
            .cooperativeMatrixSupportedStages = mask(),
            .cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = number(256)};
        if (oneIn(6)) device.minSubgroupSize = device.maxSubgroupSize = oneOf({0U, device.subgroupSize});
        return {device, features()};
    }

    vksg::Shader shader() {
        vksg::Shader shader{.stage = oneIn(2) ? VK_SHADER_STAGE_COMPUTE_BIT
                                              : static_cast<VkShaderStageFlagBits>(1U << below(14)),
                            .spirvVersion = oneIn(5) ? 0 : vksg::spirvVersion(1, oneIn(4) ? below(8) : oneOf({3U, 6U})),
                            .workgroup = workgroup(),
                            .clusterSize = oneIn(4) ? number(16) : 1,
                            .operations = oneIn(4) ? 1U << below(11) : 0,
                            .declaredOperations = oneIn(8) ? 1U << below(11) : 0};
        shader.features.set(oneOf({Feature::eMaintenance4, Feature::eShaderSubgroupExtendedTypes}), oneIn(8));
        if (oneIn(4)) shader.uses.set(oneOf({Use::eSubgroupMatrix, Use::eWorkgroupMatrix}));
        while (oneIn(4)) shader.uses.set(static_cast<Use>(below(static_cast<std::uint32_t>(Use::eSplitBarrier) + 1)));
        if (oneIn(5)) shader.uses.set(Use::eSubgroupSize);
        if (oneIn(12)) shader.sharedMemory = oneOf<std::uint64_t>({16384, 16385, 32764, 32769, wild(), UINT64_MAX});
        if (shader.sharedMemory != 0 && oneIn(2)) shader.uses.set(Use::eSplitBarrier);
        shader.isComplete = !oneIn(4);
        if (oneIn(80)) shader.emptyArray = 1;
        if (oneIn(12)) {
            shader.clusterBySize = {1, 1, 1, number(8), 1, number(32), number(64), 1};
            shader.uses.set(Use::eSubgroupSize); // The clusters' guards read gl_SubgroupSize.
        }
        if (oneIn(6)) {
            shader.shapeBySize = vksg::shapesBySize([&](vksg::SubgroupSize size) {
                return vksg::Shape{{size.value() * number(2), 1, 1},
                                   oneIn(4) ? number(size.value()) : 1,
                                   oneIn(4) ? 262144 / size.value() : 0,
                                   oneIn(8) ? std::optional{0U} : std::nullopt};
            });
        }
        return shader;
    }

    Wish wish() {
        Wish wish{.any = oneIn(3), .full = oneIn(3), .constant = oneIn(4)};
        if (oneIn(5)) wish.required = size();
        if (oneIn(4)) wish.between = oneIn(3) ? Sizes{size(), size()} : Sizes{1U << below(5), 16U << below(4)};
        while (oneIn(wish.listed.empty() ? 16 : 2)) wish.listed.push_back(size());
        while (oneIn(3)) wish.preferred.push_back(size());
        if (oneIn(4)) wish.clamp = oneIn(2) ? below(140) : number(32);
        return wish;
    }

    vksg::Controls controls() { return {oneIn(2) ? std::optional{number(32)} : std::nullopt, oneIn(4), oneIn(2)}; }

private:
    std::uint32_t bits() { return static_cast<std::uint32_t>(engine_()); }
    std::uint32_t below(std::uint32_t bound) { return bits() % bound; }
    bool oneIn(std::uint32_t odds) { return below(odds) == 0; }
    template <class Value>
    Value oneOf(std::initializer_list<Value> values) {
        return values.begin()[below(static_cast<std::uint32_t>(values.size()))];
    }

    std::uint32_t size() { return 1U << below(8); }
    std::uint32_t mask() { return oneIn(8) ? bits() : UINT32_MAX; }
    std::uint32_t wild() { return oneOf({0U, 0U, 3U, 48U, 256U, 1U << 31U, UINT32_MAX, below(200), bits()}); }
    std::uint32_t number(std::uint32_t usual) {
        if (oneIn(6)) return wild();
        return oneIn(3) ? size() : usual;
    }

    vksg::Workgroup workgroup() {
        if (oneIn(12)) return {wild(), wild(), wild()};
        return {number(64), oneIn(4) ? number(4) : 1, oneIn(12) ? number(2) : 1};
    }

    vksg::WorkgroupLimits limits() {
        if (oneIn(12)) return {wild(), {wild(), wild(), wild()}};
        const std::uint32_t most = oneOf({1024U, UINT32_MAX});
        return {most, {most, most, most}, oneOf({0U, 32768U})};
    }

    vksg::FeatureSet features() {
        vksg::FeatureSet features;
        for (const Feature feature : vksg::allFeatures) features.set(feature, !oneIn(10));
        return features;
    }

    std::mt19937 engine_;
};

/// A placeholder that is left shows as a brace, and one that is filled with nothing as a gap before what follows it.
bool isWhole(const vksg::Error& error) {
    const std::string message = " " + error.message();
    for (const std::string_view flaw : {"{", "}", "  ", " .", " ,", " :", " ;", " ()", ".. "}) {
        if (message.find(flaw) != std::string::npos) return false;
    }
    return error.remedy() != ".";
}

TEST_CASE("arbitrary numbers get the oracle's answer and a whole message") {
    Tally tally;
    std::set<vksg::ErrorCode> codes;
    for (std::uint32_t seed = 0; seed < 8000; ++seed) {
        CAPTURE(seed);
        Arbitrary arbitrary{seed};
        const vksg::EnabledCapabilities device = arbitrary.device();
        Audit audit{device, arbitrary.shader(), tally};
        for (int round = 0; round < 4; ++round) {
            const Wish wish = arbitrary.wish();
            audit.possibleSizes(wish);
            for (const auto& answer : {audit.choose(wish), audit.check(arbitrary.controls(), wish)}) {
                if (answer) continue;
                codes.insert(answer.error().code);
                if (!isWhole(answer.error())) tally.untruthful.add("a part is missing in: ", answer.error().message());
            }
        }
    }
    std::cout << tally << '\n';
    // The cases reach both answers, and every code that a decision can give but that of an overfull request.
    CHECK(tally.accepted > tally.rejected / 8);
    CHECK(codes.erase(vksg::ErrorCode::eNoSizeClaimed) == 1);
    CHECK(codes.size() == static_cast<std::size_t>(vksg::ErrorCode::eEmptyArray));
}

} // namespace
} // namespace proof
