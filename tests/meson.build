# Debian's doctest has no pkg-config file.
doctest_dep = cpp.has_header('doctest/doctest.h') ? declare_dependency() : dependency('doctest', include_type: 'system')

test_dep = declare_dependency(
  compile_args: '-DWINDROW_FIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
  include_directories: '.',
  link_with: static_library('main', 'support/main.cpp', dependencies: doctest_dep, override_options: quick_to_compile),
  dependencies: [host_dep, tables_dep, gradients_dep, doctest_dep, json_dep],
)

tests = [
  'api/kernels_0_1_test',
  'api/models_0_1_test',
  'core/core_test',
  'exec/chain_test',
  'exec/compact_model_test',
  'exec/execution_test',
  'exec/graph_builder_test',
  'exec/loader_test',
  'exec/state_test',
  'exec/static_model_test',
  'flatbuffers/flex_test',
  'formats/dialects_test',
  'formats/limits_test',
  'formats/read_file_test',
  'formats/sparsity_test',
  'graph/differential_test',
  'graph/memory_plan_test',
  'graph/planner_test',
  'graph/random_programs_test',
  'graph/storage_test',
  'host/file_test',
  'host/json_test',
  'host/npy_test',
  'host/package_test',
  'host/print_test',
  'host/recorders_test',
  'host/save_armnn_test',
  'host/session_test',
  'host/thread_pool_test',
  'host/trained_file_test',
  'kernels/activations_test',
  'kernels/add_test',
  'kernels/assemble_test',
  'kernels/binary_arithmetic_test',
  'kernels/convolution_test',
  'kernels/copy_test',
  'kernels/data_movement_test',
  'kernels/depthwise_conv_2d_test',
  'kernels/kernel_test',
  'kernels/layer_objects_test',
  'kernels/map_test',
  'kernels/matmul_test',
  'kernels/placement_test',
  'kernels/plain_arithmetic_test',
  'kernels/quantize_test',
  'kernels/quantized_sum_test',
  'kernels/reduce_test',
  'kernels/reductions_test',
  'kernels/row_loop_test',
  'kernels/sliding_window_test',
  'ops/audio_test',
  'ops/control_test',
  'ops/convolution_test',
  'ops/detection_test',
  'ops/filter_kinds_test',
  'ops/filter_models_test',
  'ops/layers_test',
  'ops/movement_test',
  'ops/pointwise_test',
  'ops/recurrent_test',
  'ops/reduce_layers_test',
  'ops/resize_test',
  'ops/table_test',
  'program/other_files_test',
  'program/program_test',
  'program/train_test',
  'simd/byte_results_test',
  'simd/batch_test',
  'simd/exp_test',
  'simd/rescale_test',
  'simd/vector_test',
  'tensor/accessor_test',
  'tensor/containers_test',
  'tensor/layout_algebra_test',
  'tensor/views_test',
  'tensor/window_test',
  'train/gradients_test',
  'train/trainer_test',
]

if has_codecs
  tests += 'program/inputs_test'
endif
if find_program('flatc', required: false).found()
  tests += ['flatbuffers/builder_test', 'flatbuffers/reader_test']
endif
if cpp.has_header('dlpack/dlpack.h')
  tests += 'interop/dlpack_test'
endif
armnn_deps = [
  cpp.find_library('armnn', has_headers: 'armnn/Version.hpp', required: false),
  cpp.find_library('armnnSerializer', required: false),
]
if armnn_deps[0].found() and armnn_deps[1].found()
  tests += ['host/armnn_arithmetic_test', 'host/armnn_filters_test', 'host/armnn_movement_test', 'host/real_armnn_test']
else
  armnn_deps = []
endif

# One program from four translation units, since the headers take longer to compile than the tests
# do. Each file is still a test of its own.
sources = []
foreach name : tests
  sources += name + '.cpp'
endforeach
units = custom_target(
  input: sources,
  output: ['unit_0.cpp', 'unit_1.cpp', 'unit_2.cpp', 'unit_3.cpp'],
  command: [find_program('../tools/unity.py'), '--all', '@OUTDIR@/unit', '4', '@INPUT@'],
)
unit_tests = executable(
  'unit_tests',
  units,
  dependencies: [test_dep, armnn_deps],
  override_options: quick_to_compile,
)
foreach name : tests
  test(
    name,
    unit_tests,
    args: '--source-file=*/@0@.cpp'.format(name),
    env: {'WINDROW_PROGRAM': windrow_program.full_path()},
    depends: windrow_program,
    suite: 'unit',
    timeout: 120,
  )
endforeach

# It replaces operator new, so it is a program of its own.
no_heap = executable('no_heap', 'exec/no_heap_test.cpp', dependencies: test_dep, override_options: quick_to_compile)
test('exec/no_heap_test', no_heap, suite: 'unit')

test('source tree', find_program('project/check_tree.py'), suite: 'project')
