// Uses a rejection as if it were a plan, in a program without exceptions. CTest looks for the rejection's message.

#include <vk_subgroup/devices.hpp>

#include <csignal>
#include <cstdlib>

int main() {
    static_cast<void>(std::signal(SIGABRT, [](int /*signal*/) { std::_Exit(0); }));
    const auto plan = vksg::choose(vksg::assumeEnabled(vksg::devices::amdGcn.capabilities), {.workgroup = {64, 1, 1}},
                                   vksg::Request{}.requireSize(32));
    return static_cast<int>(plan->minSize.value());
}
