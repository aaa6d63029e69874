/// \file
/// `windrow embed`.
#include <algorithm>
#include <cctype>
#include <functional>
#include <iostream>

#include "model.hpp"

namespace windrow::program {
namespace {

bool is_word_character(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

/// `kws.tflite` gives `kws_tflite`, as `xxd -i` does.
std::string name_for(const std::filesystem::path& path) {
  std::string name = path.filename().string();
  std::replace_if(name.begin(), name.end(), std::not_fn(is_word_character), '_');
  // Without an extension, the name could be a keyword.
  return is_identifier(name) && path.has_extension() ? name : "model_" + name;
}

}  // namespace

bool is_identifier(const std::string& name) {
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         std::all_of(name.begin(), name.end(), is_word_character);
}

Failure embed(const Options& options) {
  const auto bytes = read_capped(options.model, options);
  WINDROW_TRY(bytes);
  // The program that includes the header may have operators of its own.
  const Failure verdict = load_bytes(*bytes, options).status();
  if (verdict.error() != Error::UnsupportedOperator) WINDROW_TRY(verdict);

  std::cout << "// Written by `windrow embed`.\n#pragma once\n\nalignas(16) inline constexpr "
               "unsigned char "
            << (options.name.empty() ? name_for(options.model) : options.name) << "[] = {";
  for (std::size_t i = 0; i < bytes->size(); ++i)
    std::cout << (i % 16 == 0 ? "\n    0x" : " 0x") << detail::hexadecimal((*bytes)[i], 2) << ',';
  std::cout << "\n};\n";
  return {};
}

}  // namespace windrow::program
