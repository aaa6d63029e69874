# The gradients, compiled and sealed for each of the chosen tables. `gradients_dep` links them.

symbols = []
libraries = []
sealed = []
foreach row : chosen
  symbol = 'windrow_@0@_gradients'.format(row[0].underscorify())
  symbols += symbol
  table = static_library(
    row[0] + '-gradients',
    'gradients.cpp',
    cpp_args: [row[2], '-DGRADIENTS=' + symbol, is_gcc ? '-fwhole-program' : []],
    dependencies: windrow_dep,
    override_options: ['b_lto=false', 'cpp_eh=none'],
  )
  if is_gcc or row[0] == 'baseline'
    libraries += table
  else
    sealed += custom_target(
      input: table.extract_all_objects(recursive: false),
      output: row[0] + '-gradients.o',
      command: [find_program('../../seal'), '@OUTPUT@', symbol, '@INPUT@'],
    )
  endif
endforeach

gradients_dep = declare_dependency(
  link_with: static_library(
    'gradients',
    ['choice.cpp', sealed],
    cpp_args: '-DGRADIENTS=' + ','.join(symbols),
    link_with: libraries,
    dependencies: [windrow_dep, tables_dep],
    override_options: quick_to_compile,
  ),
)
