// The program's commands. Each prints its result to standard output, gives an exit status, and throws when it fails.
#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"
#include "project/project.hpp"

namespace foresee {

// Every command's arguments. Each reads those that main.cpp declares for it.
struct Arguments {
  std::string file = "-";
  std::vector<std::string> inputs;
  std::vector<std::string> projects;
  ProjectOptions project;
  std::string model;
  std::string out;
  bool json = false;
  bool explain = false;

  std::string host = "127.0.0.1";
  int port = 7878;
  bool no_comments = false;

  std::optional<std::string> expression;
  std::string order = "in";
  bool evaluate = false;
  bool dot = false;
  bool undeclared = false;

  bool from_scratch = false;
  bool general = false;
  std::string only;  // The one part of a general model to train.
  bool without_parser = false;
  Shape shape;
  double minutes = 0;
  int64_t steps = 0;
  int threads = 0;
  uint64_t seed = 0;

  std::string html;
  size_t positions = 20000;
  size_t commits = 40;
  size_t skipped_commits = 0;
};

int run_lex(const Arguments& arguments);
int run_parse(const Arguments& arguments);
int run_corpus(const Arguments& arguments);
int run_train(const Arguments& arguments);
int run_eval(const Arguments& arguments);
int run_complete(const Arguments& arguments);
int run_serve(const Arguments& arguments);
int run_language_server(const Arguments& arguments);
int run_repl(const Arguments& arguments);
int run_doctor(const Arguments& arguments);

}  // namespace foresee
