find_package(SPIRV-Headers REQUIRED)

vk_subgroup_part(verifier agreement.cpp buffer_name.cpp compare.cpp doubts.cpp evidence.cpp experiment.cpp fills.cpp
  footprint.cpp given_buffers.cpp given_images.cpp picture.cpp
  input.cpp layouts.cpp members.cpp order.cpp resources.cpp runner.cpp samples.cpp
  search.cpp subject.cpp variations.cpp verifier.cpp wishes.cpp)
# These walk whole buffers, so they are optimized in every configuration, as the simulator is.
set_source_files_properties(fills.cpp footprint.cpp input.cpp order.cpp picture.cpp samples.cpp
  PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(vk-subgroup-verifier PUBLIC vk-subgroup-report vk-subgroup-simulator
  PRIVATE SPIRV-Headers::SPIRV-Headers Threads::Threads)
