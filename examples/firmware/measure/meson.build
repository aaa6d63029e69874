# The images that tools/firmware.py runs. Static models are optimised for speed, and the rest for
# size.
fs = import('fs')
for_size = ['optimization=s']

harness = static_library(
  'harness', 'main.cpp',
  include_directories: '../boards',
  override_options: for_size,
)
loader = static_library(
  'loader', 'loaded_model.cpp',
  dependencies: windrow,
  override_options: for_size,
)

# Each model's own.
network = 'Conv2d,FullyConnected,Softmax,Reshape'
operators = {}
foreach set : [
  [['frame_mix_int8'], 'std::int8_t', 'Add,StridedSlice,Reshape'],
  [['frame_mix_f32'], 'float', 'Add,StridedSlice,Reshape'],
  [['ad01_int8'], 'std::int8_t', 'FullyConnected'],
  [['kws_ref_model', 'vww_96_int8'], 'std::int8_t', network + ',DepthwiseConv2d,AveragePool2d'],
  [['pretrainedResnet_quant'], 'std::int8_t', network + ',Add,AveragePool2d'],
  [['waveforms_int8'], 'std::int8_t', network + ',DepthwiseConv2d,AveragePool2d,MaxPool2d'],
]
  library = static_library(
    set[0][0], 'operators.cpp',
    cpp_args: ['-DELEMENT=' + set[1], '-DOPERATORS=' + set[2]],
    dependencies: windrow,
    override_options: for_size,
  )
  foreach name : set[0]
    operators += {name: library}
  endforeach
endforeach

if get_option('given') != ''
  given = declare_dependency(
    compile_args: ['-I' + get_option('given'), '-DMODEL_HEADER="given_model.hpp"'],
    dependencies: [windrow, board],
    link_whole: static_library(
      'given_harness', 'given_main.cpp',
      cpp_args: '-I' + get_option('given'),
      include_directories: '../boards',
      override_options: for_size,
    ),
  )
  executable('given.empty.elf', 'empty.cpp', dependencies: given)
  executable('given.static.elf', 'static_model.cpp', dependencies: given)
  executable('given.streamed.elf', 'static_model.cpp', cpp_args: '-DSTREAMED', dependencies: given)
  executable(
    'given.runtime.elf', 'model_file.cpp', 'given_operators.cpp', 'loaded_model.cpp',
    cpp_args: ['-include', 'given_operators.hpp'],
    dependencies: given,
    override_options: for_size,
  )
endif

executable('empty.elf', 'empty.cpp', link_whole: harness, dependencies: board)

foreach file : get_option('measured_models')
  name = fs.stem(file)
  header = custom_target(
    name + '.model.hpp',
    input: file,
    output: name + '.model.hpp',
    command: [windrow_program, 'embed', '@INPUT@', '--name', 'embedded_model'],
    capture: true,
  )
  embedding = declare_dependency(
    sources: header,
    compile_args: '-DMODEL_HEADER="@0@.model.hpp"'.format(name),
    dependencies: [windrow, board],
  )
  loading = [loader, operators[name]]

  executable(name + '.static.elf', 'static_model.cpp', link_whole: harness, dependencies: embedding)
  executable(
    name + '.streamed.elf', 'static_model.cpp',
    cpp_args: '-DSTREAMED',
    link_whole: harness,
    dependencies: embedding,
  )
  executable(
    name + '.runtime.elf', 'model_file.cpp',
    link_whole: [harness, loading],
    dependencies: embedding,
  )
  executable(name + '.truncated.elf', 'truncation.cpp', link_whole: loading, dependencies: embedding)
endforeach

foreach file : get_option('checks')
  executable(fs.stem(file) + '.elf', file, dependencies: [windrow, board])
endforeach
