#include "zeroed_array.hpp"

#include <cstring>
#include <new>

#include <sys/mman.h>

namespace vksg::sim {
namespace {

/// For fewer bytes than this, clearing memory is quicker than asking the system for fresh pages.
constexpr std::size_t smallestMapping = std::size_t{1} << 18;
constexpr std::align_val_t alignment{64};

} // namespace

void* allocateZeros(std::size_t bytes, [[maybe_unused]] bool isDense) {
    if (bytes < smallestMapping) return std::memset(::operator new(bytes, alignment), 0, bytes);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc{};
#ifdef MADV_HUGEPAGE
    if (isDense) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void ReleaseZeros::operator()(void* memory) const {
    if (bytes < smallestMapping) ::operator delete(memory, alignment);
    else munmap(memory, bytes);
}

} // namespace vksg::sim
