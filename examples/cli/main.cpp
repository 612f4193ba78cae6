// The command line of the discern program. commands/ does the work.

#include <CLI/CLI.hpp>
#include <discern/core/threads.hpp>
#include <limits>
#include <map>
#include <new>

#include "commands/commands.hpp"
#include "readers/cells.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

const char* const examples = R"(Examples:
  discern train iris.csv -o iris.model --method auto
  discern predict iris.model new.csv
  discern predict churn.model new.csv --keep id --rank yes --probabilities --explain 3
  discern evaluate iris.model test.csv --report iris.html
  discern compare faces.mat --train-per-class 6 --repeats 10 --methods lctl,wcsdlsr,src
  discern train images.gz --labels labels.gz --kernel rbf --float -o images.model

DATA is a CSV, TSV, ARFF, LIBSVM, .npy, .npz, IDX or .mat file, or - for the standard input.
discern COMMAND --help lists a command's flags.
)";

/// CLI11 would read 010 as eight.
std::string without_leading_zeros(std::string text) {
  const std::size_t first = text.rfind('+', 0) == 0 ? 1 : 0;
  while (text.size() > first + 1 && text[first] == '0' && text[first + 1] != 'x')
    text.erase(first, 1);
  return text;
}

template <class Count>
CLI::Option* add_count(CLI::App& command, const std::string& flag, Count& value, int least,
                       const std::string& help, int most = 1'000'000'000) {
  return command.add_option(flag, value, help)
      ->transform(without_leading_zeros)
      ->check(CLI::Range(least, most).description(""));
}

CLI::Option* add_share(CLI::App& command, const std::string& flag, std::optional<double>& value,
                       const std::string& help) {
  return command.add_option(flag, value, help)->check(CLI::Range(0.0, 1.0).description(""));
}

/// A flag that may be given again and again, with one value each time.
CLI::Option* add_repeatable(CLI::App& command, const std::string& flag,
                            std::vector<std::string>& values, const std::string& help) {
  return command.add_option(flag, values, help)->allow_extra_args(false);
}

/// The same, where commas also part the values.
CLI::Option* add_list(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                      const std::string& help) {
  return add_repeatable(command, flag, values, help)->delimiter(',');
}

/// A flag whose value is one of a few words.
template <class Value>
void add_choice(CLI::App& app, const std::string& flag, std::optional<Value>& value,
                const std::map<std::string, Value>& words, const std::string& help) {
  std::vector<std::string> names;
  names.reserve(words.size());
  for (const auto& word : words) names.push_back(word.first);
  app.add_option_function<std::string>(
         flag, [&value, words](const std::string& word) { value = words.at(word); }, help)
      ->check(CLI::IsMember(names));
}

void add_data(CLI::App& command, Arguments& arguments) {
  command.add_option("DATA", arguments.data, "The samples")->required();
  ReadOptions& options = arguments.reading;
  command.option_defaults()->group("Reading");
  command.add_option("--labels", options.labels_file, "A second file, with the labels");
  command.add_flag("--in-order", options.in_order,
                   "Pair the rows with labels whose ids DATA lacks");
  command.add_option("--label-column", options.label_column,
                     "Its name, or number from 1 (default: the last)");
  add_list(command, "--drop-columns", options.drop_columns,
           "Names or numbers, with commas between");
  add_list(command, "--categories", options.categories,
           "Columns of codes, even if they are numbers");
  add_list(command, "--numbers", options.numbers, "Columns of numbers, in which any word is a gap");
  add_list(command, "--text", options.text, "Columns of free text, which is read by its words");
  add_list(command, "--dates", options.dates,
           "Columns of dates; sold:dmy, :mdy or :ymd gives the order");
  add_list(command, "--not-missing", options.not_missing,
           "Words such as NA that are real labels or levels");
  command.add_flag("--drop-incomplete", options.drop_incomplete,
                   "Leave out rows that lack a number");
  command.add_flag("--drop-unusable", options.drop_unusable,
                   "Leave out those rows, and columns of text");
  add_choice(command, "--header", options.header, {{"yes", true}, {"no", false}},
             "Whether a table has one");
  add_choice(command, "--separator", options.separator,
             {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"pipe", '|'}, {"space", ' '}},
             "Between a table's cells");
  add_choice(command, "--decimal", options.decimal_mark, {{"point", '.'}, {"comma", ','}},
             "The decimal mark");
  add_choice(command, "--label-case", options.label_case,
             {{"keep", LabelCase::keep}, {"fold", LabelCase::fold}},
             "Whether Cat and cat are two classes or one");
  command.add_option("--encoding", options.encoding,
                     "Of a text file, as iconv names it (default: UTF-8)");
  add_list(command, "--variables", options.variables, "FEATURES,LABELS in a .mat or .npz file");
  add_choice(command, "--samples-in", options.samples_in,
             {{"rows", SamplesIn::rows}, {"columns", SamplesIn::columns}},
             "Where an array has its samples");
  command.add_flag("--zero-based", options.zero_based, "LIBSVM indices start at 0");
  command.add_flag("--one-based", options.one_based, "They start at 1")->excludes("--zero-based");
  command.option_defaults()->group("Options");
  add_count(command, "--threads", arguments.threads, 1,
            "Use at most this many (default: one a core)");
}

void add_fitting(CLI::App& command, Arguments& arguments) {
  command.add_option("--groups", arguments.reading.groups,
                     "A column or a file; no validation parts the rows of a group");
  command.add_option("--preset", arguments.preset, "A method's published settings")
      ->check(CLI::IsMember({"paper"}));
  add_repeatable(command, "--set", arguments.settings,
                 "NAME=VALUE or METHOD.NAME=VALUE, from the list below");
  auto* tune = add_repeatable(command, "--tune", arguments.tunings,
                              "NAME=a,b,c: pick the best by cross-validation");
  command.add_option("--tune-by", arguments.tune_by, "What the best is (default: accuracy)")
      ->check(CLI::IsMember(
          {"accuracy", "balanced_accuracy", "f1", "roc_auc", "average_precision", "log_loss"}))
      ->needs(tune);
  command.add_flag("--probabilities", arguments.probabilities,
                   "Calibrate a method that has no probabilities of its own");
  command.add_flag("--float", arguments.single_precision, "Train in single precision");
  command
      .add_option("--seed", arguments.seed, "Fixes the splits and the random starts (default: 0)")
      ->transform(without_leading_zeros);
  command
      .add_option("--scale", arguments.scale,
                  "Standardise each feature, or give each sample length 1")
      ->check(CLI::IsMember({"standard", "unit"}));
  add_count(command, "--project", arguments.projection, 1,
            "Project at random to this many features");
  auto* kernel =
      command.add_option("--kernel", arguments.kernel, "Curved boundaries, by a kernel map")
          ->check(CLI::IsMember({"rbf", "learned"}));
  add_count(command, "--landmarks", arguments.landmarks, 1, "The size of the kernel map")
      ->needs(kernel);
  command.footer([] { return options_help(); });
}

void make_exclusive(const std::vector<CLI::Option*>& options) {
  for (std::size_t i = 0; i < options.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) options[i]->excludes(options[j]);
  }
}

void add_outputs(CLI::App& command, Arguments& arguments) {
  const auto add = [&](const char* flag, Format format, const char* help) {
    return command.add_flag_callback(
        flag, [&arguments, format] { arguments.format = format; }, help);
  };
  make_exclusive({add("--json", Format::json, "Print JSON"), add("--csv", Format::csv, "Print CSV"),
                  add("--latex", Format::latex, "Print a LaTeX table")});
  command.add_option("--report", arguments.report, "Also write an HTML file with charts");
}

void add_decisions(CLI::App& command, Arguments& arguments) {
  add_repeatable(command, "--cost", arguments.costs,
                 "LABEL=W: missing that class costs W times as much as another error");
  add_share(command, "--threshold", arguments.threshold,
            "The probability below which the answer is unknown");
  add_share(command, "--accept", arguments.accept,
            "Answer unknown for strangers, and keep this share of the known");
}

void add_train(CLI::App& command, Arguments& arguments) {
  add_data(command, arguments);
  command.add_option("-o,--output", arguments.output, "The model file to write")->required();
  command.add_option(
      "--method", arguments.method,
      "From the list below; auto is the most accurate (default: wcsdlsr, or ridge with --stream)");
  add_fitting(command, arguments);
  add_count(command, "--folds", arguments.folds, 2, "For --tune and for calibration (default: 5)");
  add_decisions(command, arguments);
  command
      .add_flag("--stream", arguments.stream,
                "Read once, in memory that does not grow with the rows")
      ->excludes("--tune");
}

void add_predict(CLI::App& command, Arguments& arguments) {
  add_data(command, arguments);
  make_exclusive(
      {command.add_flag("--probabilities", arguments.probabilities,
                        "Print CSV with each class's probability"),
       command.add_flag("--scores", arguments.scores, "Print CSV with each class's score")});
  add_count(command, "--top", arguments.top, 1, "Print CSV with this many of the best classes");
  auto* keep = add_list(command, "--keep", arguments.reading.keep_columns,
                        "Print CSV with these columns in front");
  auto* explain = add_count(command, "--explain", arguments.explain, 1,
                            "Print CSV with this many reasons for each answer", 100'000);
  command
      .add_option("--explain-class", arguments.explain_class,
                  "Give the reasons for this class, whatever the answer")
      ->needs(explain);
  command
      .add_option("--rank", arguments.rank,
                  "Sort the rows, those likeliest to have this label first, and explain that class")
      ->needs(keep);
  add_decisions(command, arguments);
  command.add_option("--unknown", arguments.unknown, "The word for no answer (default: unknown)");
}

void add_compare(CLI::App& command, Arguments& arguments) {
  add_data(command, arguments);
  auto* test = command.add_option("--test", arguments.test, "Train on DATA, and test on this file");
  command.add_option("--test-labels", arguments.test_labels, "The labels of the --test file")
      ->needs(test);
  add_list(command, "--test-variables", arguments.reading.test_variables,
           "FEATURES,LABELS of the test part, in a .mat or .npz file");
  make_exclusive({
      test,
      add_count(command, "--train-per-class", arguments.train_per_class, 1,
                "Train on this many of each class"),
      add_share(command, "--train-fraction", arguments.train_fraction,
                "Train on this share of each class"),
      add_count(command, "--folds", arguments.test_folds, 2,
                "Cross-validate (the default, with 5)"),
  });
  add_count(command, "--repeats", arguments.repeats, 1, "With new splits and starts (default: 1)",
            10'000);
  add_list(command, "--methods", arguments.methods, "With commas between (default: all)");
  add_fitting(command, arguments);
  add_repeatable(command, "--sweep", arguments.sweeps,
                 "NAME=a,b,c: run each method with each value; twice for a grid");
  add_outputs(command, arguments);
}

void add_commands(CLI::App& app, Arguments& arguments) {
  const auto add = [&](const char* name, void (*run)(const Arguments&),
                       const char* help) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&arguments, run] {
      const ThreadLimit limit(arguments.threads.value_or(std::numeric_limits<int>::max()));
      run(arguments);
    });
  };
  const auto with_model = [&](CLI::App& command) -> CLI::App& {
    command.add_option("MODEL", arguments.model, "A file from discern train")->required();
    return command;
  };
  add_train(add("train", train, "Fit a model and save it"), arguments);
  add_predict(with_model(add("predict", predict, "Print a label for each sample")), arguments);

  CLI::App& evaluating =
      with_model(add("evaluate", evaluate_model, "Measure a model on labelled samples"));
  add_data(evaluating, arguments);
  add_decisions(evaluating, arguments);
  add_outputs(evaluating, arguments);

  add_compare(add("compare", compare, "Measure several methods on the same splits"), arguments);
  with_model(add("info", info, "Describe a model"))
      .add_flag_callback(
          "--json", [&arguments] { arguments.format = Format::json; }, "Print JSON");

  CLI::App& transforming =
      with_model(add("transform", transform, "Write each sample's learned representation"));
  add_data(transforming, arguments);
  transforming.add_option("-o,--output", arguments.output, "The .npy file to write")->required();

  CLI::App& exporting =
      with_model(add("export", export_model, "Write a model as a C99 header, or for NumPy"));
  exporting.add_option("-o,--output", arguments.output, "The header, or FILE.npz")->required();
  exporting.add_option("--prefix", arguments.prefix,
                       "Starts every name in a header (default: model)");
  exporting.add_flag("--float", arguments.single_precision,
                     "Use float in a header, in place of double");
  add_decisions(exporting, arguments);
}

/// CLI11 says what is wrong, and this adds the names that would have been right.
std::string usage_message(const CLI::App& app, const std::string& fault, bool list_flags) {
  std::vector<std::string> names;
  if (app.get_subcommands().empty()) {
    for (const CLI::App* command : app.get_subcommands(nullptr))
      names.push_back(command->get_name());
    return "name a command: " + joined(names, ", ") + ". See discern --help";
  }
  const CLI::App& command = *app.get_subcommands().front();
  if (!list_flags) return concat(fault, ". See discern ", command.get_name(), " --help");
  for (const CLI::Option* option : command.get_options()) names.push_back(option->get_name());
  return concat(fault, ". ", command.get_name(), " takes ", joined(names, ", "));
}

int run(int argc, char** argv) {
  const auto fail = [](const std::string& message, int status) {
    note("discern: " + message);
    return status;
  };
  Arguments arguments;
  CLI::App app("Trains and compares classifiers of feature vectors.", "discern");
  app.set_version_flag("--version", "discern " DISCERN_VERSION);
  app.require_subcommand(1);
  add_commands(app, arguments);
  app.footer([] { return examples + ("\n" + options_help()); });
  try {
    app.parse(argc, argv);
    return finish_output();
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ExtrasError& error) {
    return fail(usage_message(app, error.what(), true), 2);
  } catch (const CLI::ParseError& error) {
    return fail(usage_message(app, error.what(), false), 2);
  } catch (const UsageError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace
}  // namespace discern::cli

int main(int argc, char** argv) {
  discern::cli::handle_signals();
  return discern::cli::run(argc, argv);
}
