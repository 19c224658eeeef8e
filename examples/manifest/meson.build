# A project of its own. It needs an installation of vk-subgroup in PATH and PKG_CONFIG_PATH.
project('sums', 'cpp', meson_version: '>=1.0', default_options: ['cpp_std=c++20'])

glslang = find_program('glslangValidator')
spirv = []
foreach shader : ['sum', 'sum_portable']
  spirv += custom_target(input: shader + '.comp', output: shader + '.spv',
    command: [glslang, '--quiet', '--target-env', 'vulkan1.1', '-o', '@OUTPUT@', '@INPUT@'])
endforeach

vk_subgroup = find_program('vk-subgroup')
manifest = ['--manifest', files('shaders.toml'), '--shader-folder', '@OUTDIR@']
verified = custom_target(output: 'verified', depfile: 'verified.d', depends: spirv,
  command: [vk_subgroup, 'verify', manifest, '--stamp', '@OUTPUT@'])
requests = custom_target(output: 'shaders.hpp', depends: verified, build_always_stale: true,
  command: [vk_subgroup, 'check', manifest, '--header', '@OUTPUT@'])

vulkan_headers = dependency('vulkan').partial_dependency(compile_args: true, includes: true)
executable('sums', 'main.cpp', requests, dependencies: [dependency('vk-subgroup'), vulkan_headers, dependency('dl')])
