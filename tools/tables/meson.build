# The operators, compiled once for each instruction set. `tables_dep` links them and their dispatch.

# Beyond the baseline, the fastest first: a name, a macro that tells of it, and its flags.
avx2 = ['-mavx2', '-mfma']
avx512 = ['-mavx512f', '-mavx512cd', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mbmi', '-mbmi2']
instruction_sets = {
  'x86_64': [
    ['avx512', '__AVX512VNNI__', [avx2, avx512, '-mavx512vnni']],
    ['avx-vnni', '__AVXVNNI__', [avx2, '-mavxvnni']],
    ['avx2', '__AVX2__', avx2],
  ],
  'aarch64': [['neon-dot', '__ARM_FEATURE_DOTPROD', ['-march=armv8.2-a+dotprod']]],
}.get(xsimd_dep.found() ? host_machine.cpu_family() : '', [])

# A table keeps its inline functions to itself. Otherwise the linker could take its copy of one,
# std::min say, for code that runs on an older CPU. GCC can see to that; other compilers need objcopy.
is_gcc = cpp.get_id() == 'gcc'
if not is_gcc and (host_machine.system() != 'linux' or meson.is_cross_build())
  instruction_sets = []
endif

wanted = get_option('tables')
chosen = []
wants_best = 'best' in wanted
foreach row : instruction_sets
  if cpp.get_define(row[1]) != ''
    break  # The baseline is as good.
  endif
  is_native = not meson.is_cross_build() and cpp.get_define(row[1], args: '-march=native') != ''
  is_wanted = 'all' in wanted or row[0] in wanted or (is_native and (wants_best or 'native' in wanted))
  if is_wanted and cpp.has_multi_arguments(row[2])
    chosen += [row]
    wants_best = wants_best and not is_native
  endif
endforeach
if 'all' in wanted or 'native' in wanted or 'baseline' in wanted or wants_best
  chosen += [['baseline', '', []]]
endif
assert(chosen != [], 'this compiler and target have none of the tables: ' + ', '.join(wanted))

names = []
symbols = []
libraries = []
sealed = []
foreach row : chosen
  symbol = 'windrow_' + row[0].underscorify()
  names += row[0]
  symbols += symbol
  table = static_library(
    row[0],
    'table.cpp',
    cpp_args: [row[2], '-DTABLE=' + symbol, is_gcc ? '-fwhole-program' : []],
    dependencies: windrow_dep,
    override_options: ['b_lto=false', 'cpp_eh=none'],
  )
  if is_gcc or row[0] == 'baseline'
    libraries += table
  else
    sealed += custom_target(
      input: table.extract_all_objects(recursive: false),
      output: row[0] + '.o',
      command: [find_program('../seal'), '@OUTPUT@', symbol, '@INPUT@'],
    )
  endif
endforeach

summary('Kernel tables (-Dtables builds fewer)', names, list_sep: ', ')

tables_dep = declare_dependency(
  link_with: static_library(
    'tables',
    ['tables.cpp', sealed],
    cpp_args: '-DTABLES=' + ','.join(symbols),
    link_with: libraries,
    dependencies: windrow_dep,
    override_options: quick_to_compile,
  ),
)
