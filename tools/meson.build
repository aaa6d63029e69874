subdir('tables')

json_dep = dependency('nlohmann_json', include_type: 'system')

# For images, sound, CSV and .npz. Without any one of them, the program takes .npy and raw files.
wanted = get_option('codecs')
codec_deps = [cpp.find_library('csv', has_headers: 'csv.h', required: wanted)]
foreach name : ['spng', 'libturbojpeg', 'libexif', 'stb', 'libzip', 'sndfile']
  codec_deps += dependency(name, required: wanted, include_type: 'system')
endforeach
has_codecs = true
foreach codec : codec_deps
  has_codecs = has_codecs and codec.found()
endforeach
summary('Codecs for .png, .jpg, .wav, .csv and .npz', has_codecs, bool_yn: true)
codecs = has_codecs ? files(
  'program/codecs/csv.cpp',
  'program/codecs/images.cpp',
  'program/codecs/wav.cpp',
  'program/codecs/zip.cpp',
) : files('program/codecs/absent.cpp')

one_unit = ['unity=on', 'unity_size=100']

# These only parse and print.
program_text = static_library(
  'program_text',
  codecs,
  files(
    'program/c_array.cpp',
    'program/classes.cpp',
    'program/convert.cpp',
    'program/embed.cpp',
    'program/embed_c.cpp',
    'program/inputs/csv_input.cpp',
    'program/inputs/image_input.cpp',
    'program/inputs/matching.cpp',
    'program/inputs/reading.cpp',
    'program/inputs/sound_input.cpp',
    'program/inspect.cpp',
    'program/main.cpp',
    'program/multiply_adds.cpp',
    'program/pictures.cpp',
    'program/profile.cpp',
    'program/report.cpp',
    'program/sequence.cpp',
    'program/sources.cpp',
    'program/training/data.cpp',
    'program/training/loss_curve.cpp',
    'program/training/progress.cpp',
    'program/training/record.cpp',
    'program/training/settings.cpp',
    'program/training/train.cpp',
    'program/workload.cpp',
  ),
  dependencies: [host_dep, tables_dep, gradients_dep, json_dep, dependency('CLI11', include_type: 'system'), has_codecs ? codec_deps : []],
  override_options: quick_to_compile + one_unit,
)

# A second copy of the library, so it is a unit of its own.
target_costs = static_library(
  'target_costs',
  'program/target_costs.cpp',
  dependencies: windrow_dep,
  override_options: quick_to_compile + ['cpp_eh=none'],
)

windrow_program = executable(
  'windrow',
  files('program/model.cpp', 'program/job.cpp', 'program/run.cpp', 'program/bench.cpp', 'program/training/batches.cpp'),
  link_with: [program_text, target_costs],
  link_args: host_machine.system() == 'windows' ? ['-municode', '-Wl,--undefined=wmain'] : [],
  dependencies: [host_dep, tables_dep, json_dep],
  override_options: one_unit,
  install: true,
)
if not meson.is_cross_build()
  meson.override_find_program('windrow', windrow_program)
endif
