/// Lavapipe really runs 8 lanes here, whatever the layer claims for it.

#include "layer/impostor.hpp"

#include <support/instance.hpp>
#include <vk_subgroup/probe.hpp>

#include <doctest/doctest.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

std::vector<vksg::ProbeRun> probeClaiming(std::uint32_t size) {
    impostor::state().persona.reset();
    setenv("VKSG_CLAIMED_SIZE", std::to_string(size).c_str(), 1);
    const support::Instance instance{VK_API_VERSION_1_3, {support::validationLayer, impostor::layerName}};
    const vk::raii::PhysicalDevice& physicalDevice = instance.devices.front();
    const vksg::Capabilities supported = vksg::query(physicalDevice, instance.apiVersion);

    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{{}, 0, 1, &priority};
    const vksg::DeviceSetup setup{supported, vk::DeviceCreateInfo{{}, queue}};
    const vk::raii::Device device{physicalDevice, setup.createInfo()};
    const auto runs =
        vksg::probe(setup.enabled(), vksg::ComputeQueue{physicalDevice, device, device.getQueue(0, 0), 0});
    if (!runs) FAIL(runs.error().message());
    return *runs;
}

TEST_SUITE_BEGIN("probe");

TEST_CASE("probe() confirms a true claim and exposes a false one") {
    for (const std::uint32_t claimed : {4U, 8U, 32U}) {
        CAPTURE(claimed);
        const std::vector<vksg::ProbeRun> runs = probeClaiming(claimed);
        CHECK(!runs.empty());
        for (const vksg::ProbeRun& run : runs) {
            CHECK(run.plan.minSize.value() == claimed);
            CHECK(run.liveLanes.most == 8);
            CHECK(run.confirmed() == (claimed == 8));
        }
    }
    for (const support::Complaint& complaint : support::complaints()) FAIL_CHECK(complaint.text);
}

TEST_SUITE_END();

} // namespace
