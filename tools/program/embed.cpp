/// \file
/// `windrow embed`.
#include <algorithm>
#include <cctype>
#include <functional>
#include <iostream>

#include "c_source.hpp"
#include "model.hpp"

namespace windrow::program {
namespace {

bool is_word_character(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

bool is_identifier(const std::string& name) {
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         std::all_of(name.begin(), name.end(), is_word_character);
}

/// Keywords, and what the compilers or windrow's headers always define at global scope.
bool is_taken(const std::string& name) {
  constexpr std::string_view taken =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t"
      " char16_t char32_t class co_await co_return co_yield compl concept const const_cast"
      " consteval constexpr constinit continue contract_assert decltype default delete do double"
      " dynamic_cast else enum explicit export extern false float for friend goto if inline int"
      " long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected"
      " public register reinterpret_cast requires return short signed sizeof static static_assert"
      " static_cast struct switch template this thread_local throw true try typedef typeid typename"
      " typeof union unsigned using virtual void volatile wchar_t while xor xor_eq"
      " _Alignas _Alignof _Atomic _Bool _Complex _Float16 _Generic _Noreturn _Pragma"
      " _Static_assert _Thread_local NULL linux main std unix windrow xsimd ";
  return taken.find(' ' + name + ' ') != std::string_view::npos;
}

/// `kws.tflite` gives `kws_tflite`, as `xxd -i` does.
std::string name_for(const std::filesystem::path& path) {
  std::string name = path.filename().string();
  std::replace_if(name.begin(), name.end(), std::not_fn(is_word_character), '_');
  return is_identifier(name) && !is_taken(name) && path.has_extension() ? name : "model_" + name;
}

}  // namespace

std::string objection_to_name(const std::string& name) {
  if (!is_identifier(name)) return "not a C++ identifier";
  return is_taken(name) || name.starts_with("__") ? name + " is a keyword or is reserved in C++"
                                                  : "";
}

Failure embed(const Options& options) {
  if (!options.c_name.empty()) return embed_c(options);
  const auto bytes = read_capped(options.model, options);
  WINDROW_TRY(bytes);
  // The program that includes the header may have operators of its own.
  const Failure verdict = load_bytes(*bytes, options).status();
  if (verdict.error() != Error::UnsupportedOperator) WINDROW_TRY(verdict);

  std::cout << "// Written by `windrow embed`.\n#pragma once\n\nalignas(16) inline constexpr "
               "unsigned char "
            << (options.name.empty() ? name_for(detail::path_of(options.model)) : options.name)
            << "[] = " << byte_list(*bytes) << ";\n";
  return {};
}

}  // namespace windrow::program
