# Everything is built for this machine's CPU. Aligned code keeps equal loops equally fast.
bench_dep = declare_dependency(
  compile_args: cpp.get_supported_arguments(
    '-O3',
    '-DNDEBUG',
    '-march=native',
    '-falign-loops=32',
    '-falign-functions=64',
  ),
  include_directories: '../tests',
  dependencies: [host_dep, dependency('benchmark', include_type: 'system')],
)

xnnpack_dep = cpp.find_library('XNNPACK', has_headers: 'xnnpack.h', required: false)
if xnnpack_dep.found() and not cpp.has_header_symbol('xnnpack.h', 'xnn_setup_add_nd_qs8')
  xnnpack_dep = dependency('', required: false)  # Its interface changed in later releases.
endif
peers = {
  'eigen': dependency('eigen3', include_type: 'system', required: false),
  'xnnpack': xnnpack_dep,
  'xtensor': dependency('xtensor', include_type: 'system', required: false),
}

peer_deps = []
foreach name, peer : peers
  if peer.found()
    peer_deps += declare_dependency(
      sources: 'kernels' / name + '.cpp',
      compile_args: '-DWINDROW_BENCH_' + name.to_upper(),
      dependencies: peer,
    )
  endif
endforeach

executable(
  'kernel_bench',
  files('kernels/cases.cpp', 'kernels/loop.cpp', 'kernels/main.cpp', 'kernels/windrow.cpp'),
  link_with: static_library('scalar', 'kernels/windrow.cpp', cpp_args: '-DWINDROW_NO_SIMD', dependencies: bench_dep),
  dependencies: [bench_dep, peer_deps],
)

# Expressions and reductions, at both of the usual levels of optimisation.
expression_deps = []
foreach name : ['eigen', 'xtensor']
  if peers[name].found()
    expression_deps += declare_dependency(
      sources: 'expressions' / name + '.cpp',
      compile_args: '-DWINDROW_BENCH_' + name.to_upper(),
      dependencies: peers[name],
    )
  endif
endforeach
foreach level : ['O2', 'O3']
  executable(
    'expression_bench_' + level,
    files('expressions/loop.cpp', 'expressions/main.cpp', 'expressions/windrow.cpp'),
    cpp_args: '-' + level,
    dependencies: [bench_dep, expression_deps],
  )
endforeach

programs = [
  'conversions',
  'executor',
  'threads',
]
foreach name : programs
  executable(name, name + '.cpp', dependencies: bench_dep)
endforeach
