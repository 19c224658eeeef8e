// `run` always ends: at its timeout, at a signal, and when a refusal leaves a wait that nothing can end.

#include "runs.hpp"

namespace test {
namespace {

struct Stops : Runs {
    /// Runs a shell script that never ends, with longer and longer timeouts until the report has all of `activities`.
    /// A busy machine therefore only makes the test slower. Standard output is a pipe, which a survivor would keep
    /// open.
    [[nodiscard]] Json timedOut(const std::string& script, const std::vector<std::string>& activities) const {
        write("script", script);
        for (double seconds = 0.5;; seconds *= 3) {
            const Output output =
                shell("export DISPATCH='" DISPATCH "'; unset VKSG_VALIDATE; '" PROGRAM "' run --json --size 8,16 "
                      "--max-steps 18446744073709551615 --timeout " +
                      std::to_string(seconds) + " -- sh script 3>&1 | cat");
            Json result = Json::parse(output.out);
            const std::string reason = result.at("runs").at(0).at("unchecked");
            if (std::ranges::all_of(activities, [&](const std::string& one) { return contains(reason, one); })) {
                CHECK(column(result.at("runs"), "stopped") == Json::array({"timeout"}));
                return result;
            }
            REQUIRE_MESSAGE(seconds < 30, reason, output.err);
        }
    }
};

} // namespace

TEST_SUITE_BEGIN("stopping");

TEST_CASE_FIXTURE(Stops, "the timeout names each kind of wait on a queue or in a thread") {
    const Json result = timedOut(R"(for w in event semaphore query; do "$DISPATCH" add.spv queue-waits=$w & done
                                    for w in fence semaphore query; do "$DISPATCH" add.spv waits=$w & done; wait)",
                                 {"queue was waiting for an event", "queue was waiting for a semaphore",
                                  "queue was waiting for a query", "thread was waiting for a queue to become idle",
                                  "thread was waiting for a fence", "thread was waiting for a semaphore",
                                  "thread was waiting for a query"});
    CHECK(result.at("outcome") == "no-answer");
}

TEST_CASE_FIXTURE(Stops, "the timeout names what a program polls") {
    const Json result = timedOut(R"(for w in event fence semaphore; do "$DISPATCH" add.spv polls=$w & done; wait)",
                                 {"an event", "a fence", "a semaphore"});
    CHECK(result.at("outcome") == "no-answer");
}

TEST_CASE_FIXTURE(Stops, "the timeout names the shader that runs, with the faults that it has had so far") {
    const Json result = timedOut(R"("$DISPATCH" slow.spv name=counter)", {"counter"});
    CHECK(result.at("outcome") == "wrong");
    CHECK(faultsOf(result) == "out-of-bounds@8");
}

TEST_CASE_FIXTURE(Stops, "the timeout ends processes that ignore signals, are stopped or have left the session") {
    const Json result = timedOut(R"(trap '' INT TERM HUP
                                    setsid sh -c 'sh -c "sleep 600 & kill -STOP \$\$" & sleep 600' &
                                    setsid "$DISPATCH" add.spv waits=fence & kill -STOP $$)",
                                 {"a fence"});
    CHECK(result.at("runs").at(0).at("signal") == 9);
}

TEST_CASE_FIXTURE(Stops, "a timeout that is not reached changes nothing, but leaves no process behind") {
    CHECK(report(0, R"(--size 8 --timeout 1e30 -- "$DISPATCH" add.spv)").at("runs").at(0).at("stopped").is_null());
    const Json result = report(2, R"(--size 8 --timeout 200 -- sh -c '"$DISPATCH" add.spv; sleep 600 & echo $! >id')");
    CHECK(result.at("runs").at(0).at("stopped").is_null());
    CHECK(shell("kill -0 $(cat id)").status != 0);
}

TEST_CASE_FIXTURE(Stops, "one signal ends a command that ignores it, gives what was found so far, and leaves no file") {
    // The program prints a line once it has dispatched, and then waits.
    const std::string script =
        "; ulimit -c 0; mkfifo $S; mkdir -p temp; TMPDIR=temp setsid env --default-signal '" PROGRAM
        "' run --json -- sh -c \"trap '' $IGNORED; exec '" DISPATCH "' stray.spv polls=fence\" 2>$S & "
        "exec 3<$S; grep -qm1 polling <&3; kill -s $S -- $GROUP$!; wait $!";
    for (const std::string how : {"S=INT GROUP=- IGNORED=USR1", "S=QUIT GROUP=- IGNORED='QUIT TERM'",
                                  "S=TERM IGNORED=TERM", "S=HUP IGNORED=USR1"}) {
        const Output output = shell(how + script);
        INFO(how, output.out, output.err);
        CHECK(output.status == 2);
        const Json result = Json::parse(output.out);
        CHECK(column(result.at("runs"), "stopped") == Json::array({"signal"}));
        CHECK(contains(result.at("runs").at(0).at("unchecked").get<std::string>(), "a fence"));
        CHECK(faultsOf(result) == "out-of-bounds@7");
        CHECK(std::filesystem::is_empty(path("temp")));
    }
}

TEST_CASE_FIXTURE(Stops, "a refusal is printed when it happens, and ends the waits behind it") {
    write("script", R"(for w in waits=semaphore polls=fence queue-waits=event; do
                           ("$DISPATCH" add.spv drops-draw $w | tail -n 1 >$w) &
                       done; wait; echo ended)");
    const Output output = expect(2, "--size 8 -- env -u VKSG_VALIDATE sh script 2>&1");
    CHECK(output.out.find("vkCmdDraw") < output.out.find("ended"));
    for (const char* wait : {"waits=semaphore", "polls=fence", "queue-waits=event"})
        CHECK(read(path(wait)) == "VkResult -4\n");
}

TEST_CASE_FIXTURE(Stops, "a program that has a fallback for a refused command keeps its device") {
    const Json result = report(0, R"(--size 8 -- env -u VKSG_VALIDATE "$DISPATCH" add.spv drops-draw)");
    CHECK(column(result.at("notes"), "kind") == Json::array({"refused"}));
}

TEST_SUITE_END();

} // namespace test
