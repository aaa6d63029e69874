project(
  'windrow',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'optimization=2', 'debug=false'],
)

cpp = meson.get_compiler('cpp')
top_level = not meson.is_subproject()

# The library. Without xsimd it runs its scalar back end.

xsimd_dep = dependency(
  'xsimd',
  required: get_option('xsimd'),
  allow_fallback: top_level or get_option('xsimd').enabled(),
  include_type: 'system',
)
windrow_args = get_option('xsimd').disabled() ? ['-DWINDROW_NO_SIMD'] : []
if host_machine.system() == 'windows' and cpp.get_id() == 'gcc'
  # There GCC aligns no stack slot beyond 16 bytes, yet spills AVX registers as if it did.
  windrow_args += cpp.get_supported_arguments('-Wa,-muse-unaligned-vector-move', '-Wa,-mbig-obj')
endif
windrow_dep = declare_dependency(
  include_directories: include_directories('include'),
  compile_args: windrow_args,
  dependencies: xsimd_dep,
)
meson.override_dependency('windrow', windrow_dep)

# The same, and TensorFlow Lite Micro's header paths.
windrow_tflm_dep = declare_dependency(
  include_directories: include_directories('include', 'tflm'),
  dependencies: windrow_dep,
)
meson.override_dependency('windrow-tflm', windrow_tflm_dep)

# Installing

install_subdir(
  'include/windrow',
  install_dir: get_option('includedir'),
  exclude_files: 'tflm/.clang-tidy',
)
# Apart, or they would hide those of a real TensorFlow.
tflm_dir = get_option('includedir') / 'windrow-tflm'
install_subdir('tflm/tensorflow', install_dir: tflm_dir)
install_symlink('windrow', pointing_to: '../windrow', install_dir: tflm_dir)
subdir('tools/packaging')

# The rest is for working on windrow. A project that depends on it gets none of this unless it asks.

build_tests = get_option('tests').disable_auto_if(not top_level).allowed()
build_program = build_tests or get_option('program').disable_auto_if(not top_level).allowed()
build_shared = get_option('shared_library').disable_auto_if(
  not build_program or meson.is_cross_build(),
).allowed()
build_python = get_option('python') != ''

if build_program or build_shared or build_python or get_option('benchmarks')
  add_project_arguments('-Wconversion', '-Wshadow', language: 'cpp')
  if cpp.get_id() == 'gcc'
    # Or at -O0 it emits every operator for a StaticModel whose source is private to its file.
    add_project_arguments('-ftoplevel-reorder', language: 'cpp')
  endif
  host_dep = declare_dependency(dependencies: [windrow_dep, dependency('threads')])
  quick_to_compile = ['optimization=0']  # For code whose speed is of no interest.
endif
if build_program
  subdir('tools')
elif build_shared or build_python
  subdir('tools/tables')
endif
if build_shared
  subdir('bindings/c')
endif
if build_python
  subdir('bindings/python')
endif
if build_shared and build_python
  alias_target('windrow-bindings', windrow_c, windrow_python)
endif
if build_tests
  subdir('tests')
  subdir('examples')
endif
if get_option('benchmarks')
  subdir('bench')
endif
