#include "lavapipe.hpp"

#include <vk_subgroup/tune.hpp>

#include <numeric>
#include <set>

using namespace vksg;
using namespace test;

namespace {

/// "width@size" for each candidate.
std::string listed(const StageBuilder& builder, const std::vector<Knob>& knobs) {
    std::string text;
    for (const Candidate& candidate : accepted(candidates(builder, knobs))) {
        CHECK(accepted(candidate.applyTo(builder).build()).plan() == candidate.plan);
        text += std::to_string(candidate.plan.workgroup[0]) + '@' +
                (candidate.size ? std::to_string(candidate.size->value()) : "any") + ' ';
    }
    return text;
}

struct FillJob : Lavapipe {
    static constexpr std::uint32_t length = 4096;

    FillJob() {
        job.spirv = fill;
        job.layout = *gpu.layout;
        job.knobs = {{0, {32, 64, 2048}}, {1, {0, 1, 300}}};
        job.repeats = 5;
        job.budget = std::chrono::hours{1};
        job.reset = [this](vk::CommandBuffer commands) {
            commands.fillBuffer(*output.buffer, 0, VK_WHOLE_SIZE, 0, dispatch);
        };
        job.record = [this](vk::CommandBuffer commands, const Candidate& candidate) {
            commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, job.layout, 0, *output.set, {}, dispatch);
            commands.dispatch(length / candidate.plan.workgroup[0], 1, 1, dispatch);
            recorded.push_back(candidate);
        };
        job.verify = [this](const Candidate& /*candidate*/) {
            return std::reduce(output.numbers.begin(), output.numbers.end()) == length * (length + 1) / 2;
        };
    }

    /// Tunes with a dispatcher that `sabotage` has changed.
    [[nodiscard]] Result<Tuning> tuneWith(const auto& sabotage) const {
        auto broken = dispatch;
        sabotage(broken);
        auto lent = queue();
        lent.dispatch = &broken;
        return tune(lent, builder, job);
    }

    using Dispatch = std::remove_cvref_t<decltype(*gpu.device.getDispatcher())>;
    const Dispatch& dispatch = *gpu.device.getDispatcher();
    support::SharedNumbers output{gpu, length};
    StageBuilder builder = StageBuilder{gpu.caps, fill}.anySize();
    TuneJob job;
    std::vector<Candidate> recorded;
};

} // namespace

TEST_CASE("Candidates span the subgroup sizes that are legal with each setting") {
    const std::vector<Knob> widths{{0, {16, 512, 1024, 2048}}};
    CHECK(listed(fillOnIntel().anySize().fullSubgroups(), widths) ==
          "16@8 16@16 512@any 512@16 512@32 1024@any 1024@32 ");
    CHECK(listed(StageBuilder{on(devices::amdRdna), fill}.sizeBetween(4, 32), widths) == "16@32 512@32 1024@32 ");
    CHECK(listed(StageBuilder{on(devices::intelOldDriver), fill}.anySize(), widths) == "16@any 512@any 1024@any ");
    CHECK(listed(fillOnIntel().sizeConstant(0), {}) == "8@8 16@16 32@32 ");
    rejected(candidates(fillOnIntel(), std::vector<Knob>{{0, {}}}), eContradiction);
    rejected(candidates(fillOnIntel(), std::vector<Knob>{{0, {8}}, {0, {16}}}), eContradiction);
    rejected(candidates(fillOnIntel(), std::vector<Knob>{{7, {8}}}), eNoSuchConstant);
    rejected(candidates(fillOnIntel(), std::vector<Knob>{{2, {0, 8}}}), eConstantWrongType);
}

TEST_CASE("Timestamps wrap at their valid bits and count in periods") {
    CHECK(detail::nanosecondsBetween(0xFFFFFFFFE, 3, 36, 2.5F) == 12.5);
    CHECK(detail::nanosecondsBetween(UINT64_MAX, 1, 64, 1.0F) == 2.0);
}

TEST_CASE("One preempted run moves neither the median nor the spread") {
    const Timing timing = detail::TimedCandidate{{}, {}, {12, 900, 10, 13, 11}}.timing();
    CHECK(timing.median == 12);
    CHECK(timing.spread == 2);
}

TEST_SUITE_BEGIN("device");

TEST_CASE_FIXTURE(FillJob, "A fast but wrong candidate never wins") {
    std::pair<std::size_t, std::size_t> progress;
    job.progress = [&](std::size_t done, std::size_t total) { progress = {done, total}; };
    const Tuning tuning = accepted(tune(queue(), builder, job));

    REQUIRE(tuning.wrong.size() == 2);
    for (const Candidate& candidate : tuning.wrong) CHECK(candidate.constants[1].value == 0);
    REQUIRE(tuning.ranking.size() == 4);
    CHECK(tuning.winner().constants[1].value == 1);
    CHECK(std::ranges::is_sorted(tuning.ranking, {}, &Timing::median));
    for (const Timing& timing : tuning.ranking) {
        CHECK(timing.runs == 5);
        CHECK(timing.median > 0);
    }
    CHECK(progress == std::pair<std::size_t, std::size_t>{6 + 4 * 5, 6 * 6});
    for (std::size_t run = 7; run < recorded.size(); ++run) CHECK(recorded[run] != recorded[run - 1]); // Interleaved.
}

TEST_CASE_FIXTURE(FillJob, "With no time, the first right candidate is timed once") {
    job.budget = {};
    const Tuning tuning = accepted(tune(queue(), builder, job));
    REQUIRE(tuning.ranking.size() == 1);
    CHECK(tuning.ranking[0].runs == 1);
    CHECK(tuning.untried == 4);
}

TEST_CASE_FIXTURE(FillJob, "The longest budget is no limit") {
    job.budget = std::chrono::hours::max();
    const Tuning tuning = accepted(tune(queue(), builder, job));
    CHECK(tuning.untried == 0);
    CHECK(tuning.ranking.at(0).runs == 5);
}

TEST_CASE_FIXTURE(FillJob, "Millions of settings are not listed before the first is tried") {
    job.knobs = {{0, std::vector<std::uint32_t>(2000, 64)}, {1, std::vector<std::uint32_t>(1500, 1)}};
    job.budget = {};
    std::size_t mostRuns = 0;
    job.progress = [&](std::size_t /*done*/, std::size_t total) { mostRuns = total; };
    CHECK(accepted(tune(queue(), builder, job)).untried == 2'999'999);
    CHECK(mostRuns < 1000);
}

TEST_CASE_FIXTURE(FillJob, "A job whose words are not the builder's, or whose reset clears nothing, is rejected") {
    std::vector<std::uint32_t> other = fill;
    ++other[2];
    job.spirv = other;
    rejected(tune(queue(), builder, job), eContradiction);
    job.spirv = fill;
    rejected(tune(queue(), StageBuilder{gpu.caps, compute(64)}, job), eContradiction);
    job.reset = [](vk::CommandBuffer) {};
    rejected(tune(queue(), builder, job), eContradiction);
}

TEST_CASE_FIXTURE(FillJob, "Each failure has its error, and the layer finds no leak") {
    auto withoutTimestamps = queue();
    withoutTimestamps.family.timestampValidBits = 0;
    rejected(tune(withoutTimestamps, builder, job), eNoTimestamps);
    rejected(tune(queue(), builder, {}), eContradiction);
    rejected(tuneWith([](Dispatch& api) {
                 api.vkCreateComputePipelines = [](auto...) { return VK_ERROR_OUT_OF_HOST_MEMORY; };
             }),
             ePipelineFailed);
    rejected(tuneWith([](Dispatch& api) { api.vkQueueSubmit = [](auto...) { return VK_ERROR_DEVICE_LOST; }; }),
             eDeviceLost);
    rejected(tuneWith([](Dispatch& api) { api.vkWaitForFences = [](auto...) { return VK_ERROR_DEVICE_LOST; }; }),
             eDeviceLost);
    CHECK(rejected(tuneWith([](Dispatch& api) {
                       api.vkCreateQueryPool = [](auto...) { return VK_ERROR_OUT_OF_DEVICE_MEMORY; };
                   }),
                   eVulkanFailed)
              .name == "vkCreateQueryPool");

    job.knobs = {{0, {2048}}};
    rejected(tune(queue(), builder, job), eWorkgroupTooLarge);
    job.knobs = {{0, {64}}, {1, {0}}};
    rejected(tune(queue(), builder, job), eNoCorrectCandidate);
    job.record = [](vk::CommandBuffer, const Candidate&) { throw std::logic_error{"the caller's"}; };
    CHECK_THROWS_AS(static_cast<void>(tune(queue(), builder, job)), std::logic_error);
}

TEST_CASE_FIXTURE(FillJob, "The key follows device, driver, shader and request, and is the same in every release") {
    auto lent = queue();
    lent.properties = {};
    const std::vector<std::uint32_t> words{1, 2, 3};
    job.spirv = words;
    const auto key = [&] { return tuningKey(lent, builder, job); };
    CHECK(key() == 0x0024FD1228B26DA9); // Applications store it.

    std::set<std::uint64_t> keys{key()};
    ++lent.properties.deviceID;
    keys.insert(key());
    ++lent.properties.driverVersion;
    keys.insert(key());
    job.spirv = job.spirv.first(2);
    keys.insert(key());
    builder.fullSubgroups();
    keys.insert(key());
    builder.specialize(2, true);
    keys.insert(key());
    job.knobs[0].values.pop_back();
    keys.insert(key());
    for (const StageBuilder& other :
         {StageBuilder{builder}.sizeConstant(0), StageBuilder{builder}.sizeConstant(1).sizeConstant(0),
          StageBuilder{builder}.sizeIn({1, 128}), StageBuilder{builder}.guardedClusters()})
        keys.insert(tuningKey(lent, other, job));
    CHECK(keys.size() == 11);

    const std::array<std::uint32_t, 3> data{5, 6, 7};
    const std::array<VkSpecializationMapEntry, 2> entries{{{9, 0, 12}, {1, 4, 4}}};
    builder.entryPoint("main", vk::ShaderStageFlagBits::eCompute).specialize(1, -3).specialize(4, 0.5).sizeConstant(0);
    builder.specialize({2, entries.data(), 12, data.data()}).sizeBetween(4, 64).preferSize(16).clampSize(24);
    CHECK(key() == 0x9F789CC155E6A891); // Every verb of 0.1.0, as that release hashed it.
}

TEST_SUITE_END();
