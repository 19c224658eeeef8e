# The rules that main.cpp adds to doctest.

doctest_program(outcome-tests outcomes.cpp)
add_test(NAME outcomes COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/outcomes.sh" $<TARGET_FILE:outcome-tests>)
