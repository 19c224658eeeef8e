#pragma once

#include "verifier/input.hpp"

#include <atomic>

namespace tools::verifier {

/// One way to run an input. The members are those of sim::Dispatch.
struct Way {
    sim::Behaviour behaviour;
    std::uint64_t stepLimit = sim::defaultStepLimit;
    std::uint32_t schedule = 0;
    bool traced = false;
    bool unrounded = false;

    [[nodiscard]] std::uint32_t lanes() const { return behaviour.lanes != 0 ? behaviour.lanes : behaviour.size; }
    [[nodiscard]] SubgroupSize size() const { return SizeSet::all().nearest(behaviour.size); }
};

struct Run {
    Way way;
    std::vector<SharedBytes> memory{};                  ///< As it was left. What no run can write is the input's own.
    sim::Outcome outcome{};                             ///< Only a traced run keeps `written`.
    std::map<std::size_t, std::uint64_t> neededBytes{}; ///< Of the made-up resources that it ran past.
    std::map<std::size_t, sim::ImageReach> reaches{};   ///< The same for images.
    std::vector<sim::Extent> extents{};                 ///< The input's.
    std::vector<bool> wroteParameter{};
};

/// Runs a shader on inputs, on all cores, and counts the work. It refers to its arguments.
class Runner {
public:
    Runner(const Job& job, const Subject& subject, const Resources& resources)
        : job_(&job), subject_(&subject), resources_(&resources) {}

    [[nodiscard]] const Job& job() const { return *job_; }
    [[nodiscard]] const Subject& subject() const { return *subject_; }
    [[nodiscard]] const Resources& resources() const { return *resources_; }
    [[nodiscard]] InputMaker maker() const { return {*job_, *subject_, *resources_}; }

    /// Any thread may call it. Without a `kernel` it takes the subject's. Throws TooMuchWork.
    Run run(const Input& input, const Way& way, const sim::Kernel* kernel = nullptr);

    /// Calls `task` with each number below `count`, and throws what the lowest that failed threw. Fewer run at once if
    /// their copies of `input` would take too much memory.
    void inParallel(std::size_t count, const Input& input, const std::function<void(std::size_t)>& task);

    /// Whether the runs of an input are small enough to keep many of them.
    [[nodiscard]] bool isSmall(const Input& input) const;

    /// A measure of time that is the same on every machine: steps, weighted by what they cost.
    [[nodiscard]] std::uint64_t work() const { return work_; }
    void countInput(const Input& input);

private:
    [[nodiscard]] std::size_t writableBytes(const Input& input) const;
    [[nodiscard]] sim::Dispatch dispatchOf(const Input& input, const Run& run) const;
    void noteOverruns(Run& run, const sim::Interface& interface) const;

    const Job* job_;
    const Subject* subject_;
    const Resources* resources_;
    std::atomic<std::uint64_t> work_ = 0;
    std::atomic<std::size_t> runs_ = 0;
    std::size_t inputs_ = 0;
};

/// A whole dispatch may take this many times the steps of one workgroup.
inline constexpr std::uint64_t dispatchFactor = 16;

} // namespace tools::verifier
