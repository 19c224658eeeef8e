# Installs the built tree, and builds the project in this folder with a request that can be met and one that cannot.

file(REMOVE_RECURSE "${WORK}")
execute_process(COMMAND ${CMAKE_COMMAND} --install "${TREE}" --config "${CONFIG}" --prefix "${WORK}/prefix"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

function(expect_build size outcome pattern)
  execute_process(COMMAND ${CMAKE_COMMAND} -S "${CMAKE_CURRENT_LIST_DIR}" -B "${WORK}/build" -G "${GENERATOR}"
                          "-DCMAKE_PREFIX_PATH=${WORK}/prefix;${STACK}" "-DGLSLANG=${GLSLANG}" -DSIZE=${size}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_COMMAND} --build "${WORK}/build"
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  set(seen fails)
  if(status EQUAL 0)
    set(seen passes)
  endif()
  if(NOT seen STREQUAL outcome OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "Expected that with --size ${size} the build ${outcome} with '${pattern}'. It ${seen}:\n${output}")
  endif()
endfunction()

expect_build(32..64 passes "runs on 1 of 1 devices")
expect_build(32 fails "runs on 0 of 1 devices.*1 rejected.*Wide GPU")
