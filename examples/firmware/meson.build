# Images for one board:  meson setup build --cross-file boards/mps2-an386/cross.ini
project(
  'firmware', 'cpp',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20', 'cpp_eh=none', 'cpp_rtti=false', 'optimization=2', 'debug=false',
    'warning_level=2', 'b_staticpic=false',
    'b_ndebug=true',  # Or Meson turns on libstdc++'s assertions, which link printf and a heap.
  ],
)
add_project_arguments(
  '-ffunction-sections', '-fdata-sections', '-fno-threadsafe-statics', '-Wno-psabi',
  language: 'cpp',
)

windrow = declare_dependency(include_directories: get_option('windrow_include'))
windrow_program = find_program(get_option('windrow_program'), native: true)

board_folder = 'boards' / meson.get_external_property('board')
scripts = meson.current_source_dir()
board = declare_dependency(
  include_directories: 'boards',
  link_whole: static_library(
    'board',
    meson.get_external_property('startup', 'boards/startup.cpp'),
    'boards/semihosting.cpp', 'boards/measure.cpp', board_folder / 'clock.cpp',
    override_options: ['optimization=s'],
  ),
  link_args: [
    '-T' + scripts / board_folder / 'memory.ld', '-T' + scripts / 'boards/sections.ld',
    '-Wl,--gc-sections',
  ],
)

embed = generator(windrow_program, output: '@BASENAME@.hpp', arguments: ['embed', '@INPUT@'], capture: true)

executable('demo.elf', 'demo.cpp', embed.process('../models/waveforms_int8.tflite'), dependencies: [windrow, board])
executable(
  'update.elf', 'update.cpp', embed.process('../models/frame_mix_int8.tflite'),
  dependencies: [windrow, board],
  override_options: ['optimization=s'],
)
executable(
  'keywords.elf', 'keywords.cpp', embed.process('../keywords/features.tflite', '../keywords/spotter.tflite'),
  cpp_args: '-Wa,-I' + meson.current_source_dir() / '../keywords',  # For speech.wav.
  dependencies: [windrow, board],
)
executable('control_loop.elf', 'control_loop.cpp', embed.process('../models/waveforms_int8.tflite'), dependencies: [windrow, board])
executable('learn.elf', 'learn.cpp', embed.process('../models/waveforms_tunable.tflite'), dependencies: [windrow, board])

if get_option('measured_models') != []
  subdir('measure')
endif
