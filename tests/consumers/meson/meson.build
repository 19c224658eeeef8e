project('app', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=plain'])

executable('app', 'first.cpp', dependencies: [dependency('vk-subgroup'), dependency('dl')])
