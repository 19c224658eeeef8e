#pragma once

#include "cli/input/shader_file.hpp"
#include "cli/verify/compare.hpp"
#include "cli/verify/push_constants.hpp"

#include <mutex>

namespace tools {

/// How a second run differs from the first, as sim::Dispatch has it.
enum class Variant { ePlain, eRescheduled, eUnrounded };

/// A shader with its inputs. Several threads may run it at once.
class Workload {
public:
    /// Throws BadInput and sim::Refusal, as do its runs.
    Workload(const ShaderFile& file, const VerifyOptions& options, const Settings& settings);

    [[nodiscard]] const sim::Interface& interface(std::uint32_t size) { return kernel(size).interface(); }
    [[nodiscard]] const std::vector<BufferInput>& buffers() const { return buffers_; }

    [[nodiscard]] Results run(const sim::Behaviour& behaviour, std::uint64_t stepLimit,
                              Variant variant = Variant::ePlain);

    /// Whether the workgroup ends in a partial subgroup at that size, though --full rules that out.
    [[nodiscard]] bool breaksFullClaim(std::uint32_t size);
    /// The size that settle() runs at.
    [[nodiscard]] std::uint32_t reference() const { return reference_; }

    /// Runs at the reference size, and changes the buffers that were made up until they suit the shader: larger if it
    /// runs past them, and with small integers if it takes them for indices or counts.
    Results settle();

    /// A buffer that was made up, and is too small for a run.
    [[nodiscard]] const BufferInput* overrun(const sim::Outcome& outcome, std::uint32_t size);

    /// What --expect gives, if anything.
    [[nodiscard]] std::optional<Results> expected() const;

private:
    const sim::Kernel& kernel(std::uint32_t size);
    bool grow(const sim::Outcome& outcome);
    bool changeFill(BufferInput::Fill from, BufferInput::Fill to);

    const ShaderFile* file_;
    const Settings* settings_;
    std::uint32_t reference_;
    std::mutex loading_;
    std::map<std::uint32_t, sim::Kernel> kernels_; ///< By the value of the size constants.
    PushConstants push_;
    std::vector<BufferInput> buffers_;
};

} // namespace tools
