tables = []
foreach name, flags : {'sse2_operators': [], 'avx2_operators': ['-mavx2', '-mfma']}
  table = static_library(
    name,
    'operators.cpp',
    cpp_args: [flags, '-DTABLE=' + name, cpp.get_supported_arguments('-fno-gnu-unique')],
    dependencies: windrow_dep,
    override_options: quick_to_compile + 'b_lto=false',
  )
  tables += custom_target(
    input: table.extract_all_objects(recursive: false),
    output: name + '.o',
    command: [seal, '@OUTPUT@', name, '@INPUT@'],
  )
endforeach

dispatch = executable('dispatch', 'main.cpp', tables, dependencies: host_dep, override_options: quick_to_compile)
test('dispatch', dispatch, workdir: meson.project_source_root(), suite: 'examples')
