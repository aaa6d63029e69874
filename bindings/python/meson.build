# The Python package. `pip install .` comes here through pyproject.toml.

python = import('python').find_installation(get_option('python'), pure: false)

# Both come with the interpreter's own packages.
folders = run_command(
  python,
  '-c',
  'import nanobind, numpy; print(nanobind.__path__[0], numpy.get_include(), sep="\\n")',
  check: true,
).stdout().strip().split('\n')
nanobind = folders[0]
# As flags, since Meson refuses to include from an environment that lies within the checkout.
python_args = ['-DNB_COMPACT_ASSERTIONS', '-fno-strict-aliasing']
foreach folder : [nanobind / 'include', nanobind / 'ext/robin_map/include', nanobind / 'src', folders[1]]
  python_args += '-isystem' + folder
endforeach

windrow_python = python.extension_module(
  '_core',
  ['module.cpp', 'nanobind.cpp'],
  cpp_args: python_args,
  dependencies: [python.dependency(include_type: 'system'), host_dep, tables_dep],
  link_args: cpp.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  subdir: 'windrow',
  install: true,
  install_tag: 'python-runtime',
)
python.install_sources(
  files(
    'windrow/__init__.py',
    'windrow/_core.pyi',
    'windrow/_interpreter.py',
    'windrow/_subgraph.py',
    'windrow/py.typed',
  ),
  subdir: 'windrow',
)
