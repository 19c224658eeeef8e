#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

namespace tools {

/// Runs jobs on all cores, and shows their progress on a terminal once they have taken a second.
class Workers {
public:
    Workers() = default;
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    /// Calls `job` with each number below `count`, and throws what the lowest that failed threw. Fewer run at once
    /// if `bytesEach` would add up to too much.
    void run(std::size_t count, std::size_t bytesEach, const std::function<void(std::size_t)>& job);

private:
    void show(std::size_t done, std::size_t count);

    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::size_t earlier_ = 0;
    bool shown_ = false;
};

} // namespace tools
