doctest_program(core-tests cases.cpp choice.cpp claims.cpp drivers.cpp rules.cpp values.cpp)
target_compile_definitions(core-tests PRIVATE "PROJECT_VERSION=\"${PROJECT_VERSION}\"")
add_test(NAME core COMMAND core-tests)

# It replaces operator new, so it has a program to itself.
doctest_program(allocation-test allocation.cpp)
add_test(NAME core.allocation COMMAND allocation-test)
