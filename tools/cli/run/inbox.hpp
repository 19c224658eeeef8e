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

/// Receives the simulated driver's events from any number of processes. It uses a socket instead of a file, so that no
/// event is lost when the disk is full or a process switches to another user.
class Inbox {
public:
    using Reader = std::function<void(vksg::driver::Event)>;

    /// Opens the socket in a new temporary folder. Throws BadInput if that fails.
    explicit Inbox(Reader reader);
    Inbox(const Inbox&) = delete;
    Inbox& operator=(const Inbox&) = delete;
    ~Inbox();

    /// The socket's path. It is absolute, since the user's program may change its working directory.
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool hasSenders() const { return std::ranges::any_of(senders_, &Sender::isOpen); }

    /// Waits up to `wait` for events, and passes them to the Reader callback. Returns false if the wait timed out.
    bool receive(std::chrono::milliseconds wait);

    /// Tells the driver in each process, present or future, to end its dispatches and report what they have found.
    void cancel();
    /// Sentences that say what each thread and queue of the tested program was doing when the run was cancelled.
    [[nodiscard]] std::set<std::string> activities() const;

private:
    struct Sender {
        [[nodiscard]] bool isOpen() const { return socket.get() >= 0; }

        vksg::driver::File socket;
        std::string unread{};
        std::map<std::uint64_t, std::string> activities{};
    };

    /// Reads the events that one process has sent. Returns false once the process has closed its connection.
    bool readFrom(Sender& sender);

    Reader reader_;
    std::string folder_;
    std::string path_;
    vksg::driver::File listener_;
    std::vector<Sender> senders_;
    bool isCancelled_ = false;
};

} // namespace tools::runner
