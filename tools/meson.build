subdir('tables')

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
    'program/profile.cpp',
    'program/report.cpp',
    'program/sources.cpp',
    'program/workload.cpp',
  ),
  dependencies: [host_dep, tables_dep, json_dep, dependency('CLI11', include_type: 'system')],
  override_options: quick_to_compile + one_unit,
)

windrow_program = executable(
  'windrow',
  files('program/model.cpp', 'program/job.cpp', 'program/run.cpp', 'program/bench.cpp'),
  link_with: program_text,
  dependencies: [host_dep, tables_dep, json_dep],
  override_options: one_unit,
  install: true,
)
if not meson.is_cross_build()
  meson.override_find_program('windrow', windrow_program)
endif
