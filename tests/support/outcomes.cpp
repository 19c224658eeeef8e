// One suite for each way that a run can end. outcomes.sh knows their exit codes.

#include "skip.hpp"

#include <doctest/doctest.h>

TEST_CASE("One assertion holds" * doctest::test_suite("passes")) { CHECK(true); }

TEST_CASE("Nothing is asserted" * doctest::test_suite("idle")) {}

TEST_CASE("The suite cannot run" * doctest::test_suite("skips")) { support::skipSuite("This is its purpose."); }

TEST_CASE("An assertion fails before the skip" * doctest::test_suite("fails-and-skips")) {
    CHECK(false);
    support::skipSuite("This must not hide the failure.");
}
