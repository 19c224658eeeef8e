#include "cli/verify/workers.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <iostream>
#include <vector>

#include <unistd.h>

namespace tools {

using namespace std::chrono_literals;

Workers::~Workers() {
    if (shown_) std::cerr << "\r\33[K" << std::flush;
}

void Workers::show(std::size_t done, std::size_t count) {
    const auto seconds = (std::chrono::steady_clock::now() - start_) / 1s;
    if (seconds == 0 || isatty(STDERR_FILENO) == 0) return;
    std::cerr << "\r\33[KSimulating: " << earlier_ + done << " of " << earlier_ + count << " runs so far, " << seconds
              << " s" << std::flush;
    shown_ = true;
}

void Workers::run(std::size_t count, std::size_t bytesEach, const std::function<void(std::size_t)>& job) {
    constexpr std::size_t budget = std::size_t{1} << 31;
    const std::size_t cores = std::thread::hardware_concurrency();
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    std::vector<std::exception_ptr> failures(count);
    const auto work = [&] {
        for (std::size_t i = next++; i < count; i = next++, ++done) {
            try {
                job(i);
            } catch (...) {
                failures[i] = std::current_exception();
                next = count;
            }
        }
    };
    std::vector<std::future<void>> threads(
        std::max<std::size_t>(std::min({count, cores, budget / (bytesEach + 1)}), 1));
    for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
    for (const std::future<void>& thread : threads)
        while (thread.wait_for(250ms) != std::future_status::ready) show(done, count);
    earlier_ += count;
    for (const std::exception_ptr& failure : failures)
        if (failure) std::rethrow_exception(failure);
}

} // namespace tools
