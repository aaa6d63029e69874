/// \file
/// The command line. Exit status: 0 done, 1 refused, 2 wrong usage.
#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <windrow/host/text.hpp>

#include "commands.hpp"

namespace windrow::program {
namespace {

using Command = Failure (*)(const Options&);

Failure list_back_ends(const Options& /*options*/) {
  for (const tables::Table& table : tables::all()) {
    std::cout << table.name();
    if (const char* missing = tables::missing_feature(table))
      std::cout << " (this CPU lacks " << missing << ')';
    std::cout << '\n';
  }
  return {};
}

/// CLI11 takes a leading zero for octal, which nobody means by `--epochs 010`.
std::string unpadded(std::string number) {
  const std::size_t digits = std::min(number.find_first_not_of("0123456789"), number.size());
  if (digits > 0) number.erase(0, std::min(number.find_first_not_of('0'), digits - 1));
  return number;
}

CLI::Option* add_integer(CLI::App& sub, const char* name, auto& value, const char* about) {
  return sub.add_option(name, value, about)->transform(unpadded);
}

class CommandLine {
 public:
  CommandLine() {
    app_.allow_windows_style_options(false);  // A path may start with a slash.
    app_.set_version_flag("--version", std::string{"windrow "} + version);
    CLI::Option* named = app_.add_option("--back-end", back_end_,
                                         "Use these kernels, and not the fastest for this CPU")
                             ->type_name("NAME");
    app_.add_flag_callback(
            "--baseline", [this] { back_end_ = tables::all().back().get().name(); },
            "Use the kernels that run on every CPU")
        ->excludes(named);
    app_.fallthrough();
    app_.require_subcommand(1);
    app_.footer("Exit status: 0 done, 1 refused, 2 wrong usage.");
    add_run();
    add_inspect();
    add_bench();
    add_train();
    add_embed();
    add("convert", "Recover a model from a C array, or write a simple one for Arm NN", convert)
        .add_option("OUTPUT", options_.converted, "The .tflite, .circle or .armnn file to write")
        ->required()
        ->check([](const std::string& path) {
          return path.ends_with(".tflite") || path.ends_with(".circle") || path.ends_with(".armnn")
                     ? ""
                     : "only .tflite, .circle and .armnn can be written";
        });
    app_.add_subcommand("back-ends", "List the kernels that the program holds, the fastest first")
        ->callback([this] { command_ = list_back_ends; });
  }

  int execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : 2;
    }
    const Failure failure = attempt();
    if (!failure.ok()) std::cerr << "windrow: " << failure.message() << '\n';
    return failure.ok() ? 0 : 1;
  }

 private:
  Failure attempt() {
    const auto table = tables::pick(back_end_);
    WINDROW_TRY(table);
    options_.table = *table;
    try {
      WINDROW_TRY(command_(options_));
    } catch (const std::bad_alloc&) {
      return Failure{Error::System, "out of memory"}.in(detail::printable(options_.model));
    }
    return std::cout.flush() ? Failure{}
                             : Failure{Error::System, "cannot write to standard output"};
  }

  CLI::App& add(const char* name, const char* about, Command command) {
    CLI::App& sub = *app_.add_subcommand(name, about);
    sub.callback([this, command] { command_ = command; });
    sub.add_option("MODEL", options_.model,
                   "A .tflite, .circle or .armnn file, or an nnpackage folder")
        ->required();
    sub.add_option("--max-memory", options_.max_memory,
                   "The cap on memory and on work, such as 4GB (default: 512MB)")
        ->transform(CLI::AsSizeValue{false}.description(""))
        ->transform(unpadded)  // The last transform runs first.
        ->check(CLI::PositiveNumber.description(""))
        ->type_name("SIZE");
    return sub;
  }

  CLI::Option* add_signature(CLI::App& sub) {
    return sub
        .add_option("--signature", options_.signature,
                    "Which of the file's signatures to take (default: its first subgraph)")
        ->type_name("NAME");
  }

  void add_inputs(CLI::App& sub) {
    add_signature(sub);
    sub.add_option("-i,--input", options_.inputs,
                   "A .npy, .npz, .png, .jpg, .csv, .wav or raw .bin file for the next input, or "
                   "for a named one")
        ->allow_extra_args(false)
        ->type_name("[NAME=]FILE");
    sub.add_flag("--float-io", options_.float_io, "Give and get quantised tensors as real numbers");
    sub.add_option("--layout", options_.layout, "The order of axes in inputs and outputs of rank 4")
        ->transform(CLI::IsMember{{"nhwc", "nchw"}, CLI::ignore_case});
    sub.add_flag("--resize", options_.resize, "Scale images to the model's size");
    sub.add_option("--pixel-range", options_.pixel_range,
                   "The real values of black and white, such as -1,1")
        ->delimiter(',')
        ->expected(2)
        ->allow_extra_args(false)
        ->check(CLI::Range{-1e6, 1e6}.description(""))
        ->type_name("LOW,HIGH");
    add_integer(sub, "--sample-rate", options_.sample_rate,
                "That a .wav file must have (default: 16000)")
        ->check(CLI::PositiveNumber.description(""));
    add_integer(sub, "--threads", options_.threads, "Threads to run on (default: 1)")
        ->check(CLI::Range{1, 1024});
  }

  void add_run() {
    CLI::App& sub = add("run", "Run a model once, and print or save its outputs", run);
    add_inputs(sub);
    sub.add_flag("--random-inputs", options_.random_inputs,
                 "Fill the other inputs with seeded random values");
    CLI::Option* hop =
        add_integer(sub, "--hop", options_.hop,
                    "Stream a .wav file, in windows this many samples apart")
            ->check(CLI::PositiveNumber.description(""))
            ->each([this](const std::string& /*samples*/) { options_.sequence = true; });
    sub.add_option("--front-end", options_.front_end,
                   "A model that turns each window into features")
        ->needs(hop)
        ->type_name("MODEL");
    sub.add_flag("--sequence", options_.sequence,
                 "Run along a further leading axis of the inputs, keeping the state");
    sub.add_option("-o,--output-dir", options_.output_dir, "Write output_0.npy and so on here")
        ->type_name("DIR");
    sub.add_option("--trace", options_.trace, "Write a Chrome trace for Perfetto")
        ->type_name("FILE");
    sub.add_option("--minmax", options_.minmax, "Write each tensor's range, as JSON")
        ->type_name("FILE");
    sub.add_flag("--profile", options_.profile, "Print the time by operator and by layer");
    sub.add_option("--labels", options_.labels,
                   "Print the best classes, named by this file's lines")
        ->type_name("FILE");
    add_integer(sub, "--top", options_.top, "How many of the best classes to print (default: 5)")
        ->check(CLI::PositiveNumber.description(""));
  }

  void add_inspect() {
    CLI::App& sub = add("inspect", "Show inputs, outputs, operators, views and memory", inspect);
    add_signature(sub);
    CLI::Option* json = sub.add_flag("--json", options_.json, "Print JSON");
    CLI::Option* dot =
        sub.add_flag("--dot", options_.dot, "Print the graph for Graphviz")->excludes(json);
    sub.add_option("--target", options_.target, "Give a StaticModel's memory on this core instead")
        ->transform(CLI::IsMember{{"cortex-m0", "cortex-m4", "cortex-m55"}, CLI::ignore_case})
        ->excludes(dot);
    sub.add_option("--memory-map", options_.memory_map, "Draw the arena over time")
        ->excludes("--target")
        ->type_name("FILE.svg");
  }

  void add_bench() {
    CLI::App& sub = add("bench", "Time a model, on random inputs unless others are given", bench);
    add_inputs(sub);
    sub.add_option("--seconds", options_.seconds, "How long to measure (default: 0.5)")
        ->check(CLI::Range{0.0, 3600.0});
    sub.add_flag("--json", options_.json, "Print JSON");
  }

  /// An option whose value is one of two words.
  template <typename T>
  static void add_choice(CLI::App& sub, const char* name, std::optional<T>& choice,
                         const std::vector<std::string>& words, const char* about) {
    const auto choose = [&choice, words](const std::string& word) {
      choice = static_cast<T>(word == words[0] ? 0 : 1);
    };
    sub.add_option_function<std::string>(name, choose, about)->check(CLI::IsMember{words});
  }

  void add_train() {
    CLI::App& sub = add("train", "Train a .tflite or .circle model, and write it anew", train);
    sub.get_option("MODEL")->description("A .tflite or .circle file");
    TrainFlags& flags = options_.train;
    const auto add_file = [&](const char* name, std::string& path, const char* about) {
      return sub.add_option(name, path, about)
          ->check([](const std::string& text) { return text.empty() ? "the path is empty" : ""; })
          ->type_name("FILE");
    };
    const CLI::Validator count = CLI::Range{1, INT32_MAX}.description("");
    // Unlike CLI11's own ranges, this refuses NaN.
    const auto up_to = [](float most, const char* words) {
      return [=](const std::string& text) {
        float value = 0;
        const bool fits = CLI::detail::lexical_cast(text, value) && value >= 0 && value <= most;
        return fits ? std::string{} : text + " is not a number " + words;
      };
    };
    const auto share = up_to(1, "from 0 to 1");
    add_file("-i,--input", flags.input, "A .npy file of samples")->required();
    add_file("--expected", flags.expected, "A .npy file of their outputs")->required();
    add_file("-o,--output", flags.output, "The trained model to write")->required();
    add_choice(sub, "--loss", flags.loss, {"mse", "cross-entropy"}, "(default: mse)");
    add_choice(sub, "--optimizer", flags.optimizer, {"sgd", "adam"}, "(default: sgd)");
    sub.add_option("--learning-rate", flags.learning_rate, "(default: 0.001)")
        ->check(up_to(std::numeric_limits<float>::max(), "of 0 or more that a float holds"));
    sub.add_option("--momentum", flags.momentum, "For sgd (default: 0)")->check(share);
    add_integer(sub, "--batch-size", flags.batch_size, "Samples for each update (default: 1)")
        ->check(count);
    add_integer(sub, "--epochs", flags.epochs, "Passes over the samples, in all (default: 1)")
        ->check(count);
    add_integer(sub, "--train-last", flags.last_layers, "Train only so many layers (default: all)")
        ->check(count);
    CLI::Option* shuffle =
        sub.add_flag("--shuffle", flags.shuffle, "Take the samples in a new order in each epoch");
    add_integer(sub, "--seed", flags.seed, "Of the shuffling (default: 0)")->needs(shuffle);
    sub.add_option("--validation-share", flags.validation_share,
                   "Hold back this share of the samples, the last ones, and print their loss")
        ->check(share);
    add_file("--checkpoint", flags.checkpoint, "Save the progress here, as it goes and at the end");
    add_file("--resume", flags.resume, "Carry on from this checkpoint");
    add_file("--loss-curve", flags.loss_curve, "Draw the loss over time")->type_name("FILE.svg");
  }

  void add_embed() {
    CLI::App& sub =
        add("embed", "Print a header that holds a model's bytes, for StaticModel", embed);
    CLI::Option* name =
        sub.add_option("--name", options_.name, "The array's name (default: from the file's)")
            ->check(objection_to_name);
    CLI::Option* for_c =
        sub.add_option("--c", options_.c_name, "Write NAME.h and NAME.cpp instead, to call from C")
            ->check(objection_to_name)
            ->excludes(name)
            ->type_name("NAME");
    sub.add_option("-o,--output-dir", options_.output_dir, "Write those files here")
        ->needs(for_c)
        ->type_name("DIR");
    add_signature(sub)->needs(for_c);
  }

  CLI::App app_{"Runs, inspects, times, trains and converts neural-network models.", "windrow"};
  Options options_;
  std::string back_end_;
  Command command_ = nullptr;
};

}  // namespace
}  // namespace windrow::program

#ifdef _WIN32
/// Windows gives `main` its arguments in a code page, which may lack the letters of a file's name.
/// These become UTF-8, and `detail::path_of` makes paths of them.
int wmain(int argc, wchar_t** argv) {
  std::vector<std::string> words;
  for (const wchar_t* word : std::span{argv, static_cast<std::size_t>(argc)})
    words.push_back(std::filesystem::path{word}.string());
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  return windrow::program::CommandLine{}.execute(argc, pointers.data());
}
#else
int main(int argc, char** argv) {
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);  // Past a quota, fail the write and clean up, rather than die.
#endif
  return windrow::program::CommandLine{}.execute(argc, argv);
}
#endif
