#include "protocol.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <tuple>
#include <type_traits>

namespace vksg::driver {
namespace {

// A number is sent as its bytes, a container as its size and items, and a struct as the members that membersOf() lists.

template <class Value, class Struct>
concept Is = std::is_same_v<std::remove_const_t<Value>, Struct>;

auto membersOf(Is<tools::Place> auto& x) {
    return std::tie(x.file, x.line, x.source, x.function, x.instruction, x.assembly);
}
auto membersOf(Is<tools::Finding> auto& x) {
    return std::tie(x.identity, x.kind, x.note, x.count, x.message, x.place, x.shaders);
}
auto membersOf(Is<Input> auto& x) { return std::tie(x.key, x.name, x.text, x.file); }
auto membersOf(Is<Capture> auto& x) {
    return std::tie(x.pipeline, x.name, x.whyLeftOut, x.spirv, x.entry, x.constants, x.widths, x.width, x.mayBeShort,
                    x.full, x.groups, x.flags, x.inputs, x.stepLimit, x.score);
}
auto membersOf(Is<Activity> auto& x) { return std::tie(x.owner, x.sentence); }
auto membersOf(Is<Event> auto& x) {
    return std::tie(x.progress, x.dispatches, x.widths, x.lostWork, x.findings, x.capture, x.activity);
}

template <class Value>
void put(std::string& wire, const Value& value) {
    if constexpr (requires { membersOf(value); }) {
        std::apply([&](const auto&... members) { (put(wire, members), ...); }, membersOf(value));
    } else if constexpr (std::is_trivially_copyable_v<Value>) {
        wire.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
        put(wire, value.has_value());
        if (value) put(wire, *value);
    } else {
        put(wire, value.size());
        if constexpr (Is<Value, std::string>) wire += value;
        else
            for (const auto& item : value) put(wire, item);
    }
}

std::string_view takeBytes(std::string_view& wire, std::size_t count) {
    if (count > wire.size()) throw std::runtime_error("An event is cut short.");
    return std::exchange(wire, wire.substr(count)).substr(0, count);
}

template <class Value>
Value take(std::string_view& wire) {
    Value value{};
    if constexpr (requires { membersOf(value); }) {
        std::apply([&]<class... Member>(Member&... members) { ((members = take<Member>(wire)), ...); },
                   membersOf(value));
    } else if constexpr (std::is_trivially_copyable_v<Value>) {
        takeBytes(wire, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
        if (take<bool>(wire)) value = take<typename Value::value_type>(wire);
    } else if constexpr (Is<Value, std::string>) {
        value = takeBytes(wire, take<std::size_t>(wire));
    } else {
        for (auto count = take<std::size_t>(wire); count > 0; --count)
            value.insert(value.end(), take<typename Value::value_type>(wire));
    }
    return value;
}

/// Binds or connects a Unix socket. Its path is limited to 107 characters, so the folder is named via /proc/self/fd.
File socketAt(const std::filesystem::path& path, int (*attach)(int, const sockaddr*, socklen_t)) {
    const File folder{checked(open(path.parent_path().c_str(), O_PATH | O_CLOEXEC))};
    sockaddr_un address{.sun_family = AF_UNIX};
    const std::string shortPath = "/proc/self/fd/" + std::to_string(folder.get()) + '/' + path.filename().string();
    shortPath.copy(address.sun_path, sizeof address.sun_path - 1);
    File end{checked(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0))};
    checked(attach(end.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address));
    return end;
}

} // namespace

std::string encode(const Event& event) {
    std::string wire(sizeof(std::size_t), '\0');
    put(wire, event);
    const std::size_t size = wire.size() - sizeof size;
    std::memcpy(wire.data(), &size, sizeof size);
    return wire;
}

std::optional<Event> decode(std::string_view& bytes) {
    std::string_view rest = bytes;
    if (rest.size() < sizeof(std::size_t)) return std::nullopt;
    const auto size = take<std::size_t>(rest);
    if (rest.size() < size) return std::nullopt;
    std::string_view wire = takeBytes(rest, size);
    bytes = rest;
    return take<Event>(wire);
}

File& File::operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) close(descriptor_);
}

File listenAt(const std::string& path) {
    File end = socketAt(path, bind);
    checked(listen(end.get(), SOMAXCONN));
    return end;
}

File connectTo(const std::string& path) { return socketAt(path, connect); }

} // namespace vksg::driver
