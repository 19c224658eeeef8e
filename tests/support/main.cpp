// The main function of every doctest program. A run that asserts nothing fails, unless it says why it cannot run.

#include "skip.hpp"

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>

namespace {

constexpr int skippedStatus = 77; // SKIP_RETURN_CODE in tests/CMakeLists.txt.

bool skipped = false;
bool assertedNothing = false;
bool hidACase = false;

struct Listener : doctest::IReporter {
    explicit Listener(const doctest::ContextOptions& /*options*/) {}

    void test_run_end(const doctest::TestRunStats& run) override { assertedNothing = run.numAsserts == 0; }
    void test_case_skipped(const doctest::TestCaseData& test) override { hidACase = hidACase || test.m_skip; }

    void report_query(const doctest::QueryData& /*query*/) override {}
    void test_run_start() override {}
    void test_case_start(const doctest::TestCaseData& /*test*/) override {}
    void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
    void test_case_end(const doctest::CurrentTestCaseStats& /*test*/) override {}
    void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
    void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData& /*assertion*/) override {}
    void log_message(const doctest::MessageData& /*message*/) override {}
};

int fail(std::string_view reason) {
    std::cout << "Failed: " << reason << '\n';
    return 1;
}

} // namespace

void support::skipSuite(std::string_view reason) {
    std::cout << "Skipped: " << reason << '\n';
    skipped = true;
}

int main(int argc, char** argv) {
    doctest::registerReporter<Listener>("outcome", 0, /*isReporter=*/false);
    if (const int status = doctest::Context{argc, argv}.run(); status != 0) return status;
    if (hidACase) return fail("ctest cannot see doctest::skip(). Call support::skipSuite() instead.");
    if (skipped) return skippedStatus;
    return assertedNothing ? fail("Nothing was asserted.") : 0;
}
