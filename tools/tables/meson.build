# The operators and the gradients, compiled once for each instruction set. `tables_dep` and
# `gradients_dep` link them and their dispatch.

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
foreach row : chosen
  names += row[0]
endforeach
summary('Kernel tables (-Dtables builds fewer)', names, list_sep: ', ')

# A source is compiled for each instruction set, and told its symbol. The dispatch is told them all.
families = {
  'tables': {'suffix': '', 'source': 'table.cpp', 'macro': 'TABLE', 'dispatch': 'tables.cpp'},
  'gradients': {
    'suffix': '-gradients',
    'source': 'training/gradients.cpp',
    'macro': 'GRADIENTS',
    'dispatch': 'training/choice.cpp',
  },
}
dispatches = {}
foreach family, parts : families
  symbols = []
  libraries = []
  sealed = []
  foreach row : chosen
    name = row[0] + parts['suffix']
    symbol = 'windrow_' + name.underscorify()
    symbols += symbol
    table = static_library(
      name,
      parts['source'],
      cpp_args: [row[2], '-D@0@=@1@'.format(parts['macro'], symbol), is_gcc ? '-fwhole-program' : []],
      dependencies: windrow_dep,
      build_by_default: false,
      override_options: ['b_lto=false', 'cpp_eh=none'],
    )
    if is_gcc or row[0] == 'baseline'
      libraries += table
    else
      sealed += custom_target(
        input: table.extract_all_objects(recursive: false),
        output: name + '.o',
        command: [find_program('../seal'), '@OUTPUT@', symbol, '@INPUT@'],
      )
    endif
  endforeach
  dispatches += {
    family: static_library(
      family,
      [parts['dispatch'], sealed],
      cpp_args: '-D@0@=@1@'.format(family.to_upper(), ','.join(symbols)),
      link_with: libraries,
      dependencies: windrow_dep,
      build_by_default: false,
      override_options: quick_to_compile,
    ),
  }
endforeach

tables_dep = declare_dependency(link_with: dispatches['tables'])
gradients_dep = declare_dependency(link_with: dispatches['gradients'], dependencies: tables_dep)
