# vk_subgroup_check(<name> SHADERS <spv>... [REQUEST <option>...] [DEVICES <file or folder>...])
#
# Adds the target <name> to the default build. It fails when one of the shaders cannot meet the request on one of the
# devices. REQUEST takes the options of `vk-subgroup check`; without DEVICES, the reference devices are used.
# Relative paths start at the current source folder.
function(vk_subgroup_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SHADERS;REQUEST;DEVICES")
  if(NOT arg_SHADERS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: vk_subgroup_check(<name> SHADERS <spv>... [REQUEST <option>...] [DEVICES <path>...])")
  endif()
  list(TRANSFORM arg_DEVICES PREPEND "--devices=")
  # It takes milliseconds, so it runs in every build: a stamp file would miss a change inside a folder of devices.
  add_custom_target(${name} ALL
    COMMAND vk-subgroup::vk-subgroup-cli check ${arg_SHADERS} ${arg_REQUEST} ${arg_DEVICES}
    DEPENDS ${arg_SHADERS} vk-subgroup::vk-subgroup-cli
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
endfunction()
