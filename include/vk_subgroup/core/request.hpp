#pragma once

#include "verbs.hpp"

namespace vksg {

struct EmulatingRequest;

/// What a shader needs of its subgroups, with its specialization constants and entry point. A Request can be constexpr,
/// so it holds only 128 constants and a name of 255 bytes. A StageBuilder has the same setters and no such limit.
class Request : public detail::Verbs<Request> {
public:
    constexpr Request() = default;
    constexpr explicit Request(const Terms& terms) : Verbs(terms) {}

    [[nodiscard]] constexpr std::string_view entryName() const& { return name_.data(); }
    [[nodiscard]] constexpr std::span<const Constant> constants() const& { return {constants_.data(), count_}; }
    void entryName() const&& = delete; // Keep the request in a variable: the result points into it.
    void constants() const&& = delete; // Keep the request in a variable: the result points into it.

    /// Returns a copy of this request that allows the subgroup size to be emulated. Call it after all other setters.
    [[nodiscard]] constexpr EmulatingRequest orEmulate() const;

private:
    friend Verbs;

    constexpr void setEntryName(std::string_view name) {
        name_ = {};
        if (name.size() >= name_.size()) overflow("bytes of an entry point's name", name_.size() - 1);
        else std::char_traits<char>::copy(name_.data(), name.data(), name.size());
    }

    constexpr void setConstant(const Constant& constant) {
        std::size_t index = 0;
        while (index < count_ && !constant.replaces(constants_[index])) ++index;
        if (index == constants_.size()) overflow("specialization constants", constants_.size());
        else constants_[index] = constant;
        if (index == count_ && count_ < constants_.size()) ++count_;
    }

    constexpr void overflow(std::string_view what, std::size_t room) {
        fail(Error{.code = ErrorCode::eOverLimit,
                   .wording = {"A Request holds at most {allowed} {name}", "{makeRoom}"},
                   .allowed = room,
                   .name = what});
    }

    std::array<char, 256> name_{};
    std::array<Constant, 128> constants_{};
    std::size_t count_ = 0;
};

/// A Request that allows emulation. It is a separate type, so that a builder that cannot emulate refuses to compile it.
struct EmulatingRequest {
    Request request;
};

constexpr EmulatingRequest Request::orEmulate() const { return {*this}; }

} // namespace vksg
