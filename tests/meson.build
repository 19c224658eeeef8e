# The unit tests, which need no Vulkan driver. CMake builds the others too.

glslang = generator(find_program('glslangValidator'),
  output: '@PLAINNAME@.inc',
  arguments: ['--quiet', '--target-env', 'vulkan1.1', '-x', '-o', '@OUTPUT@', '@INPUT@'])

test('unit', executable('unit-tests',
  'support/main.cpp',
  'core/cases.cpp', 'core/choice.cpp', 'core/claims.cpp', 'core/drivers.cpp', 'core/rules.cpp',
  'core/values.cpp',
  'spirv/bad_input.cpp', 'spirv/constants.cpp', 'spirv/needs.cpp',
  'vulkan/merged.cpp', 'vulkan/builder.cpp', 'vulkan/features.cpp',
  glslang.process('spirv/shaders/specialized.comp', 'vulkan/shaders/fill.comp'),
  cpp_args: '-DPROJECT_VERSION="' + meson.project_version() + '"',
  dependencies: [vk_subgroup_dep, dependency('doctest')],
  override_options: ['unity=on', 'unity_size=20']))
