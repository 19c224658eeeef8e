#pragma once

#include "driver/protocol.hpp"

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace tools::runner {

/// Receives the driver's events from any number of processes. It is a socket and not a file, so that neither a full
/// disk nor a change of user can lose one.
class Inbox {
public:
    using Reader = std::function<void(vksg::driver::Event)>;

    /// Throws BadInput.
    explicit Inbox(Reader reader);
    Inbox(const Inbox&) = delete;
    Inbox& operator=(const Inbox&) = delete;
    ~Inbox();

    /// It is absolute, since the command may change its folder.
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool hasSenders() const { return !senders_.empty(); }

    /// Waits for up to that long, and gives the reader what has come. Says whether anything happened.
    bool receive(std::chrono::milliseconds wait);

private:
    struct Sender {
        vksg::driver::File socket;
        std::string unread{};
    };

    /// Gives false once the sender has gone.
    bool readFrom(Sender& sender);

    Reader reader_;
    std::string folder_;
    std::string path_;
    vksg::driver::File listener_;
    std::vector<Sender> senders_;
};

} // namespace tools::runner
