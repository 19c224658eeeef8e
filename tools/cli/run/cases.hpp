#pragma once

#include "cli/run/results.hpp"

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace tools::runner {

/// The most that the files of one --save may take together.
inline constexpr std::uint64_t maxSavedBytes = std::uint64_t{512} << 20U;

/// The bytes of a file, which equal files share. Null for none.
using Blob = std::shared_ptr<const std::string>;

/// A dispatch that is to become an entry of a manifest.
struct Case {
    vksg::driver::Capture capture; ///< Its module and the files of its inputs have moved to the next two.
    Blob spirv{};
    std::vector<Blob> files{}; ///< One for each input.
    std::vector<std::string> devices{};
    std::vector<std::string> faults{};  ///< What --allow would take for each.
    std::vector<std::string> allowed{}; ///< The same for those that it did take.
    std::uint32_t passedWidths = 0;     ///< Where the command passed and this pipeline had no fault, as their sum.
};

/// Keeps the best dispatch of each pipeline on each device.
class Cases {
public:
    explicit Cases(const Waivers& waivers) : waivers_(waivers) {}

    /// Takes the event's capture, if it has one.
    void offer(vksg::driver::Event event, const std::string& device);
    /// Each run must end with this.
    void endRun(bool passed);

    /// Those with a fault come first. Devices that had the very same dispatch share a case.
    [[nodiscard]] std::vector<Case> all() const;
    /// A sentence for each pipeline that has no case, or none with the fault that it had.
    [[nodiscard]] std::vector<std::string> leftOut() const;

private:
    struct Pipeline {
        std::string name;
        std::string device;
        std::optional<Case> best{};
        std::uint32_t passedWidths = 0;
        std::uint32_t widthInRun = 0; ///< In the current run, if it has been dispatched.
        bool faultInRun = false;
        std::string whyLeftOut{};
        bool leftOutFault = false;
    };

    Blob share(std::string bytes);

    const Waivers& waivers_;
    std::vector<Pipeline> pipelines_;
    std::map<std::pair<std::string, std::uint64_t>, std::size_t> indexOfPipeline_;
    std::unordered_multimap<std::size_t, std::weak_ptr<const std::string>> blobsByHash_;
    std::shared_ptr<std::uint64_t> held_ = std::make_shared<std::uint64_t>(0); ///< The bytes of all living blobs.
};

} // namespace tools::runner
