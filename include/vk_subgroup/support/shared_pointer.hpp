#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace vksg::detail {

/// Shared ownership of one T, safe across threads. <memory> alone would add a quarter to the library's compile time.
/// There is no move: an owner that was moved from still owns.
template <class T>
class SharedPointer {
public:
    SharedPointer() = default;
    template <class... Arguments>
    explicit SharedPointer(std::in_place_t /*tag*/, const Arguments&... arguments) : block_(new Block(arguments...)) {}
    SharedPointer(const SharedPointer& other) noexcept : block_(other.block_) {
        if (block_ != nullptr) ++block_->owners;
    }
    SharedPointer& operator=(SharedPointer other) noexcept {
        std::swap(block_, other.block_);
        return *this;
    }
    ~SharedPointer() {
        if (block_ != nullptr && --block_->owners == 0) block_->destroy(block_);
    }

    T& operator*() const { return block_->value; }
    T* operator->() const { return &block_->value; }

private:
    struct Block {
        Block() {} // NOLINT(modernize-use-equals-default): a defaulted one would zero the value first.
        explicit Block(const auto&... arguments) : value(arguments...) {}

        T value;
        std::atomic<std::size_t> owners = 1;
        // Indirect, to keep the delete from GCC's -Wuse-after-free, which cannot count owners.
        void (*destroy)(Block*) = [](Block* block) { delete block; };
    };

    Block* block_ = nullptr;
};

} // namespace vksg::detail
