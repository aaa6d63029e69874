/// \file
/// `windrow embed --c`: a C header, and the C++ file that implements it with a `StaticModel`.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <fstream>
#include <sstream>

#include "c_source.hpp"
#include "model.hpp"

namespace windrow::program {
namespace {

constexpr std::string_view banner = "/* Written by `windrow embed --c`.";

/// Rises when the generated names change their meaning.
constexpr int interface_version = 1;

std::string upper_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::toupper(static_cast<Byte>(letter)));
  return text;
}

/// An input or an output, as a parameter of `NAME_run`.
struct CParameter {
  PortInfo port;
  bool is_input;

  [[nodiscard]] std::string name() const {
    return (is_input ? "input_" : "output_") + std::to_string(port.index);
  }

  /// C has neither halves nor, portably, complex numbers: they pass as bits and as pairs.
  [[nodiscard]] std::string element() const {
    switch (port.info.type) {
      case DataType::Float32:
      case DataType::Complex64: return "float";
      case DataType::Float16: return "uint16_t";
      case DataType::Bool: return "bool";
      default: return name_of(port.info.type) + std::string{"_t"};
    }
  }

  [[nodiscard]] Index size() const {
    return port.info.shape.size() * (port.info.type == DataType::Complex64 ? 2 : 1);
  }
};

class CInterface {
 public:
  CInterface(std::string name, const Model& model)
      : name_{std::move(name)}, prefix_{upper_case(name_) + '_'}, inputs_{model.input_count()} {
    for (Index i = 0; i < model.input_count(); ++i) parameters_.push_back({*model.input(i), true});
    for (Index i = 0; i < model.output_count(); ++i)
      parameters_.push_back({*model.output(i), false});
  }

  [[nodiscard]] std::string header() const {
    std::ostringstream out;
    out << banner << " Compile " << name_ << ".cpp as C++20, and link it. */\n"
        << "#ifndef " << prefix_ << "INTERFACE_VERSION\n"
        << "#define " << prefix_ << "INTERFACE_VERSION " << interface_version << "\n\n"
        << "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n"
        << "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
        << "#define " << prefix_ << "INPUT_COUNT " << inputs_ << '\n'
        << "#define " << prefix_ << "OUTPUT_COUNT " << std::ssize(parameters_) - inputs_ << "\n\n"
        << "/* Tensors are dense and row-major. With a scale other than 0, an element q stands\n"
        << "   for SCALE * (q - ZERO_POINT). */\n";
    for (const CParameter& parameter : parameters_) describe(parameter, out);
    out << "\n/* What " << name_ << "_run returns. */\n"
        << "#define " << prefix_ << "OK 0\n"
        << "#define " << prefix_
        << "BAD_ARGUMENT 1 /* Null or misaligned, or an output overlaps. */\n"
        << "#define " << prefix_ << "BAD_DATA 2 /* An index out of range, say. */\n\n"
        << "/* Runs the model in static memory, so call it from one thread at a time. */\n"
        << run_declaration() << ";\n\n"
        << "/* Has the next run begin from the starting state. */\n"
        << "void " << name_ << "_reset(void);\n\n"
        << "/* Writes why the last run failed, cut to fit and ended by a zero. */\n"
        << "void " << name_ << "_message(char* text, size_t size);\n\n"
        << "/* The static memory that holds the arena and the state. */\n"
        << "size_t " << name_ << "_memory_bytes(void);\n\n"
        << "#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
    return out.str();
  }

  [[nodiscard]] std::string source(std::span<const Byte> file, std::string_view signature) const {
    std::ostringstream out;
    out << banner << " */\n#include \"" << name_ << ".h\"\n\n"
        << "#include <windrow/c/model.hpp>\n\nnamespace {\n\n"
        << "alignas(16) constexpr unsigned char file[] = " << byte_list(file) << ";\n\n";
    if (signature.empty())
      out << "constexpr const auto& source = file;\n";
    else
      out << "constexpr windrow::FileSignature source{file, " << string_literal(signature)
          << "};\n";
    out << "constinit windrow::CModel<source> model;\n\n}  // namespace\n\n"
        << run_declaration() << " {\n  return model.run(";
    for (const CParameter& parameter : parameters_)
      out << (&parameter == parameters_.data() ? "" : ", ") << parameter.name();
    out << ");\n}\n\n"
        << "void " << name_ << "_reset(void) { model.reset(); }\n\n"
        << "void " << name_
        << "_message(char* text, size_t size) { model.message(text, size); }\n\n"
        << "size_t " << name_ << "_memory_bytes(void) { return sizeof model; }\n";
    return out.str();
  }

 private:
  void describe(const CParameter& parameter, std::ostream& out) const {
    const PortInfo& port = parameter.port;
    const Shape& shape = port.info.shape;
    const Quantization quantization = port.info.quantization;
    const std::string define = "#define " + prefix_ + upper_case(parameter.name());
    std::string extents;
    for (Index axis = 0; axis < shape.rank(); ++axis)
      extents += (axis == 0 ? "" : ", ") + std::to_string(shape[axis]);

    out << "\n/* " << type_and_shape(port.info) << " */\n"
        << "typedef " << parameter.element() << ' ' << name_ << '_' << parameter.name() << ";\n"
        << define << "_NAME "
        << string_literal((port.signature_name.empty() ? port.name : port.signature_name).view())
        << '\n'
        << define << "_SIZE " << parameter.size() << '\n'
        << define << "_BYTES " << port.info.bytes() << '\n'
        << define << "_RANK " << shape.rank() << '\n';
    if (shape.rank() > 0) out << define << "_SHAPE {" << extents << "}\n";
    // A tensor that only moves may carry any scale at all.
    out << define << "_SCALE ("
        << float_literal(std::isfinite(quantization.scale) ? quantization.scale : 0) << ")\n"
        << define << "_ZERO_POINT (" << quantization.zero_point << ")\n";
  }

  [[nodiscard]] std::string run_declaration() const {
    std::string list;
    for (const CParameter& parameter : parameters_)
      list += (list.empty() ? "\n    " : ",\n    ") +
              std::string{parameter.is_input ? "const " : ""} + parameter.element() + ' ' +
              parameter.name() + '[' +
              (parameter.size() > 0 ? std::to_string(parameter.size()) : "") + ']';
    return "int " + name_ + "_run(" + (list.empty() ? "void" : list) + ')';
  }

  std::string name_;
  std::string prefix_;
  Index inputs_;
  std::vector<CParameter> parameters_;
};

/// The name may well be that of the user's own source file.
Failure expect_replaceable(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  std::string first_line;
  std::getline(std::ifstream{path}, first_line);
  if (first_line.starts_with(banner)) return {};
  return detail::in_file(
      path, {Error::Taken, "exists, and `windrow embed --c` did not write it; pick another name"});
}

/// Its folder goes on the include path, where NAME.h would be found before the C library's header.
/// Some file systems ignore case.
Failure expect_no_system_header(const std::string& name) {
  constexpr std::string_view headers =
      " ALLOCA ASSERT COMPLEX CTYPE ENDIAN ERRNO FEATURES FENV FLOAT INTTYPES LIMITS LOCALE MATH"
      " NEWLIB PTHREAD SCHED SETJMP SIGNAL STDALIGN STDARG STDATOMIC STDBOOL STDDEF STDINT STDIO"
      " STDLIB STRING STRINGS TGMATH THREADS TIME UCHAR UNISTD WCHAR WCTYPE ";
  if (headers.find(' ' + upper_case(name) + ' ') == std::string_view::npos) return {};
  return {Error::Taken, name + ".h would hide the C library's header; pick another name"};
}

}  // namespace

Failure embed_c(const Options& options) {
  WINDROW_TRY(expect_no_system_header(options.c_name));
  const auto bytes = read_capped(options.model, options);
  WINDROW_TRY(bytes);
  const auto model = load_bytes(*bytes, options);
  WINDROW_TRY(model);
  if (model->needs_input_values())
    return about_model(
        options,
        {Error::NotConstant, "its shapes depend on its inputs, so it cannot be a static model"});

  const CInterface generated{options.c_name, *model};
  const std::filesystem::path folder = detail::path_of(options.output_dir);
  const auto file = [&](const char* extension, const std::string& text) {
    return FileContent{folder / (options.c_name + extension), {text.begin(), text.end()}};
  };
  const FileContent files[]{file(".h", generated.header()),
                            file(".cpp", generated.source(*bytes, options.signature))};
  for (const FileContent& content : files) WINDROW_TRY(expect_replaceable(content.path));
  if (std::error_code error;
      !folder.empty() && !std::filesystem::create_directories(folder, error) && error)
    return detail::system_failure(folder, "create", error);
  return write_files(files);
}

}  // namespace windrow::program
