# vk_subgroup_check(<name> MANIFEST <file> [SHADER_FOLDER <folder>] [DEPENDS <file or target>...] [NO_VERIFY])
#
# Runs `vk-subgroup verify` and `vk-subgroup check` on the manifest, in the default build. Whatever links to <name>
# waits for them, and can include "<name>.hpp", which has a constexpr vksg::Request for each shader in namespace <name>.
#
# vk_subgroup_check(<name> SHADERS <spv>... [REQUEST <option>...] [DEVICES <name, file or folder>...])
#
# Runs `vk-subgroup check` on the shaders, with REQUEST as its options, in the default build.
#
# Relative paths start at the current source folder. The program is the one that came with the library, or else an
# installed one, whose path is cached in VK_SUBGROUP_PROGRAM.
cmake_policy(VERSION 3.21...3.31)

function(_vk_subgroup_find_program result caller)
  if(TARGET vk-subgroup::vk-subgroup-cli)
    set(${result} vk-subgroup::vk-subgroup-cli PARENT_SCOPE)
    return()
  endif()
  find_program(VK_SUBGROUP_PROGRAM vk-subgroup PATHS "$ENV{HOME}/.local/bin" NO_CMAKE_FIND_ROOT_PATH)
  execute_process(COMMAND "${VK_SUBGROUP_PROGRAM}" --version OUTPUT_VARIABLE answer ERROR_QUIET)
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\." its_series "${answer}")
  get_target_property(version vk-subgroup::vk-subgroup VK_SUBGROUP_VERSION)
  string(FIND "${version}" "${its_series}" at)
  if(its_series AND at EQUAL 0)
    set(${result} "${VK_SUBGROUP_PROGRAM}" PARENT_SCOPE)
    return()
  endif()

  # A program of another release decides by other rules, and could pass what the library then rejects.
  set(problem "none is installed")
  if(VK_SUBGROUP_PROGRAM)
    set(problem "${VK_SUBGROUP_PROGRAM} is another version or does not run")
  endif()
  unset(VK_SUBGROUP_PROGRAM CACHE)
  message(FATAL_ERROR "vk_subgroup_check(${caller}) needs the program vk-subgroup ${version}, and ${problem}. "
    "Run scripts/install-program in vk-subgroup's sources, or set VK_SUBGROUP_PROGRAM to its path. "
    "With FetchContent, VK_SUBGROUP_BUILD_CLI=ON builds it as part of this project.")
endfunction()

function(vk_subgroup_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg NO_VERIFY "MANIFEST;SHADER_FOLDER" "DEPENDS;SHADERS;REQUEST;DEVICES")
  # A mistyped variable expands to nothing, which must not turn into a weaker check.
  if(arg_KEYWORDS_MISSING_VALUES)
    list(JOIN arg_KEYWORDS_MISSING_VALUES " and " keywords)
    message(FATAL_ERROR "vk_subgroup_check(${name}): Nothing follows ${keywords}. Is a variable's name mistyped?")
  endif()
  if("" IN_LIST ARGV)
    message(FATAL_ERROR "vk_subgroup_check(${name}): An argument is empty. Is a variable's name mistyped?")
  endif()
  _vk_subgroup_find_program(program ${name})
  set(with_manifest "${arg_MANIFEST}${arg_SHADER_FOLDER}${arg_DEPENDS}")

  # `check` runs in every build, because a stamp file would miss a change inside a folder of devices.
  if(DEFINED arg_SHADERS AND with_manifest STREQUAL "" AND NOT arg_NO_VERIFY AND NOT DEFINED arg_UNPARSED_ARGUMENTS)
    list(TRANSFORM arg_DEVICES PREPEND "--devices=")
    add_custom_target(${name} ALL
      COMMAND ${program} check ${arg_SHADERS} ${arg_REQUEST} ${arg_DEVICES}
      DEPENDS ${arg_SHADERS} ${program}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      VERBATIM)
    return()
  endif()
  if(NOT DEFINED arg_MANIFEST OR NOT "${arg_SHADERS}${arg_REQUEST}${arg_DEVICES}${arg_UNPARSED_ARGUMENTS}" STREQUAL "")
    message(FATAL_ERROR "Usage:\n"
      "  vk_subgroup_check(<name> MANIFEST <file> [SHADER_FOLDER <folder>] [DEPENDS <file or target>...] [NO_VERIFY])\n"
      "  vk_subgroup_check(<name> SHADERS <spv>... [REQUEST <option>...] [DEVICES <name, file or folder>...])")
  endif()

  cmake_path(ABSOLUTE_PATH arg_MANIFEST)
  set(options --manifest "${arg_MANIFEST}")
  if(DEFINED arg_SHADER_FOLDER)
    cmake_path(ABSOLUTE_PATH arg_SHADER_FOLDER)
    list(APPEND options --shader-folder "${arg_SHADER_FOLDER}")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}-generated")
  file(MAKE_DIRECTORY "${folder}")

  set(stamp "")
  if(NOT arg_NO_VERIFY)
    set(stamp "${folder}/verified")
    add_custom_command(
      OUTPUT "${stamp}"
      COMMAND ${program} verify ${options} --stamp "${stamp}"
      DEPENDS "${arg_MANIFEST}" ${arg_DEPENDS} ${program}
      DEPFILE "${stamp}.d"
      COMMENT "Verifying the sizes that ${name} claims"
      VERBATIM)
  endif()
  add_custom_target(${name}-check ALL
    COMMAND ${program} check ${options} --header "${folder}/${name}.hpp" --namespace ${name}
    DEPENDS ${stamp} ${arg_DEPENDS} ${program}
    BYPRODUCTS "${folder}/${name}.hpp"
    COMMENT "Checking ${name} against its devices"
    VERBATIM)

  add_library(${name} INTERFACE "${folder}/${name}.hpp")
  add_dependencies(${name} ${name}-check)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} INTERFACE vk-subgroup::vk-subgroup)
endfunction()
