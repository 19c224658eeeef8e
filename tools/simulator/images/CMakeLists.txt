# A library for image formats, texel conversion and sampling. It works on plain data, and knows nothing of shaders.
add_library(vk-subgroup-images STATIC
  addressing.cpp description.cpp footprint.cpp format.cpp sampling.cpp texels.cpp)
target_include_directories(vk-subgroup-images INTERFACE ..)
target_link_libraries(vk-subgroup-images PRIVATE Vulkan::Headers fmt::fmt)
target_compile_features(vk-subgroup-images PUBLIC cxx_std_20)
set_target_properties(vk-subgroup-images PROPERTIES CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
# The loops over texels vectorize only if floats need not trap or set errno. The two files that handle text get -O1.
target_compile_options(vk-subgroup-images PRIVATE -O3 -ffp-contract=off -fno-trapping-math -fno-math-errno)
set_source_files_properties(description.cpp format.cpp PROPERTIES COMPILE_OPTIONS -O1)
