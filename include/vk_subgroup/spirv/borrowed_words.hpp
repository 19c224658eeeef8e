#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>

namespace vksg {

/// A span of SPIR-V words that will be used after the call, and so cannot be made from a temporary container.
class BorrowedWords : public std::span<const std::uint32_t> {
    using Span = std::span<const std::uint32_t>;

public:
    constexpr BorrowedWords() = default;
    constexpr BorrowedWords(const std::uint32_t* words, std::size_t count) : Span(words, count) {}
    template <std::convertible_to<Span> Words>
    constexpr BorrowedWords(Words& borrowed) : Span(borrowed) {}
    template <class Word, std::size_t Extent>
    constexpr BorrowedWords(std::span<Word, Extent> borrowed) : Span(borrowed) {}

    template <std::convertible_to<Span> Words>
        requires(!std::ranges::enable_borrowed_range<Words> && !std::same_as<Words, BorrowedWords>)
    BorrowedWords(const Words&&) = delete; // Keep the words in a variable: the result points into them.
};

} // namespace vksg
