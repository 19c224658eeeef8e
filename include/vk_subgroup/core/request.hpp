#pragma once

#include "verbs.hpp"

namespace vksg {

struct EmulatingRequest;

/// The verbs without a builder: what a shader needs of its subgroups, its constants and its entry point. A Request can
/// be constexpr, so it has room for only 128 constants and a name of 255 bytes. A StageBuilder has no such limit.
class Request : public detail::Verbs<Request> {
public:
    constexpr Request() = default;
    constexpr explicit Request(const Terms& terms) : Verbs(terms) {}

    [[nodiscard]] constexpr std::string_view entryName() const& { return name_.data(); }
    [[nodiscard]] constexpr std::span<const Constant> constants() const& { return {constants_.data(), count_}; }
    void entryName() const&& = delete; // Keep the request in a variable: the result points into it.
    void constants() const&& = delete; // Keep the request in a variable: the result points into it.

    /// This request with leave to emulate, as the builder's orEmulate() gives it. It must be the last verb.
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

/// A request for an EmulatingStageBuilder. It has a type of its own, so that no other builder can overlook orEmulate().
struct EmulatingRequest {
    Request request;
};

constexpr EmulatingRequest Request::orEmulate() const { return {*this}; }

} // namespace vksg
