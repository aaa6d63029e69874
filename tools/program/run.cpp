/// \file
/// `windrow run`.
#include <charconv>
#include <iostream>
#include <windrow/host/print.hpp>
#include <windrow/host/recorders.hpp>

#include "classes.hpp"
#include "job.hpp"
#include "profile.hpp"
#include "sources.hpp"

namespace windrow::program {
namespace {

namespace fs = std::filesystem;

/// Creates a folder and its parents, and takes them away again if nothing was put in them.
class NewFolder {
 public:
  explicit NewFolder(const fs::path& path) {
    std::error_code ignored;  // Writing into the folder will tell what is wrong with it.
    fs::path partial;
    for (const fs::path& part : path)
      if (fs::create_directory(partial /= part, ignored))
        created_.insert(created_.begin(), partial);
  }
  NewFolder(const NewFolder&) = delete;
  NewFolder& operator=(const NewFolder&) = delete;
  ~NewFolder() {
    std::error_code not_empty;
    for (const fs::path& folder : created_) fs::remove(folder, not_empty);
  }

 private:
  std::vector<fs::path> created_;
};

FileContent text_file(const std::string& path, const std::string& text) {
  return {detail::path_of(path), {text.begin(), text.end()}};
}

std::string output_name(Index index) { return "output_" + std::to_string(index) + ".npy"; }

/// What a model with more than `count` outputs left in the folder.
std::vector<fs::path> stale_outputs(const fs::path& folder, Index count) {
  std::vector<fs::path> stale;
  std::error_code error;  // Writing into the folder will tell what is wrong with it.
  for (fs::directory_iterator entry{folder, error}; !error && entry != end(entry);
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    Index index = -1;
    std::from_chars(name.data() + (name.find('_') + 1), name.data() + name.size(), index);
    if (std::error_code absent;
        index >= count && name == output_name(index) && entry->is_regular_file(absent))
      stale.push_back(entry->path());
  }
  return stale;
}

/// Writes `files` and the outputs, so that the folder holds the outputs of this run alone.
Failure save(const Job& job, const Options& options, const std::vector<Array>& outputs,
             std::vector<FileContent> files) {
  const fs::path folder = detail::path_of(options.output_dir);
  for (Index index = 0; !folder.empty() && index < std::ssize(outputs); ++index) {
    const Array& output = outputs[static_cast<std::size_t>(index)];
    files.push_back(
        {folder / output_name(index), encode_npy(output.type, output.shape, output.bytes.data())});
  }
  const NewFolder created{folder};
  const Sources sources{options, job.input_files()};
  detail::FileTransaction transaction;
  for (const FileContent& file : files) {
    WINDROW_TRY(sources.protect(file.path));
    WINDROW_TRY(transaction.stage(file.path, file.bytes));
  }
  for (const fs::path& path : stale_outputs(folder, std::ssize(outputs))) {
    WINDROW_TRY(sources.protect(path));
    transaction.stage_removal(path);
  }
  return transaction.commit();
}

std::vector<Scores> with_headings(const Session& session, const std::vector<Array>& outputs) {
  std::vector<Scores> headed;
  for (const Array& output : outputs) {
    PortInfo port = *session.model().output(headed.size());
    port.info = session.context().desc.outputs[headed.size()].info;
    port.info.shape = output.shape;
    headed.push_back({describe("output", port), port.info, output.bytes.data()});
  }
  return headed;
}

void print_outputs(const std::vector<Scores>& outputs) {
  for (const Scores& output : outputs) {
    const std::string text = visit_element(output.info.type, [&]<typename T>(T) {
      using Stored = std::conditional_t<std::is_same_v<T, bool>, Byte, T>;  // A file's may be 2.
      return to_string(TensorAccessor<const Stored, BoundedLayout>{
          static_cast<const Stored*>(output.data), BoundedLayout{output.info.shape}});
    });
    // Under a fuller heading than its own.
    std::cout << output.heading << text.substr(text.find('\n')) << '\n';
  }
}

}  // namespace

Failure run(const Options& options) {
  Job job{options};
  WINDROW_TRY(job.prepare(options.random_inputs));
  Session& session = job.session();

  // The ranges have a run of their own, since it is not fused. It also warms the caches.
  // The outputs are those of this first run, since later ones no longer have the starting state.
  MinMaxRecorder ranges;
  if (!options.minmax.empty()) session.options() = {.dump_minmax = true, .observer = ranges};
  const auto outputs = job.results();
  WINDROW_TRY(outputs);
  const std::vector<Scores> headed = with_headings(session, *outputs);
  job.print_notes();

  TraceRecorder trace;
  if (!options.trace.empty()) {
    session.options() = {.trace = true, .observer = trace};
    WINDROW_TRY(job.execute());
  }
  const auto tables = options.profile ? profile(job, options) : std::string{};
  WINDROW_TRY(tables);
  const bool classifies = !options.labels.empty() || options.top != 0;
  const auto classes = classifies ? best_classes(headed, options) : std::string{};
  WINDROW_TRY(classes);

  std::vector<FileContent> files;
  if (!options.trace.empty()) files.push_back(text_file(options.trace, trace.json()));
  if (!options.minmax.empty()) files.push_back(text_file(options.minmax, ranges.json()));
  WINDROW_TRY(save(job, options, *outputs, std::move(files)));

  if (options.output_dir.empty() && !classifies) print_outputs(headed);
  std::cout << *classes << *tables;
  return {};
}

}  // namespace windrow::program
