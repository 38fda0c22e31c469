// The commands that show how a text is read: `lex`, `parse` and `doctor`.
#include <absl/strings/str_format.h>

#include <iostream>

#include "cli/lone_buffer.hpp"
#include "cli/terminal.hpp"
#include "server/replies.hpp"

namespace foresee {
namespace {

int print_expression(const Arguments& arguments, const std::string& text) {
  const std::vector<Token> tokens = lex(text);
  // The lexer forgives what a calculator must not.
  size_t covered = 0;
  for (const Token& token : tokens)
    covered += std::ranges::count_if(token.text(text), std::not_fn(absl::ascii_isspace));
  if (std::cmp_not_equal(covered, std::ranges::count_if(text, std::not_fn(absl::ascii_isspace))))
    throw ExpressionError("the expression has a comment or a character that C does not use");
  const auto [tree, root, owner] = parse_expression({text, tokens});
  if (arguments.evaluate) {
    const Evaluation result = tree.evaluate(root);
    if (!result.constant)
      throw ExpressionError(absl::StrFormat("%s: %s", result.problem, tree.print(result.culprit, Order::In)));
    result.constant->is_unsigned ? std::cout << static_cast<uint64_t>(result.constant->value)
                                 : std::cout << result.constant->value;
    std::cout << '\n';
  } else if (arguments.dot) {
    std::vector<OutlineRow> outline;
    tree.add_to_outline(root, 0, outline);
    std::cout << to_dot(outline);
  } else {
    std::cout << printable(tree.print(root, arguments.order == "pre"    ? Order::Pre
                                            : arguments.order == "post" ? Order::Post
                                                                        : Order::In))
              << '\n';
  }
  return 0;
}

void print_project(const Arguments& arguments, const Index& index, const std::string& path) {
  constexpr size_t kMostListed = 20;
  const Codebase& codebase = index.catalog->codebase();
  if (codebase.root.empty()) {
    std::cout << "project: none, so only the file and the system's headers are known; give --project DIR\n";
    return;
  }
  std::cout << absl::StrFormat("project: %s, %d files\n", printable(codebase.root), codebase.files.size());
  if (!is_within(path, codebase.root))
    std::cout << "  the file is outside it, so a daemon would not use the project for it\n";
  Walker walker(arguments.projects.front());
  walker.scan(walker.root(), true);
  const std::vector<SkippedFile> skipped = walker.skipped();
  std::cout << absl::StrFormat("skipped: %d\n", skipped.size());
  for (size_t i = 0; i < skipped.size(); ++i) {
    const bool holds_file = path.starts_with(skipped[i].path);
    if (i < kMostListed || holds_file)
      std::cout << absl::StrFormat("  %s: %s\n", printable(skipped[i].path.substr(codebase.root.size() + 1)),
                                   skipped[i].reason);
  }
}

void print_flags(const Catalog& catalog, const std::string& path) {
  const BuildFlags& all = catalog.codebase().flags;
  const FileFlags flags = catalog.flags_of(path);
  for (const std::string& source : all.build->sources) std::cout << "build file: " << printable(source) << '\n';
  if (const BuildUnit* const unit = all.build->nearest_to(path))
    std::cout << "flags: those of " << printable(unit->path) << '\n';
  std::cout << "include folders:\n";
  for (const std::string& folder : flags.includes->is_from_build ? flags.includes->folders : all.include_folders)
    std::cout << "  " << printable(folder) << '\n';
  for (const std::string& folder : flags.includes->system_folders)
    std::cout << "  " << printable(folder) << " (system)\n";
  std::cout << absl::StrFormat("defines from the build: %d\n", std::ranges::count(flags.defines, '\n'));
}

// The file's own includes, each with those that lead nowhere from the headers under it.
void print_includes(const Imports& imports) {
  std::cout << "includes:\n";
  for (const Imports::Link& link : imports.links()) {
    if (link.from == nullptr) {
      std::cout << absl::StrFormat("  %s: %s\n", printable(link.name),
                                   link.to != nullptr
                                       ? printable(link.to->file.path)
                                       : "not found in the project or the include folders; try --include");
    } else if (link.to == nullptr && !link.from->is_system) {
      std::cout << absl::StrFormat("    %s, in %s: not found\n", printable(link.name),
                                   printable(file_name_of(link.from->file.path)));
    }
  }
}

}  // namespace

int run_lex(const Arguments& arguments) {
  const std::string text = read_input(arguments.file);
  if (arguments.json) {
    std::cout << tokens_json(classify_tokens(text, index_of_no_project({}), path_of_input(arguments.file))) << '\n';
    return 0;
  }
  std::string out;
  size_t previous_start = 0;
  for (const Token& token : lex(text)) {
    // A comment or a spliced token may hold the line break.
    const std::string_view between = std::string_view(text).substr(previous_start, token.byte_offset - previous_start);
    if (!out.empty())
      out += std::ranges::any_of(between, [](char byte) { return byte == '\n' || byte == '\r'; }) ? '\n' : ' ';
    out += name_of(token.type);
    previous_start = token.byte_offset;
  }
  std::cout << out << (out.empty() ? "" : "\n");
  return 0;
}

int run_parse(const Arguments& arguments) {
  if (arguments.expression) return print_expression(arguments, *arguments.expression);
  const std::string text = read_input(arguments.file);
  const std::string path = path_of_input(arguments.file);
  const std::vector<Token> tokens = lex(text);
  ProjectView view(index_for(arguments, path), path);
  const Annotations annotations = annotate({text, tokens}, &view, !arguments.undeclared);
  if (arguments.undeclared) {
    LineCounter lines(text);
    for (const uint32_t index : annotations.undeclared) {
      const auto [line, column] = lines.locate(tokens[index].byte_offset);
      std::cout << absl::StrFormat("%s:%d:%d: %s\n", printable(arguments.file), line, column,
                                   printable(tokens[index].text(text)));
    }
  } else if (arguments.dot) {
    std::cout << to_dot(annotations.outline);
  } else {
    constexpr int kDeepestIndent = 100;
    for (const OutlineRow& row : annotations.outline)
      std::cout << std::string(size_t{2} * std::min(row.depth, kDeepestIndent), ' ') << printable(row.label) << '\n';
  }
  return 0;
}

int run_doctor(const Arguments& arguments) {
  const std::string text = read_input(arguments.file);
  const std::string path = path_of_input(arguments.file);
  const std::vector<Token> tokens = lex(text);
  const std::shared_ptr<const Index> index = index_for(arguments, path);
  const Codebase& codebase = index->catalog->codebase();
  const std::filesystem::path model = model_for(arguments, codebase.root).path;
  std::cout << "model: " << printable(std::filesystem::weakly_canonical(model).string()) << '\n';
  print_project(arguments, *index, path);
  print_flags(*index->catalog, path);
  ProjectView view(index, path);
  const size_t undeclared = annotate({text, tokens}, &view).undeclared.size();
  print_includes(view);
  std::cout << absl::StrFormat("uses of names with no declaration in sight: %d (see parse --undeclared)\n", undeclared);
  return 0;
}

}  // namespace foresee
