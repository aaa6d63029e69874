/// \file
/// `windrow._core`. `_core.pyi` has its types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "file.hpp"
#include "model.hpp"

namespace windrow::python {
namespace {

using namespace nb::literals;

Result<OwnedModel, Failure> load_source(nb::handle source, const tables::Table& table,
                                        const OpenOptions& options) {
  if (PyObject_CheckBuffer(source.ptr()) != 0) {
    const auto content = owned<nb::bytes>(PyBytes_FromObject(source.ptr()));
    const std::span file{static_cast<const Byte*>(content.data()), content.size()};
    const nb::gil_scoped_release without_the_lock;
    return bindings::load_copy(file, table, options);
  }
  std::filesystem::path path;
  if (!nb::try_cast(source, path)) {
    if (nb::isinstance<nb::str>(source) || nb::hasattr(source, "__fspath__"))
      throw Refusal{"the path holds a null, or another character that no file's name can"};
    nb::raise_type_error("expected a path or a file's bytes, got %s",
                         nb::inst_name(source).c_str());
  }
  const nb::gil_scoped_release without_the_lock;
  return bindings::open_path(path, table, options);
}

void construct(PythonModel* self, nb::handle source, const std::optional<std::string>& signature,
               Index threads, const std::optional<std::string>& back_end, std::size_t max_bytes) {
  const tables::Table& table = *value_or_raise(tables::pick(back_end.value_or("")));
  const std::string name = signature.value_or("");
  const OpenOptions options{.max_bytes = max_bytes, .signature = name};
  new (self)
      PythonModel{value_or_raise(load_source(source, table, options)), table.name(), threads};
}

nb::list runnable_back_ends() {
  nb::list names;
  for (const tables::Table& table : tables::all())
    if (tables::missing_feature(table) == nullptr) names.append(table.name());
  return names;
}

void define_tensor(nb::module_& module) {
  nb::class_<Port>(module, "Tensor", "An input or an output of a model.")
      .def_prop_ro("name", [](const Port& port) { return text_of(port.name); })
      .def_prop_ro(
          "dtype",
          [](const Port& port) { return owned(PyArray_DescrFromType(numpy_type(port.info.type))); })
      .def_prop_ro("shape", [](const Port& port) { return tuple_of(port.info.shape); })
      .def_prop_ro(
          "scale", [](const Port& port) { return port.info.quantization.scale; },
          "Unless it is 0, an element q stands for scale * (q - zero_point).")
      .def_prop_ro("zero_point", [](const Port& port) { return port.info.quantization.zero_point; })
      .def("__repr__", [](nb::pointer_and_handle<Port> self) {
        return nb::str(
                   "Tensor(name={0.name!r}, dtype={0.dtype}, shape={0.shape}, "
                   "scale={0.scale}, zero_point={0.zero_point})")
            .format(self.h);
      });
}

void define_model(nb::module_& module) {
  nb::class_<PythonModel>(module, "Model", "A model with its memory and its state.")
      .def("__init__", construct, "source"_a, nb::kw_only(), "signature"_a = nb::none(),
           "threads"_a = 1, "back_end"_a = nb::none(), "max_bytes"_a = OpenOptions{}.max_bytes,
           "Loads a .tflite, .circle or .armnn file, its bytes, or an nnpackage folder.")
      .def_prop_ro("back_end", &PythonModel::back_end, "The name of its kernels.")
      .def_prop_ro("inputs", &PythonModel::inputs)
      .def_prop_ro("outputs", &PythonModel::outputs, "With the shapes that the inputs' now give.")
      .def("run", &PythonModel::run, "inputs"_a, "out"_a = nb::none(),
           "Gives a tuple of the outputs: new arrays, or those of `out`.")
      .def("resize", &PythonModel::resize, "index"_a, "shape"_a,
           "Gives an input a shape that the file does not leave open.")
      .def("reset", &PythonModel::reset, "Has the next run begin from the starting state.")
      .def("_run_keeping_tensors", &PythonModel::run_keeping_tensors, "inputs"_a, "tensors"_a)
      .def("_take_variables", &PythonModel::take_variables);
}

void define(nb::module_& module) {
  if (_import_array() < 0) throw nb::python_error{};
  // TensorFlow Lite raises one or the other, so scripts catch either.
  const nb::exception<Refusal> error{
      module, "Error",
      nb::make_tuple(nb::handle{PyExc_ValueError}, nb::handle{PyExc_RuntimeError})};
  error.attr("__doc__") = "A model, an argument or a run was refused.";
  module.attr("__version__") = version;
  module.def("back_ends", runnable_back_ends, "The kernels that this CPU runs, the fastest first.");
  define_tensor(module);
  define_model(module);
  for (const char* name : {"Error", "Model", "Tensor"})
    module.attr(name).attr("__module__") = "windrow";

  nb::class_<ModelFile>(module, "File")
      .def(nb::init<nb::bytes>())
      .def("__reduce__",
           [](const ModelFile& /*file*/) {
             throw nb::type_error(
                 "cannot pickle an Interpreter; make another from the model's file");
           })
      .def("subgraphs", &ModelFile::subgraphs)
      .def("signatures", &ModelFile::signatures)
      .def("tensor", &ModelFile::tensor);
}

}  // namespace
}  // namespace windrow::python

NB_MODULE(_core, module) { windrow::python::define(module); }
