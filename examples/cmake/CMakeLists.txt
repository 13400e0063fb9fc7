# Compiles shaders with hilsa, and compiles again exactly those whose source or headers have changed.
#   cmake -G Ninja -B build && ninja -C build
cmake_minimum_required(VERSION 3.20)
project(shaders NONE)

find_program(HILSA hilsa REQUIRED)

# add_shader(OUTPUT SOURCE ARGUMENTS...) adds a rule, and appends its output to SHADERS.
function(add_shader output source)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${output}")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${HILSA}" ${ARGN} "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -Fo "${output}" -MD -MF "${output}.d"
            -MJ "${output}.json"
    DEPFILE "${output}.d"
    VERBATIM)
  set(SHADERS ${SHADERS} "${output}" PARENT_SCOPE)
endfunction()

add_shader(triangle.spv shaders/triangle.hlsl -T vs_6_0 -spirv)
add_shader(tonemap.spv shaders/tonemap.hlsl -T ps_6_0 -spirv)
add_shader(tonemap.cso shaders/tonemap.hlsl -T ps_6_0)

# Tells editors how each shader is compiled. With CMAKE_EXPORT_COMPILE_COMMANDS, give it a folder of its own.
set(database "${CMAKE_CURRENT_BINARY_DIR}/compile_commands.json")
add_custom_command(
  OUTPUT "${database}"
  COMMAND "${CMAKE_COMMAND}" "-DSHADERS=${SHADERS}" "-DOUTPUT=${database}" -P "${CMAKE_CURRENT_SOURCE_DIR}/join_commands.cmake"
  DEPENDS ${SHADERS}
  COMMENT "Joining the shaders' command lines"
  VERBATIM)

add_custom_target(shaders ALL DEPENDS ${SHADERS} "${database}")
