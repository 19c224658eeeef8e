#include "support/checks.hpp"

#include <array>
#include <cstdlib>
#include <new>

namespace {
std::size_t allocations = 0;
} // namespace

void* operator new(std::size_t size) {
    ++allocations;
    if (void* memory = std::malloc(size)) return memory;
    throw std::bad_alloc{};
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

TEST_CASE("No decision allocates, whether it accepts or rejects") {
    using namespace vksg;
    const std::size_t before = allocations;
    std::array<std::size_t, 2> outcomes{};
    for (const ReferenceDevice& device : devices::all) {
        for (const Request& request :
             {Request{}, Request{}.requireSize(32), Request{}.clampSize(16).fullSubgroups().sizeConstant(0)}) {
            const Shader shader = test::compute(256);
            ++outcomes[choose(test::on(device), shader, request) ? 1 : 0];
            ++outcomes[commonSize(test::on(device), std::array{Pass{shader, request}, Pass{shader}}) ? 1 : 0];
        }
    }
    CHECK(allocations == before);
    CHECK(outcomes[0] > 0);
    CHECK(outcomes[1] > 0);

    CHECK_FALSE(choose(test::on(devices::nvidia), {}).error().message().empty());
    CHECK(allocations > before); // The counter works.
}
