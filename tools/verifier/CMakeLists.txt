find_package(SPIRV-Headers REQUIRED)

vk_subgroup_part(verifier agreement.cpp buffer_name.cpp compare.cpp doubts.cpp evidence.cpp experiment.cpp
  given_buffers.cpp given_images.cpp layouts.cpp members.cpp resources.cpp runner.cpp search.cpp subject.cpp
  variations.cpp verifier.cpp wishes.cpp)
target_link_libraries(vk-subgroup-verifier PUBLIC vk-subgroup-report vk-subgroup-simulator
  PRIVATE vk-subgroup-verifier-loops SPIRV-Headers::SPIRV-Headers Threads::Threads)

# These files walk whole buffers, so they are optimized in every configuration, as the simulator is.
vk_subgroup_part(verifier-loops fills.cpp footprint.cpp input.cpp order.cpp picture.cpp samples.cpp)
target_compile_options(vk-subgroup-verifier-loops PRIVATE -O2)
target_link_libraries(vk-subgroup-verifier-loops PRIVATE vk-subgroup-verifier)
