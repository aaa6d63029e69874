# Each example is also a test, run from the repository's root.
examples = [
  'build_graph',
  'camera_frame',
  'chain',
  'custom_kernel',
  'custom_operator',
  'eigen_map',
  'expressions',
  'first_look',
  'image_pipeline',
  'openmp',
  'record_a_run',
  'run_model',
  'save_and_package',
  'stateful_operator',
  'streaming',
  'static_model',
  'tensors',
  'threads',
  'training',
  'views',
  'waveforms',
]
needs = {
  'eigen_map': dependency('eigen3', include_type: 'system', required: false),
  'openmp': dependency('openmp', required: false),
}
arguments = {'save_and_package': meson.current_build_dir() / 'package'}

foreach name : examples
  needed = needs.get(name, host_dep)
  if needed.found()
    example = executable(name, name + '.cpp', dependencies: [host_dep, needed], override_options: quick_to_compile)
    test(name, example, args: arguments.get(name, []), workdir: meson.project_source_root(), suite: 'examples')
  endif
endforeach

on_x86_linux = host_machine.cpu_family() == 'x86_64' and host_machine.system() == 'linux'
if on_x86_linux and not meson.is_cross_build() and xsimd_dep.found()
  seal = find_program('../tools/seal')
  subdir('dispatch')
endif
