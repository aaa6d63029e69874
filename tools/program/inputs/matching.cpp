/// \file
/// Which `--input` feeds which of a model's inputs.
#include <algorithm>

#include "inputs.hpp"

namespace windrow::program {
namespace {

class Matcher {
 public:
  Matcher(const Model& model, const Options& options)
      : model_{model}, options_{options}, files_(static_cast<std::size_t>(model.input_count())) {}

  Failure add(const std::string& argument) {
    std::size_t equals = argument.find('=');
    if (std::error_code ignored;
        equals == std::string::npos || std::filesystem::exists(detail::path_of(argument), ignored))
      return add_unnamed(argument);
    const std::string first_name = argument.substr(0, equals);
    while (equals != std::string::npos && !model_.input(argument.substr(0, equals)))
      equals = argument.find('=', equals + 1);  // A name may hold one too.
    if (equals == std::string::npos)
      return refuse("no input is named " + detail::in_quotes(first_name));
    return add_named(argument.substr(0, equals), argument.substr(equals + 1));
  }

  Result<std::vector<std::optional<InputFile>>, Failure> finish() {
    auto next = unnamed_.begin();
    for (std::optional<InputFile>& file : files_)
      if (!file && next != unnamed_.end()) file = *next++;
    if (next != unnamed_.end()) return refuse("too many --input files");
    return files_;
  }

 private:
  /// The arrays of a .npz file, or one of no name for any other file.
  Result<std::vector<std::string>, Failure> members_of(const std::string& path) const {
    if (extension_of(path) != ".npz") return std::vector<std::string>{""};
    const auto bytes = read_capped(path, options_);
    WINDROW_TRY(bytes);
    auto names = zip_names(*bytes);
    if (!names) return detail::in_file(path, names.status());
    if (names->empty()) return detail::in_file(path, {Error::Missing, "holds no array"});
    return names;
  }

  static std::string key_of(const std::string& member) {
    return member.substr(0, member.size() - (member.ends_with(".npy") ? 4 : 0));
  }

  Failure add_named(const std::string& name, const std::string& path) {
    const auto members = members_of(path);
    WINDROW_TRY(members);
    const auto member =
        members->size() == 1 ? members->begin() : std::ranges::find(*members, name, key_of);
    if (member == members->end())
      return detail::in_file(path, {Error::UnknownName, "holds several arrays, and none is named " +
                                                            detail::in_quotes(name)});
    return assign(name, {path, *member});
  }

  /// `numpy.savez` calls the arrays that it was given by position `arr_0` and so on.
  Failure add_unnamed(const std::string& path) {
    const auto members = members_of(path);
    WINDROW_TRY(members);
    Index position = 0;
    for (const std::string& member : *members) {
      const std::string key = key_of(member);
      if (!key.empty() && model_.input(key))
        WINDROW_TRY(assign(key, {path, member}));
      else if (members->size() == 1 || key == "arr_" + std::to_string(position++))
        unnamed_.push_back({path, member});
      else
        return refuse(detail::printable(path) + " holds " + detail::in_quotes(key) +
                      ", and no input has that name");
    }
    return {};
  }

  Failure assign(const std::string& name, InputFile file) {
    const Index port = model_.input(name)->index;
    if (std::exchange(files_[static_cast<std::size_t>(port)], std::move(file)))
      return refuse("input " + std::to_string(port) + " is given twice");
    return {};
  }

  Failure refuse(const std::string& cause) const { return refuse_inputs(model_, options_, cause); }

  const Model& model_;
  const Options& options_;
  std::vector<std::optional<InputFile>> files_;
  std::vector<InputFile> unnamed_;
};

}  // namespace

Result<std::vector<std::optional<InputFile>>, Failure> match_files(const Model& model,
                                                                   const Options& options) {
  Matcher matcher{model, options};
  for (const std::string& argument : options.inputs) WINDROW_TRY(matcher.add(argument));
  return matcher.finish();
}

Failure refuse_inputs(const Model& model, const Options& options, const std::string& cause) {
  std::string message =
      cause + (model.input_count() == 0 ? "; the model has no inputs" : "; the model wants:");
  for (Index port = 0; port < model.input_count(); ++port)
    message += "\n  " + describe("input", *model.input(port));
  return about_model(options, {Error::Unbound, message});
}

}  // namespace windrow::program
