#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <sstream>

namespace proof {

/// Counts one kind of fault, and fails the running test with the first few.
class Faults {
public:
    explicit Faults(const char* kind) : kind_(kind) {}

    void add(const auto&... parts) {
        if (++count_ > 8) return;
        std::ostringstream text;
        (text << ... << parts);
        FAIL_CHECK(doctest::String{kind_}, ": ", text.str());
    }

    friend std::ostream& operator<<(std::ostream& out, const Faults& faults) {
        return out << faults.count_ << " " << faults.kind_;
    }

private:
    const char* kind_;
    std::uint64_t count_ = 0;
};

struct Tally {
    std::uint64_t accepted = 0;
    std::uint64_t rejected = 0;
    std::uint64_t alternatives = 0; ///< Sizes and ranges that a rejection said would work.

    Faults unsound{"unsound"};       ///< Accepted, but invalid, or not what was asked or promised.
    Faults incomplete{"incomplete"}; ///< Rejected although there is a way.
    Faults untruthful{"untruthful"}; ///< Rejected with a false reason or a false alternative.
    Faults unfaithful{"unfaithful"}; ///< Accepted, but out of the documented order, or with something unasked.

    friend std::ostream& operator<<(std::ostream& out, const Tally& tally) {
        return out << tally.accepted + tally.rejected << " decisions (" << tally.accepted << " accepted, "
                   << tally.rejected << " rejected with " << tally.alternatives << " alternatives): " << tally.unsound
                   << ", " << tally.incomplete << ", " << tally.untruthful << ", " << tally.unfaithful;
    }
};

} // namespace proof
