find_package(SPIRV-Headers REQUIRED)

vk_subgroup_part(verifier goals.cpp runner.cpp verifier.cpp
  inputs/buffer_name.cpp inputs/choices.cpp inputs/given_buffers.cpp inputs/given_images.cpp inputs/layouts.cpp inputs/members.cpp
  inputs/resources.cpp inputs/subject.cpp
  search/mutations.cpp search/queue.cpp search/search.cpp search/variations.cpp
  verdict/faults.cpp verdict/results.cpp verdict/verdict.cpp)
target_link_libraries(vk-subgroup-verifier PUBLIC vk-subgroup-report vk-subgroup-simulator
  PRIVATE vk-subgroup-verifier-loops SPIRV-Headers::SPIRV-Headers Threads::Threads)

# These files walk whole buffers, so they are optimized in every configuration, as the simulator is.
vk_subgroup_part(verifier-loops comparison/comparer.cpp comparison/order.cpp comparison/scalars.cpp
  inputs/image.cpp inputs/input.cpp inputs/patterns.cpp search/experiment.cpp)
target_compile_options(vk-subgroup-verifier-loops PRIVATE -O2)
target_link_libraries(vk-subgroup-verifier-loops PRIVATE vk-subgroup-verifier SPIRV-Headers::SPIRV-Headers)
