#pragma once

#include "driver/protocol.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <set>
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

    /// The socket's path. It is absolute, since the command may change its working folder.
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool hasSenders() const { return std::ranges::any_of(senders_, &Sender::isOpen); }

    /// Waits for up to `wait`, and passes the events that have arrived to the reader. Says whether anything happened.
    bool receive(std::chrono::milliseconds wait);

    /// Tells the driver in each process, present or future, to end its dispatches and report what they have found.
    void cancel();
    /// What the threads and queues of all processes were doing when cancel() was called, as sorted sentences.
    [[nodiscard]] std::set<std::string> activities() const;

private:
    struct Sender {
        [[nodiscard]] bool isOpen() const { return socket.get() >= 0; }

        vksg::driver::File socket;
        std::string unread{};
        std::map<std::uint64_t, std::string> activities{};
    };

    /// Reads what one process has sent. Gives false once it has closed its connection.
    bool readFrom(Sender& sender);

    Reader reader_;
    std::string folder_;
    std::string path_;
    vksg::driver::File listener_;
    std::vector<Sender> senders_;
    bool isCancelled_ = false;
};

} // namespace tools::runner
