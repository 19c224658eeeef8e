project('vk-subgroup', 'cpp',
  version: files('version.txt'),
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'warning_level=3'])

# The headers alone: whether to link the loader is the application's choice.
vulkan_headers = dependency('vulkan', version: '>=1.3.239').partial_dependency(compile_args: true, includes: true)
vk_subgroup_dep = declare_dependency(include_directories: 'include', dependencies: vulkan_headers)
meson.override_dependency('vk-subgroup', vk_subgroup_dep)

if not meson.is_subproject()
  install_subdir('include/vk_subgroup', install_dir: get_option('includedir'))
  import('pkgconfig').generate(
    name: 'vk-subgroup',
    description: 'Valid Vulkan shader stages with a guaranteed subgroup size',
    install_dir: get_option('datadir') / 'pkgconfig')
  if get_option('tests')
    subdir('tests')
  endif
endif
