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
windrow_dep = declare_dependency(
  include_directories: include_directories('include'),
  compile_args: windrow_args,
  dependencies: xsimd_dep,
)
meson.override_dependency('windrow', windrow_dep)

# Installing

install_subdir('include/windrow', install_dir: get_option('includedir'))
subdir('tools/packaging')

# The rest is for working on windrow. A project that depends on it gets none of this unless it asks.

build_tests = get_option('tests').disable_auto_if(not top_level).allowed()
build_program = build_tests or get_option('program').disable_auto_if(not top_level).allowed()

if build_program or get_option('benchmarks')
  add_project_arguments('-Wconversion', '-Wshadow', language: 'cpp')
  host_dep = declare_dependency(dependencies: [windrow_dep, dependency('threads')])
  quick_to_compile = ['optimization=0']  # For code whose speed is of no interest.
endif
if build_program
  subdir('tools')
endif
if build_tests
  subdir('tests')
  subdir('examples')
endif
if get_option('benchmarks')
  subdir('bench')
endif
