// The commands `complete` and `repl`.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <histedit.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <clocale>
#include <iostream>

#include "cli/lone_buffer.hpp"
#include "cli/terminal.hpp"
#include "engine/completion.hpp"
#include "server/replies.hpp"

namespace foresee {
namespace {

std::vector<std::string> lines_of(const Ghost& ghost) {
  std::vector<std::string> lines =
      absl::StrSplit(absl::StrReplaceAll(ghost.text, {{"\r\n", "\n"}}), absl::ByAnyChar("\r\n"));
  std::ranges::transform(lines, lines.begin(), printable);
  return lines;
}

// The five likeliest types, the five likeliest tokens, and each line of the ghost.
std::vector<std::string> rows_of(const Completion& completion) {
  std::vector<std::string> rows = {"types ", "tokens"};
  for (const RankedType& type : completion.types)
    absl::StrAppendFormat(rows.data(), "  %s %.0f%%", type.type, 100 * type.probability);
  for (const Suggestion& token : completion.suggestions)
    absl::StrAppendFormat(&rows[1], "  %s %.0f%%", printable(token.text), 100 * token.probability);
  if (completion.ghost && !completion.ghost->text.empty()) {
    for (const std::string& line : lines_of(*completion.ghost)) rows.push_back("ghost   " + line);
  }
  return rows;
}

void print_reasons(std::span<const Contribution> reasons) {
  constexpr size_t kMostShown = 4;
  for (const Contribution& reason : reasons.first(std::min(reasons.size(), kMostShown)))
    std::cout << absl::StrFormat("          %+5.1f  %s (%s)\n", reason.logit, reason.feature.meaning,
                                 reason.feature.name);
}

class Repl {
 public:
  explicit Repl(Session& session) : session_(session) {}

  void run_piped() {
    for (std::string line; std::getline(std::cin, line);) {
      for (const std::string& row : rows_of(predict(line))) std::cout << row << '\n';
      std::cout.flush();
      text_ += line + '\n';
    }
  }

  void run_interactively() {
    std::setlocale(LC_CTYPE, "");
    const std::unique_ptr<::History, void (*)(::History*)> lines(history_init(), history_end);
    const std::unique_ptr<EditLine, void (*)(EditLine*)> editor(el_init("foresee", stdin, stdout, stderr), el_end);
    HistEvent event;
    history(lines.get(), &event, H_SETSIZE, 1000);
    el_set(editor.get(), EL_CLIENTDATA, this);
    el_set(editor.get(), EL_EDITOR, "emacs");
    el_set(editor.get(), EL_SIGNAL, 1);
    el_set(editor.get(), EL_HIST, history, lines.get());
    el_set(editor.get(), EL_PROMPT, +[](EditLine*) { return "> "; });
    el_set(
        editor.get(), EL_ADDFN, "accept", "Take the first token",
        +[](EditLine* editing, int) { return of(editing).accept(editing); });
    el_set(editor.get(), EL_BIND, "^I", "accept", nullptr);
    el_set(
        editor.get(), EL_ADDFN, "forward", "Move right, or take the ghost",
        +[](EditLine* editing, int) { return of(editing).move_or_take_ghost(editing); });
    for (const char* right : {"\\e[C", "\\eOC"}) el_set(editor.get(), EL_BIND, right, "forward", nullptr);
    el_wset(
        editor.get(), EL_GETCFN, +[](EditLine* editing, wchar_t* key) { return of(editing).read_key(editing, key); });
    std::cout << "Type C. Tab takes the first token, Right the ghost, and Ctrl-D ends.\n";
    std::setvbuf(stdin, nullptr, _IONBF, 0);
    for (int length = 0;;) {
      std::cout << "\n\n\033[2A" << std::flush;  // Room for the rows, in case this is the bottom of the screen.
      const char* const line = el_gets(editor.get(), &length);
      std::cout << "\033[J" << std::flush;
      if (line == nullptr) break;
      text_ += line;
      if (length > 1) history(lines.get(), &event, H_ENTER, std::string(line, length - 1).c_str());
    }
    std::cout << '\n';
  }

 private:
  static Repl& of(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<Repl*>(self);
  }

  Completion predict(std::string_view line) {
    return complete_in(session_, {.prefix = text_ + std::string(line), .limit = 5, .ghost = true});
  }

  Completion predict(EditLine* editor) {
    const LineInfo* const line = el_line(editor);
    return predict({line->buffer, line->cursor});
  }

  unsigned char accept(EditLine* editor) {
    const Completion completion = predict(editor);
    if (completion.suggestions.empty()) return CC_ERROR;
    el_insertstr(editor, completion.suggestions[0].text.c_str() + completion.suggestions[0].typed.size());
    return CC_REFRESH;
  }

  unsigned char move_or_take_ghost(EditLine* editor) {
    if (const LineInfo* const line = el_line(editor); line->cursor < line->lastchar) {
      el_cursor(editor, 1);
      return CC_CURSOR;
    }
    const std::string ghost = predict(editor).ghost.value_or(Ghost{}).text;
    if (ghost.empty()) return CC_ERROR;
    // As typed keys, so that a line break enters its line. Ctrl-V keeps a tab from taking a token.
    el_push(editor, absl::StrReplaceAll(ghost, {{"\t", "\x16\t"}}).c_str());
    return CC_NORM;
  }

  // libedit has drawn the line by the time it asks for a key, so the rows are drawn here.
  int read_key(EditLine* editor, wchar_t* key) {
    winsize window{};
    const size_t width = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
    const LineInfo* const line = el_line(editor);
    const auto cursor = static_cast<size_t>(line->cursor - line->buffer) + 2;
    const size_t down = (static_cast<size_t>(line->lastchar - line->buffer) + 2) / width - cursor / width;
    const std::vector<std::string> rows = rows_of(predict(editor));
    // Moving by index keeps the column and scrolls when it must, which saving the cursor alone would not survive.
    std::string room, shown;
    for (size_t row = 0; row < down + rows.size(); ++row) room += "\033D";
    for (const std::string& row : rows) {
      absl::StrAppend(&shown, shown.empty() ? "" : "\r\n",
                      absl::StrReplaceAll(row, {{"\t", "    "}}).substr(0, width - 1));
    }
    std::cout << absl::StrFormat("%s\033[%dA\0337\033[%dB\r\033[J\033[2m%s\033[0m\0338", room, down + rows.size(),
                                 down + 1, shown)
              << std::flush;
    const wint_t read = std::getwchar();
    *key = static_cast<wchar_t>(read);
    return read == WEOF ? 0 : 1;
  }

  Session& session_;
  std::string text_;
};

}  // namespace

int run_complete(const Arguments& arguments) {
  const std::string text = read_input(arguments.file);
  const std::unique_ptr<Session> session = open_session(arguments, path_of_input(arguments.file));
  const Completion completion = complete_in(*session, {.prefix = text, .line = true, .ghost = true});
  if (arguments.json) {
    std::cout << completion_json(completion) << '\n';
    return 0;
  }
  std::cout << "types:\n";
  for (const RankedType& type : completion.types)
    std::cout << absl::StrFormat("  %5.1f%%  %s\n", 100 * type.probability, type.type);
  std::cout << "suggestions:\n";
  for (const Suggestion& each : completion.suggestions) {
    const std::string row =
        absl::StrFormat("  %5.1f%%  %-24s %-9s %s", 100 * each.probability, each.text, each.role, each.detail);
    std::cout << printable(absl::StripTrailingAsciiWhitespace(row)) << '\n';
    if (arguments.explain) print_reasons(explain_in(*session, text, each));
  }
  if (completion.line) std::cout << "line:  " << printable(completion.line->text) << '\n';
  for (const std::string& line : lines_of(completion.ghost.value_or(Ghost{}))) std::cout << "ghost: " << line << '\n';
  return 0;
}

int run_repl(const Arguments& arguments) {
  const std::unique_ptr<Session> session = open_session(arguments, "");
  Repl repl(*session);
  isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 ? repl.run_interactively() : repl.run_piped();
  return 0;
}

}  // namespace foresee
