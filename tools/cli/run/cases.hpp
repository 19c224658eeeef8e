#pragma once

#include "cli/run/results.hpp"

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace tools::runner {

/// The most bytes that the files of one --save may have in all.
inline constexpr std::uint64_t maxSavedBytes = std::uint64_t{512} << 20U;

/// The contents of a file to be saved, or null for no file. Files with equal contents share one Blob.
using Blob = std::shared_ptr<const std::string>;

/// A dispatch that is to become an entry of a manifest.
struct Case {
    vksg::driver::Capture capture; ///< The capture, without the bytes that have moved to `spirv` and `files`.
    Blob spirv{};
    std::vector<Blob> files{}; ///< The file of each of the capture's inputs.
    std::vector<std::string> devices{};
    std::vector<std::string> faults{};  ///< The faults that were seen, each written as a value of --allow.
    std::vector<std::string> allowed{}; ///< The faults that --allow excused, written in the same way.
    vksg::SizeSet passedWidths{};       ///< The sizes at which the command passed with no fault here.
};

/// Keeps the best dispatch of each pipeline on each device.
class Cases {
public:
    explicit Cases(const Waivers& waivers) : waivers_(waivers) {}

    /// Keeps the event's capture, if it has one that is better than its pipeline's case so far.
    void offer(vksg::driver::Event event, const std::string& device);
    /// Must be called after each run of the command, to note the sizes at which it passed.
    void endRun(bool passed);

    /// The cases to save, with the faulty ones first. Devices that had the very same dispatch share a case.
    [[nodiscard]] std::vector<Case> all() const;
    /// A sentence for each pipeline that has no case, or whose faulty dispatch could not be kept.
    [[nodiscard]] std::vector<std::string> leftOut() const;

private:
    struct Pipeline {
        std::string name;
        std::string device;
        std::optional<Case> best{};
        vksg::SizeSet passedWidths{};
        vksg::SizeSet widthInRun{}; ///< The pipeline's subgroup size in the current run, or empty if it has not run.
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

/// Creates the folder, or makes sure that it is empty. Throws BadInput.
void prepareFolder(const std::string& folder);

/// Writes the cases' files, and last their manifest, which therefore exists only if all of them are whole.
/// It replaces no file, and after an error it removes those that it wrote, and throws BadInput.
Saved writeFolder(const std::string& folder, const Cases& cases);

} // namespace tools::runner
