find_program(VK_SUBGROUP_VCPKG vcpkg REQUIRED)
foreach(route copy readme export_set fetch_content find_package pkg_config meson_subproject meson_install vcpkg)
  lavapipe_test(consumer.${route} 8 "${CMAKE_CURRENT_SOURCE_DIR}/consume.sh" ${route} "${VK_SUBGROUP_VCPKG}"
                $<TARGET_FILE:vk-subgroup-cli>)
  set_tests_properties(consumer.${route} PROPERTIES LABELS integration)
  set_property(TEST consumer.${route} APPEND PROPERTY ENVIRONMENT "CXXFLAGS=${quick_compiler}")
endforeach()
set_tests_properties(consumer.fetch_content PROPERTIES COST 100) # It builds the tools, and so should start first.
