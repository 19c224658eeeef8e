doctest_program(simulator-tests bad_modules.cpp checks.cpp features.cpp fuzz_target.cpp images.cpp instructions.cpp
  programs.cpp races.cpp schedules.cpp traces.cpp)
target_compile_options(simulator-tests PRIVATE -Wno-missing-field-initializers)
target_link_libraries(simulator-tests PRIVATE vk-subgroup-simulator test-compilers driver-test-gpu)

foreach(suite bad-modules checks features images programs races schedules traces)
  add_test(NAME simulator.${suite} COMMAND simulator-tests --test-suite=${suite})
endforeach()

# The same code, with the instruction set that it chooses on an old CPU.
find_program(VK_SUBGROUP_QEMU qemu-x86_64)
if(VK_SUBGROUP_QEMU AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_test(NAME simulator.without-avx2
           COMMAND "${VK_SUBGROUP_QEMU}" -cpu Nehalem $<TARGET_FILE:simulator-tests> --test-suite=features)
else()
  skipped_test(simulator.without-avx2 "It needs qemu-x86_64, on that processor.")
endif()

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  vk_subgroup_program(simulator-fuzzer fuzz_target.cpp)
  target_link_libraries(simulator-fuzzer PRIVATE vk-subgroup-simulator -fsanitize=fuzzer)
endif()

foreach(lanes 4 8 16)
  foreach(suite device device-64-bit device-clusters device-rotation)
    lavapipe_test(simulator.${suite}.${lanes}-lanes ${lanes} simulator-tests --test-suite=${suite})
  endforeach()
endforeach()
