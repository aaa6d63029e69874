# The shared library for C. It exports the calls of windrow.h, and keeps its tables to itself.

windrow_c = shared_library(
  'windrow',
  'library.cpp',
  dependencies: [host_dep, tables_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: cpp.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  override_options: ['optimization=1'],
  version: meson.project_version(),
  install: true,
)
install_headers('windrow/windrow.h', subdir: 'windrow')

import('pkgconfig').generate(
  windrow_c,
  name: 'windrow-c',
  description: 'The windrow model runtime, for C',
)
meson.override_dependency(
  'windrow-c',
  declare_dependency(link_with: windrow_c, include_directories: include_directories('.')),
)
