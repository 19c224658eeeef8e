#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace vksg::detail {

/// A list that allocates only beyond `Usual` elements. For a small module, allocating would cost more than reading.
template <class T, std::size_t Usual>
    requires std::is_trivially_copyable_v<T>
class SmallVector {
public:
    SmallVector() : SmallVector(0) {}
    explicit SmallVector(std::size_t count) : size_(count) {
        if (count <= Usual) std::uninitialized_value_construct_n(begin(), count);
        else storage_ = heap_ = std::vector<T>(count);
    }
    SmallVector(const SmallVector&) = delete;
    SmallVector& operator=(const SmallVector&) = delete;

    template <class... Arguments>
    T& append(Arguments... arguments) {
        if (size_ == storage_.size()) [[unlikely]]
            grow();
        return *std::construct_at(&storage_[size_++], arguments...);
    }
    void pop() { --size_; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] T* begin() { return storage_.data(); }
    [[nodiscard]] T* end() { return begin() + size_; }
    [[nodiscard]] const T* begin() const { return storage_.data(); }
    [[nodiscard]] const T* end() const { return begin() + size_; }
    T& operator[](std::size_t index) { return storage_.first(size_)[index]; }
    const T& operator[](std::size_t index) const { return storage_.first(size_)[index]; }
    T& back() { return (*this)[size_ - 1]; }

private:
    void grow() {
        if (heap_.empty()) heap_.assign(begin(), end());
        heap_.resize(2 * size_);
        storage_ = heap_;
    }

    union {
        T inline_[Usual]; // NOLINT(modernize-avoid-c-arrays): in a union, so that unused places cost nothing to set up.
    };
    std::vector<T> heap_;
    std::span<T> storage_ = inline_;
    std::size_t size_;
};

} // namespace vksg::detail
