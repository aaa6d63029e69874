# What lets pkg-config and CMake find an installed windrow. Writing it needs neither of them.

import('pkgconfig').generate(
  name: 'windrow',
  description: 'Header-only tensors, SIMD kernels and a model runtime',
  extra_cflags: windrow_args,
  requires: xsimd_dep.type_name() == 'pkgconfig' ? ['xsimd'] : [],
  install_dir: get_option('datadir') / 'pkgconfig',
)
import('pkgconfig').generate(
  name: 'windrow-tflm',
  description: 'windrow, behind the headers of TensorFlow Lite Micro',
  subdirs: 'windrow-tflm',
  requires: 'windrow',
  install_dir: get_option('datadir') / 'pkgconfig',
)

# The headers are found from the package's own folder where possible, so the install can be moved.
cmake_dir = get_option('datadir') / 'cmake' / 'windrow'
to_prefix = get_option('prefix')
if not import('fs').is_absolute(cmake_dir)
  to_prefix = '.'
  foreach level : cmake_dir.split('/')
    to_prefix = to_prefix / '..'
  endforeach
endif

install_data('windrowXsimd.cmake', install_dir: cmake_dir)
foreach name : ['windrowConfig.cmake', 'windrowConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'INCLUDE_DIR': to_prefix / get_option('includedir'),
      'NO_SIMD': get_option('xsimd').disabled() ? 'TRUE' : 'FALSE',
      'VERSION': meson.project_version(),
      'MAJOR': meson.project_version().split('.')[0],
    },
    install_dir: cmake_dir,
  )
endforeach
