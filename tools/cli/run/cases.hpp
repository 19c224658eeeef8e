#pragma once

#include "cli/run/results.hpp"

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace tools::runner {

/// The limit on the total size of the files that `run --save` writes.
inline constexpr std::uint64_t maxSavedBytes = std::uint64_t{512} << 20U;

/// The contents of a file to be saved, or null for no file. Files with equal contents share one Blob.
using Blob = std::shared_ptr<const std::string>;

/// A recorded dispatch that `run --save` will write as an entry of a manifest.
struct Case {
    vksg::driver::Capture capture; ///< The recorded dispatch, whose code and buffers are moved to the members below.
    Blob spirv{};
    std::vector<Blob> files{}; ///< The contents of each buffer or other input of the dispatch, or null.
    std::vector<std::string> devices{};
    std::vector<std::string> faults{};  ///< The shader faults in this dispatch, such as "race@scan.comp:14".
    std::vector<std::string> allowed{}; ///< The shader faults that the user waived with --allow, in that syntax.
    vksg::SizeSet passedWidths{}; ///< The subgroup sizes at which the program passed and this pipeline had no fault.
};

/// Chooses the dispatches that `run --save` writes: one for each pipeline on each device, preferably with a fault.
class Cases {
public:
    explicit Cases(const Waivers& waivers) : waivers_(waivers) {}

    /// Keeps the dispatch recorded in `event`, if any, when it is a better test than the one kept for its pipeline.
    void offer(vksg::driver::Event event, const std::string& device);
    /// Must be called after each run of the user's program, to record the subgroup sizes at which it passed.
    void endRun(bool passed);

    /// The dispatches to save, with the faulty ones first. Identical dispatches from several devices are merged.
    [[nodiscard]] std::vector<Case> all() const;
    /// Returns a message for each pipeline that has no saved dispatch, or whose faulty dispatch could not be saved.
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
    std::shared_ptr<std::uint64_t> held_ = std::make_shared<std::uint64_t>(0); ///< The bytes held for saving.
};

/// Creates the folder for `run --save`. Throws BadInput if it cannot be written, or is not empty.
void prepareFolder(const std::string& folder);

/// Writes the saved dispatches' files and then their manifest, so that the manifest exists only if they are complete.
/// It replaces no file. After an error it removes the files that it wrote, and throws BadInput.
Saved writeFolder(const std::string& folder, const Cases& cases);

} // namespace tools::runner
