#pragma once

#include "cli/input/shader_file.hpp"
#include "cli/verify/settings.hpp"

namespace tools {

/// A run under one behaviour. Its faults are notes or not as --allow and --strict have it.
struct Trial {
    sim::Behaviour behaviour;
    std::vector<sim::Fault> faults;

    [[nodiscard]] bool passed() const;
};

/// The runs of one kind other than with full subgroups in index order, at the sizes that those are right at.
struct Variation {
    std::vector<Trial> trials;
    bool counts = false; ///< Whether failing them is a fault, and not a note.

    [[nodiscard]] bool failed() const;
};

/// All that `verify` found.
struct Verification {
    std::string shader;
    std::optional<std::uint32_t> reference; ///< Empty if --expect gave the truth.
    std::vector<Trial> sizes;               ///< With full subgroups in index order.
    vksg::SizeSet right;
    vksg::SizeSet wrong;
    vksg::SizeSet notFull;               ///< Neither: they failed with a partial subgroup, which --full rules out.
    std::vector<vksg::SizeSet> agreeing; ///< The sizes that finished, by what they left in the buffers.
    Variation shortSubgroups;
    Variation tiles;
    Variation roundRobin;
    bool fullClaimed = false;
    std::string cannotTell; ///< Why there is no answer, if there is none.
    std::vector<sim::SubgroupOperation> unreached;
    std::vector<std::string> madeUp; ///< The buffers that the user did not name, as --buffer takes them.
    std::string verbs;               ///< For the builder. Empty if no size is right.
    std::size_t devicesReached = 0;
    std::size_t devices = 0;
};

/// Throws BadInput and sim::Refusal.
Verification verifyAtAllSizes(const ShaderFile& file, const VerifyOptions& options, const Settings& settings);

Exit exitOf(const Verification& result);

} // namespace tools
