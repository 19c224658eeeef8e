find_package(Threads REQUIRED)

target_sources(vk-subgroup-cli PRIVATE commands/verify.cpp
  verify/buffers.cpp verify/compare.cpp verify/json.cpp verify/push_constants.cpp verify/settings.cpp verify/sweep.cpp
  verify/text.cpp verify/verification.cpp verify/workers.cpp verify/workload.cpp)
target_link_libraries(vk-subgroup-cli PRIVATE vk-subgroup-simulator Threads::Threads)
# These walk whole buffers, so they are optimized in every configuration, as the simulator is.
set_source_files_properties(verify/buffers.cpp verify/compare.cpp PROPERTIES COMPILE_OPTIONS -O2)
