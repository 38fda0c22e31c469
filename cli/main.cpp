// Reads the command line, runs a command, and turns what it throws into a message and an exit status.
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "platform/platform.hpp"

namespace foresee {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

class CommandLine {
 public:
  CommandLine();
  int run(int argc, char** argv);

 private:
  CLI::App* command(const char* name, const char* summary, const char* example, int (*action)(const Arguments&));
  void add_file(CLI::App* command) {
    command->add_option("FILE", arguments_.file, "C source; - or none for standard input");
  }
  void add_json(CLI::App* command) { command->add_flag("--json", arguments_.json, "Print JSON"); }
  void add_model(CLI::App* command) {
    command->add_option("--model", arguments_.model, "A model file, in place of the project's or the shipped one")
        ->type_name("FILE");
  }
  void add_project(CLI::App* command) {
    command->add_option("--project", arguments_.projects, "The folder of a codebase to learn names from")
        ->type_name("DIR")
        ->expected(1);
  }
  void add_project_options(CLI::App* command);
  void add_serving_commands();
  void add_source_commands();
  void add_learning_commands();

  CLI::App app_{"foresee predicts what a C programmer types next.", "foresee"};
  Arguments arguments_;
  int (*action_)(const Arguments&) = nullptr;
};

CommandLine::CommandLine() {
  app_.set_version_flag("--version", "foresee " FORESEE_VERSION);
  app_.require_subcommand(1);
  app_.footer(
      "Examples:\n  foresee serve --project .\n  foresee complete half.c\n  foresee train .\n  foresee COMMAND --help");
  app_.get_formatter()->enable_footer_formatting(false);
  add_serving_commands();
  add_source_commands();
  add_learning_commands();
}

CLI::App* CommandLine::command(const char* name, const char* summary, const char* example,
                               int (*action)(const Arguments&)) {
  return app_.add_subcommand(name, summary)->footer(std::string("Example:\n  ") + example)->callback([this, action] {
    action_ = action;
  });
}

void CommandLine::add_project_options(CLI::App* command) {
  command->add_option("--include", arguments_.project.include_folders, "A further folder of headers")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command
      ->add_option("--compile-commands", arguments_.project.compile_commands,
                   "The compilation database, in place of those that are found in the project")
      ->type_name("FILE");
  command
      ->add_option("--memory", arguments_.project.memory_bytes,
                   "What a project's index may take, as in 512M or 2G (default 1G)")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE");
}

void CommandLine::add_serving_commands() {
  CLI::App* serve = command("serve", "Run the daemon", "foresee serve --project ~/src/app", run_serve);
  serve->add_option("--project", arguments_.projects, "The folder of a codebase to learn names from; may be repeated")
      ->type_name("DIR")
      ->allow_extra_args(false);
  serve->add_option("--host", arguments_.host, "Any but loopback needs FORESEE_TOKEN")->capture_default_str();
  serve->add_option("--port", arguments_.port, "0 takes a free one")
      ->check(CLI::Range(0, 65535))
      ->capture_default_str();

  CLI::App* lsp =
      command("lsp", "Run a language server on standard input and output", "foresee lsp", run_language_server);
  lsp->add_flag("--stdio", "Accepted for the editors that pass it");

  CLI::App* complete = command("complete", "Predict what follows the end of a file",
                               "printf 'int main(void) { ret' | foresee complete", run_complete);
  add_file(complete);
  add_json(complete);
  complete->add_flag("--explain", arguments_.explain, "Say what speaks for and against each name")->excludes("--json");
  add_project(complete);

  CLI::App* repl = command("repl", "Type C and watch the predictions", "foresee repl --project .", run_repl);
  add_project(repl);

  CLI::App* doctor = command("doctor", "Explain why completion is poor in a file",
                             "foresee doctor src/main.c --project .", run_doctor);
  doctor->add_option("FILE", arguments_.file, "C source")->required();
  add_project(doctor);

  for (CLI::App* each : {serve, lsp})
    each->add_flag("--no-comments", arguments_.no_comments, "Show no ghost inside comments");
  for (CLI::App* each : {serve, lsp, complete, repl, doctor}) {
    add_model(each);
    add_project_options(each);
  }
}

void CommandLine::add_source_commands() {
  CLI::App* lex = command("lex", "Print a file's token types", "echo 'int x = 1;' | foresee lex", run_lex);
  add_file(lex);
  add_json(lex);

  CLI::App* parse = command("parse", "Print a file's tree, or an expression's",
                            "foresee parse --expr '3 + 4 * 5' --order pre", run_parse);
  add_file(parse);
  add_project(parse);
  add_project_options(parse);
  CLI::Option* dot = parse->add_flag("--dot", arguments_.dot, "Print the tree for Graphviz");
  CLI::Option* expression =
      parse->add_option("--expr", arguments_.expression, "One expression, in place of a file")->excludes("FILE");
  parse->add_flag("--undeclared", arguments_.undeclared, "List the names that have no declaration in sight")
      ->excludes(dot, expression);
  CLI::Option* order = parse->add_option("--order", arguments_.order, "The traversal to print")
                           ->check(CLI::IsMember({"pre", "in", "post"}))
                           ->needs(expression)
                           ->excludes(dot);
  parse->add_flag("--eval", arguments_.evaluate, "Print the expression's value")
      ->needs(expression)
      ->excludes(dot, order);
}

void CommandLine::add_learning_commands() {
  CLI::App* corpus = command("corpus", "Pack codebases into one file to train from",
                             "foresee corpus app lib --out all.corpus", run_corpus);
  corpus->add_option("DIR", arguments_.inputs, "The folder of each codebase")->required();
  corpus->add_option("--out", arguments_.out, "The file to write, which will hold their source")
      ->type_name("FILE")
      ->required();

  CLI::App* train = command("train", "Tune the model to your code, or train a new one", "foresee train .", run_train);
  train->add_option("INPUT", arguments_.inputs, "Folders or corpus files")->required();
  train
      ->add_option("--out", arguments_.out,
                   "The model to write (default .foresee/model.safetensors in the first folder)")
      ->type_name("FILE");
  train->add_option("--minutes", arguments_.minutes, "How long to train (default 5 in all)")
      ->check(CLI::PositiveNumber.description(""));
  train->add_option("--steps", arguments_.steps, "How many steps to train, which is repeatable")
      ->check(CLI::PositiveNumber.description(""));
  train->add_option("--threads", arguments_.threads, "Default: one a core, up to 8")->check(CLI::Range(1, 256));
  train->add_option("--seed", arguments_.seed, "For the first weights and the order of examples");
  CLI::Option* scratch = train->add_flag("--from-scratch", arguments_.from_scratch, "Start from random weights");
  train->add_option("--model", arguments_.model, "The model to start from, in place of the shipped one")
      ->type_name("FILE")
      ->excludes(scratch);
  CLI::Option* general = train
                             ->add_flag("--general", arguments_.general,
                                        "Go on training a model for all projects, and do not tune it to these")
                             ->excludes(scratch);
  train->add_option("--only", arguments_.only, "Train just this part of such a model")
      ->check(CLI::IsMember({"network", "speller", "gate"}))
      ->needs(general);
  train->add_option("--width", arguments_.shape.trunk, "Of the new model's LSTM")
      ->check(CLI::Range(8, 2048))
      ->capture_default_str()
      ->needs(scratch);
  train->add_option("--head-width", arguments_.shape.type_head, "Of the new model's type head")
      ->check(CLI::Range(8, 2048))
      ->capture_default_str()
      ->needs(scratch);
  train->add_option("--layers", arguments_.shape.layers, "Of the new model's LSTM")
      ->check(CLI::Range(1, 4))
      ->capture_default_str()
      ->needs(scratch);
  train->add_flag("--without-parser", arguments_.without_parser, "Hide all that the parser finds, to measure its worth")
      ->needs(scratch);

  CLI::App* eval = command("eval", "Measure accuracy on held-out files and on the latest commits",
                           "foresee eval . --html report.html", run_eval);
  eval->add_option("INPUT", arguments_.inputs, "Folders or corpus files")->required();
  eval->add_option("--html", arguments_.html, "Also write a page with the source coloured by what was predicted")
      ->type_name("FILE");
  eval->add_option("--positions", arguments_.positions, "How many tokens to sample")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  eval->add_option("--commits", arguments_.commits, "How many of a checkout's commits to replay; 0 for none")
      ->check(CLI::Range(0, 100000).description(""))
      ->capture_default_str();
  eval->add_option("--skip", arguments_.skipped_commits, "Start the replay this many commits back")
      ->check(CLI::Range(0, 1000000).description(""));
  add_model(eval);
  add_json(eval);

  for (CLI::App* each : {corpus, train, eval}) add_project_options(each);
}

int CommandLine::run(int argc, char** argv) {
  try {
    app_.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? 0 : kWrongUsage;
  }
  for (const std::string& folder : arguments_.project.include_folders) checked_folder(folder);
  const std::string& database = arguments_.project.compile_commands;
  if (!database.empty() && !disk_storage()->locate(database))
    throw InputError("cannot open the compilation database " + database + ": it is not a file");
  const int status = action_(arguments_);
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace foresee

int main(int argc, char** argv) try {
  spdlog::set_default_logger(spdlog::stderr_color_mt("foresee"));
  spdlog::set_pattern("%T %^%l%$: %v");
  return foresee::CommandLine().run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "foresee: " << (foresee::is_out_of_memory(error) ? "out of memory" : foresee::printable(error.what()))
            << '\n';
  return foresee::kFailed;
}
