#pragma once

#include <cstddef>
#include <memory>

namespace vksg::sim {

/// Allocates zeroed memory that is aligned for any vector. In a large allocation, only written pages take memory. Set
/// `isDense` if most pages will be written, to get huge pages, which are quicker to fault in.
void* allocateZeros(std::size_t bytes, bool isDense);
struct ReleaseZeros {
    std::size_t bytes;
    void operator()(void* memory) const;
};

/// A zero-initialized array. `T` must be a plain type for which all-zero bytes are the default value.
template <class T>
class ZeroedArray {
public:
    ZeroedArray() = default;
    explicit ZeroedArray(std::size_t count, bool isDense = false)
        : elements_(static_cast<T*>(allocateZeros(count * sizeof(T), isDense)), {count * sizeof(T)}) {}

    [[nodiscard]] T* data() const { return elements_.get(); }
    T& operator[](std::size_t index) const { return data()[index]; }
    explicit operator bool() const { return data() != nullptr; }

    /// get() reads 0 from an unallocated array, and set() allocates its `count` elements at the first nonzero write.
    [[nodiscard]] T get(std::size_t index) const { return *this ? data()[index] : T{}; }
    void set(std::size_t index, const T& value, std::size_t count) {
        if (get(index) == value) return;
        if (!*this) *this = ZeroedArray{count};
        data()[index] = value;
    }

private:
    std::unique_ptr<T, ReleaseZeros> elements_;
};

} // namespace vksg::sim
