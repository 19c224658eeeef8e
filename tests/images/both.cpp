#include "both.hpp"

#include <images/numbers.hpp>
#include <images/texels.hpp>

#include <cstdlib>
#include <cstring>

namespace test {
namespace {

namespace sim = vksg::sim;
using Numeric = sim::Format::Numeric;

std::int64_t fieldOf(const sim::Format& format, sim::Format::Component component, const std::byte* texel) {
    std::array<std::uint32_t, 4> words{};
    std::memcpy(words.data(), texel, format.bytes);
    const std::uint32_t field = words.at(component.firstBit / 32) >> component.firstBit % 32;
    if (format.numeric == Numeric::eSnorm) return sim::images::signExtended(field, component.bits);
    return field & sim::images::lowBits(component.bits);
}

bool isAlike(const sim::Format& format, std::uint32_t steps, std::size_t index, const std::byte* ours,
             const std::byte* theirs) {
    const sim::Format::Component component = format.components.at(index);
    if (component.bits == 0) return true;
    const bool sameExponent = format.numeric != Numeric::eSharedExponent || (ours[3] >> 3) == (theirs[3] >> 3);
    if (sameExponent && std::abs(fieldOf(format, component, ours) - fieldOf(format, component, theirs)) <= steps)
        return true;
    if (format.isInteger()) return false;
    const float a = sim::images::asFloat(sim::images::decodeOne(format, ours).at(index));
    const float b = sim::images::asFloat(sim::images::decodeOne(format, theirs).at(index));
    return (std::isnan(a) && std::isnan(b)) || std::abs(a - b) < 1e-37F;
}

} // namespace

Both::Both() : real(std::make_unique<Gpu>(Gpu::Options{})) {
    const char* const given = std::getenv("VK_DRIVER_FILES");
    const std::string before = given == nullptr ? "" : given;
    setenv("VK_DRIVER_FILES", DRIVER, 1);
    setenv("VK_SUBGROUP_DEVICE", "32", 1);
    simulated = std::make_unique<Gpu>(Gpu::Options{});
    if (before.empty()) unsetenv("VK_DRIVER_FILES");
    else setenv("VK_DRIVER_FILES", before.c_str(), 1);
    REQUIRE(std::string_view{simulated->properties.deviceName}.starts_with("Simulated"));
    REQUIRE_FALSE(std::string_view{real->properties.deviceName}.starts_with("Simulated"));
}

Both::~Both() {
    CHECK(real->complaints() == "");
    CHECK(simulated->complaints() == "");
}

bool Both::offer(const sim::Format& format, VkFormatFeatureFlags features, bool inBuffer) const {
    const auto offers = [&](const Gpu& gpu) {
        VkFormatProperties uses{};
        vkGetPhysicalDeviceFormatProperties(gpu.physical, static_cast<VkFormat>(format.id), &uses);
        return ((inBuffer ? uses.bufferFeatures : uses.optimalTilingFeatures) & features) == features;
    };
    if (!offers(*simulated)) return false;
    const std::string name = real->properties.deviceName;
    if (name.starts_with("llvmpipe")) CHECK_MESSAGE(offers(*real), format.name, " cannot be compared with lavapipe.");
    else if (!offers(*real)) MESSAGE(format.name, " is not compared, since ", name, " lacks it.");
    return offers(*real);
}

void Both::compare(const sim::Format& format, std::uint32_t steps, const std::function<Bytes(Gpu&)>& work) const {
    expectAlike(format, steps, work(*simulated), work(*real));
}

void expectAlike(const sim::Format& format, std::uint32_t steps, const Bytes& simulated, const Bytes& real) {
    REQUIRE(simulated.size() == real.size());
    if (!format.hasTexels()) {
        CHECK_MESSAGE(simulated == real, format.name);
        return;
    }
    for (std::size_t at = 0; at < real.size(); at += format.bytes) {
        for (std::size_t index = 0; index < 4; ++index) {
            if (isAlike(format, steps, index, &simulated[at], &real[at])) continue;
            const sim::Format::Component component = format.components.at(index);
            FAIL_CHECK(format.name << ": component " << index << " of texel " << at / format.bytes << " has the bits "
                                   << fieldOf(format, component, &simulated[at]) << ", and on the device "
                                   << fieldOf(format, component, &real[at]));
            return;
        }
    }
}

} // namespace test
