find_package(nlohmann_json 3.11 REQUIRED)

add_library(image-test-pictures OBJECT picture.cpp)
target_link_libraries(image-test-pictures PUBLIC driver-test-gpu vk-subgroup-images)
target_include_directories(image-test-pictures PRIVATE ..)
target_compile_options(image-test-pictures PUBLIC -Wno-missing-field-initializers)

doctest_program(image-tests both.cpp formats.cpp lookups.cpp sampling.cpp saving.cpp texels.cpp transfers.cpp)
target_link_libraries(image-tests PRIVATE driver-test-gpu image-test-pictures nlohmann_json::nlohmann_json test-compilers)
target_compile_definitions(image-tests PRIVATE "PROGRAM=\"$<TARGET_FILE:vk-subgroup-cli>\""
  "WORK=\"${CMAKE_CURRENT_BINARY_DIR}\"" "DRIVER=\"$<TARGET_FILE_DIR:vk-subgroup-driver>/vk_subgroup_icd.json\"")
add_dependencies(image-tests vk-subgroup-cli)

foreach(suite formats sampling saving texels transfers)
  lavapipe_test(images.${suite} 8 image-tests --test-suite=${suite})
endforeach()
