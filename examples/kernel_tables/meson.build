project('kernel_tables', 'cpp', default_options: 'cpp_std=c++20')
windrow = dependency('windrow')

is_gcc = meson.get_compiler('cpp').get_id() == 'gcc'
tables = []
foreach name, arch : {'avx512': 'cascadelake', 'avx2': 'x86-64-v3', 'sse2': 'x86-64'}
  tables += build_target(name, 'table.cpp', dependencies: windrow,
    target_type: is_gcc ? 'static_library' : 'shared_library',
    cpp_args: ['-march=' + arch, f'-DTABLE=@name@_table', is_gcc ? ['-fwhole-program', '-fno-lto'] : []],
    link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map')
endforeach

executable('kernel_tables', 'main.cpp', link_with: tables, dependencies: windrow)
