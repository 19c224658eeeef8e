# Each test runs a compiler, so that ctest reports the configurations one by one.

find_program(VK_SUBGROUP_CLANG clang++-19 REQUIRED)
find_program(VK_SUBGROUP_OLDEST_CLANG clang++-15 REQUIRED)
find_program(VK_SUBGROUP_OLDEST_GCC g++-11 REQUIRED)
find_program(VK_SUBGROUP_MINGW x86_64-w64-mingw32-g++-posix REQUIRED)

# A folder with Vulkan's headers and nothing else, which a cross-compiler can use too.
foreach(folder vulkan vk_video)
  file(CREATE_LINK "${vulkan_includes}/${folder}" "${CMAKE_CURRENT_BINARY_DIR}/${folder}" SYMBOLIC)
endforeach()
set(flags -std=c++20 ${vk_subgroup_warnings} -Werror "-I${PROJECT_SOURCE_DIR}/include" -isystem "${CMAKE_CURRENT_BINARY_DIR}")
set(main_job "${CMAKE_CURRENT_SOURCE_DIR}/main_job.cpp")

# Never built: it puts the sources into compile_commands.json, for clang-tidy.
add_library(configuration-sources OBJECT EXCLUDE_FROM_ALL main_job.cpp handles.cpp without_hpp.cpp)
target_link_libraries(configuration-sources PRIVATE vk-subgroup)
set_source_files_properties(without_hpp.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(cxx "${CMAKE_CXX_COMPILER}" ${quick_compiler})

# compiles(<name> <compiler and its first flags> <flag>...)
function(compiles name compiler)
  add_test(NAME compiles.${name} COMMAND ${compiler} ${flags} -fsyntax-only ${ARGN} "${main_job}")
endfunction()

# runs(<name> <flag or source>...)
function(runs name)
  add_test(NAME links.${name} COMMAND ${cxx} ${flags} "${main_job}" ${ARGN} -lvulkan -o ${name})
  lavapipe_test(runs.${name} 8 ${CMAKE_COMMAND} -E env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation ./${name})
  set_tests_properties(links.${name} PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(runs.${name} PROPERTIES FIXTURES_REQUIRED ${name} PASS_REGULAR_EXPRESSION "^right\n$")
endfunction()

set(dynamic -DVULKAN_HPP_DISPATCH_LOADER_DYNAMIC=1)
runs(static-dispatcher-and-handles "${CMAKE_CURRENT_SOURCE_DIR}/handles.cpp")
runs(dynamic-dispatcher ${dynamic})
runs(own-dispatcher-and-no-default ${dynamic} -DCALLER_OWNED_DISPATCHER -DVULKAN_HPP_NO_DEFAULT_DISPATCHER)
runs(no-prototypes -DVK_NO_PROTOTYPES)

compiles(no-exceptions "${cxx}" -DVULKAN_HPP_NO_EXCEPTIONS -fno-exceptions -fno-rtti)
compiles(no-constructors "${cxx}" -DVULKAN_HPP_NO_CONSTRUCTORS)
compiles(no-setters "${cxx}" -DVULKAN_HPP_NO_SETTERS)
compiles(no-smart-handles "${cxx}" -DVULKAN_HPP_NO_SMART_HANDLE)
compiles(custom-namespace "${cxx}" -include "${CMAKE_CURRENT_SOURCE_DIR}/custom_namespace.hpp")
compiles(x11 "${cxx}" -include X11/Xlib.h -DVK_USE_PLATFORM_XLIB_KHR)
compiles(unreal "${VK_SUBGROUP_CLANG}" -include "${CMAKE_CURRENT_SOURCE_DIR}/unreal.hpp")
compiles(libc++ "${VK_SUBGROUP_CLANG}" -stdlib=libc++)
compiles(32-bits "${cxx}" -m32 -DVULKAN_HPP_NO_SPACESHIP_OPERATOR) # vulkan.hpp 1.4.341 itself needs that macro.
compiles(oldest-clang "${VK_SUBGROUP_OLDEST_CLANG}")
compiles(oldest-gcc "${VK_SUBGROUP_OLDEST_GCC}" ${vk_subgroup_large_heap})
compiles(mingw "${VK_SUBGROUP_MINGW}" ${vk_subgroup_large_heap}
         -include windows.h -include "${CMAKE_CURRENT_SOURCE_DIR}/min_max.hpp")

# Optimized, since GCC finds some warnings only then.
add_test(NAME compiles.without-hpp COMMAND "${CMAKE_CXX_COMPILER}" ${flags} -O2 -DVK_NO_PROTOTYPES -c -o without_hpp.o
         "${CMAKE_CURRENT_SOURCE_DIR}/without_hpp.cpp")

# refuses(<name> <message> <flag>...): the message is all that the compiler has to say.
function(refuses name message)
  add_test(NAME refuses.${name} COMMAND "${VK_SUBGROUP_CLANG}" ${ARGN} ${flags} ${standard} -fsyntax-only
           -include vk_subgroup/tune.hpp -include vk_subgroup/devices.hpp -x c++ /dev/null)
  set_tests_properties(refuses.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: \"${message}.*\n1 error generated")
endfunction()

file(CONFIGURE OUTPUT old/vulkan/vulkan_core.h CONTENT "#define VK_VERSION_1_3 1\n#define VK_HEADER_VERSION 238\n")
refuses(old-headers "vk-subgroup needs Vulkan headers 1.3.239" -Iold)
refuses(no-enhanced-mode "vk-subgroup needs vk::StructureChain" -DVULKAN_HPP_DISABLE_ENHANCED_MODE -include vk_subgroup/probe.hpp)
set(standard -std=c++17)
refuses(c++17 "vk-subgroup needs C..20")

# Whether a header includes what it uses does not depend on Vulkan's version.
if(VK_SUBGROUP_TEST_STACK STREQUAL "/usr")
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
       "${PROJECT_SOURCE_DIR}/include/*.hpp")
  foreach(header IN LISTS headers)
    add_test(NAME alone.${header} COMMAND "${VK_SUBGROUP_CLANG}" ${flags} -fsyntax-only -include ${header} -x c++ /dev/null)
  endforeach()
else()
  skipped_test(alone "Each header is compiled alone only on the system's Vulkan headers.")
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS integration)
