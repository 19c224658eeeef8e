#include "cli/run/inbox.hpp"

#include "support/files.hpp"
#include "support/lists.hpp"

#include <fmt/core.h>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <system_error>

namespace tools::runner {

namespace fs = std::filesystem;
using vksg::driver::checked;

Inbox::Inbox(Reader reader) : reader_(std::move(reader)) {
    const fs::path parent = vksg::driver::variable("TMPDIR", "/tmp");
    try {
        std::string folder = fs::absolute(parent / "vk-subgroup-XXXXXX");
        if (mkdtemp(folder.data()) == nullptr) throw std::system_error(errno, std::generic_category());
        folder_ = folder;
        // The socket is open to all users, but its name is random and is given only to the program being run.
        std::random_device random;
        path_ = fmt::format("{}/{:x}{:x}{:x}", folder_, random(), random(), random());
        listener_ = vksg::driver::listenAt(path_);
        fs::permissions(path_, fs::perms::all);
        fs::permissions(folder_, fs::perms::owner_all | fs::perms::group_exec | fs::perms::others_exec);
    } catch (const std::system_error& error) {
        unlink(path_.c_str());
        rmdir(folder_.c_str());
        throw BadInput{parent.string(), fmt::format("No temporary socket can be made here: {}. Set TMPDIR to another "
                                                    "folder.",
                                                    error.code().message())};
    }
}

Inbox::~Inbox() {
    unlink(path_.c_str());
    rmdir(folder_.c_str());
}

bool Inbox::readFrom(Sender& sender) {
    std::array<char, 65536> chunk;
    const ssize_t count = read(sender.socket.get(), chunk.data(), chunk.size());
    if (count <= 0) return count < 0 && errno == EINTR;
    sender.unread.append(chunk.data(), static_cast<std::size_t>(count));
    std::string_view rest = sender.unread;
    while (std::optional<vksg::driver::Event> event = vksg::driver::decode(rest)) {
        if (event->activity.owner != 0) sender.activities[event->activity.owner] = event->activity.sentence;
        else reader_(std::move(*event));
    }
    sender.unread.erase(0, sender.unread.size() - rest.size());
    return true;
}

bool Inbox::receive(std::chrono::milliseconds wait) {
    // Closed connections stay until the next call, or for good after cancel(), so activities() covers dead processes.
    if (!isCancelled_) std::erase_if(senders_, std::not_fn(&Sender::isOpen));
    auto ends = mapped<pollfd>(senders_, [](const Sender& sender) { return pollfd{sender.socket.get(), POLLIN, 0}; });
    ends.push_back({listener_.get(), POLLIN, 0});
    const int ready = poll(ends.data(), ends.size(), static_cast<int>(wait.count()));
    if (ready < 0 && errno == EINTR) return true;
    if (checked(ready) == 0) return false;

    for (std::size_t index = 0; index < senders_.size(); ++index) {
        if (ends[index].revents != 0 && !readFrom(senders_[index])) senders_[index].socket = vksg::driver::File{};
    }
    if (ends.back().revents != 0) {
        const int socket = checked(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
        senders_.push_back({vksg::driver::File{socket}});
        if (isCancelled_) shutdown(socket, SHUT_WR);
    }
    return true;
}

void Inbox::cancel() {
    isCancelled_ = true;
    for (const Sender& sender : senders_) shutdown(sender.socket.get(), SHUT_WR);
}

std::set<std::string> Inbox::activities() const {
    std::set<std::string> sentences;
    for (const Sender& sender : senders_) {
        for (const auto& [owner, sentence] : sender.activities) sentences.insert(sentence);
    }
    sentences.erase("");
    return sentences;
}

} // namespace tools::runner
