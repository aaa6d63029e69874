# The operator table is compiled once for each instruction set. The tests share the baseline one.
baseline_kernels = static_library(
  'baseline_kernels',
  'program/kernels.cpp',
  cpp_args: '-DKERNELS=baseline_kernels',
  dependencies: windrow_dep,
)

can_add_avx2 = (
  host_machine.cpu_family() == 'x86_64'
  and host_machine.system() == 'linux'
  and not meson.is_cross_build()
  and xsimd_dep.found()
)
sealed_kernels = []
if can_add_avx2
  seal = find_program('seal')
  # GCC's unique symbols cannot be made local.
  avx2_args = ['-mavx2', '-mfma'] + cpp.get_supported_arguments('-fno-gnu-unique')
  avx2_kernels = static_library(
    'avx2_kernels',
    'program/kernels.cpp',
    cpp_args: [avx2_args, '-DKERNELS=avx2_kernels'],
    dependencies: windrow_dep,
    override_options: 'b_lto=false',
  )
  sealed_kernels = custom_target(
    input: avx2_kernels.extract_all_objects(recursive: false),
    output: 'avx2_kernels.o',
    command: [seal, '@OUTPUT@', 'avx2_kernels', '@INPUT@'],
  )
endif

json_dep = dependency('nlohmann_json', include_type: 'system')

one_unit = ['unity=on', 'unity_size=100']

# These only parse and print.
program_text = static_library(
  'program_text',
  files(
    'program/convert.cpp',
    'program/embed.cpp',
    'program/inspect.cpp',
    'program/main.cpp',
    'program/pictures.cpp',
    'program/report.cpp',
    'program/sources.cpp',
  ),
  dependencies: [host_dep, json_dep, dependency('CLI11', include_type: 'system')],
  override_options: quick_to_compile + one_unit,
)

windrow_program = executable(
  'windrow',
  files('program/model.cpp', 'program/job.cpp', 'program/run.cpp', 'program/bench.cpp'),
  sealed_kernels,
  cpp_args: can_add_avx2 ? '-DHAS_AVX2_KERNELS' : [],
  link_with: [baseline_kernels, program_text],
  dependencies: [host_dep, json_dep],
  override_options: one_unit,
  install: true,
)
if not meson.is_cross_build()
  meson.override_find_program('windrow', windrow_program)
endif
