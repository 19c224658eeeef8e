doctest_program(proof-properties property_test.cpp audit.cpp oracle.cpp)
sanitize(proof-properties address,undefined)
add_test(NAME proof.properties COMMAND proof-properties)
