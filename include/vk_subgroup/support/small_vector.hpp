#pragma once

#include <cassert>
#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>

namespace vksg::detail {

/// A list that allocates only beyond `Usual` elements. For a small module, allocating would cost more than reading it;
/// and a std::vector for each element type would cost more to compile than the rest of the library.
template <class T, std::size_t Usual>
class SmallVector {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    SmallVector() : SmallVector(0) {}
    explicit SmallVector(std::size_t count) { growTo(count); }
    SmallVector(const SmallVector& other) { *this = other; }
    SmallVector& operator=(const SmallVector& other) {
        if (this == &other) return *this;
        size_ = 0;
        for (const T& element : other) append(element);
        return *this;
    }
    ~SmallVector() {
        if (data_ != inline_) ::operator delete(data_);
    }

    /// Appends default values up to `count`.
    void growTo(std::size_t count) {
        if (count > capacity_) reallocate(count + size_);
        for (T* element = end(); element < data_ + count; ++element) ::new (element) T();
        size_ = count;
    }
    template <class... Arguments>
    T& append(Arguments... arguments) {
        if (size_ == capacity_) [[unlikely]]
            reallocate(2 * size_);
        return *::new (data_ + size_++) T(arguments...);
    }
    void pop() { --size_; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] T* begin() { return data_; }
    [[nodiscard]] T* end() { return data_ + size_; }
    [[nodiscard]] const T* begin() const { return data_; }
    [[nodiscard]] const T* end() const { return data_ + size_; }
    T& operator[](std::size_t index) { return *at(index); }
    const T& operator[](std::size_t index) const { return *at(index); }
    T& back() { return *at(size_ - 1); }

private:
    [[nodiscard]] T* at(std::size_t index) const {
        assert(index < size_);
        return data_ + index;
    }

    void reallocate(std::size_t capacity) {
        void* const larger = ::operator new(capacity * sizeof(T));
        std::memcpy(larger, static_cast<const void*>(data_), size_ * sizeof(T));
        if (data_ != inline_) ::operator delete(data_);
        data_ = static_cast<T*>(larger);
        capacity_ = capacity;
    }

    union {
        T inline_[Usual]; // NOLINT(modernize-avoid-c-arrays): in a union, so that unused places cost nothing to set up.
    };
    T* data_ = inline_;
    std::size_t size_ = 0;
    std::size_t capacity_ = Usual;
};

} // namespace vksg::detail
