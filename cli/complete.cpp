// The commands `complete` and `repl`.
#include <absl/strings/str_format.h>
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

// The five likeliest types, then the five likeliest tokens.
std::array<std::string, 2> rows_of(const Completion& completion) {
  std::array<std::string, 2> rows = {"types ", "tokens"};
  for (const RankedType& type : completion.types)
    absl::StrAppendFormat(rows.data(), "  %s %.0f%%", type.type, 100 * type.probability);
  for (const Suggestion& token : completion.suggestions)
    absl::StrAppendFormat(&rows[1], "  %s %.0f%%", printable(token.text), 100 * token.probability);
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
    const std::unique_ptr<History, void (*)(History*)> lines(history_init(), history_end);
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
    el_wset(
        editor.get(), EL_GETCFN, +[](EditLine* editing, wchar_t* key) { return of(editing).read_key(editing, key); });
    std::cout << "Type C. Tab takes the first token, and Ctrl-D ends.\n";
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
    return complete_in(session_, {.prefix = text_ + std::string(line), .limit = 5});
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

  // libedit has drawn the line by the time it asks for a key, so the rows are drawn here.
  int read_key(EditLine* editor, wchar_t* key) {
    winsize window{};
    const size_t width = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
    const LineInfo* const line = el_line(editor);
    const auto cursor = static_cast<size_t>(line->cursor - line->buffer) + 2;
    const size_t down = (static_cast<size_t>(line->lastchar - line->buffer) + 2) / width - cursor / width;
    const std::array<std::string, 2> rows = rows_of(predict(editor));
    // Moving by index keeps the column and scrolls when it must, which saving the cursor alone would not survive.
    std::string room;
    for (size_t row = 0; row < down + 2; ++row) room += "\033D";
    std::cout << absl::StrFormat("%s\033[%dA\0337\033[%dB\r\033[J\033[2m%s\r\n%s\033[0m\0338", room, down + 2, down + 1,
                                 rows[0].substr(0, width - 1), rows[1].substr(0, width - 1))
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
  const Completion completion = complete_in(*session, {.prefix = text, .line = true});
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
  if (completion.line)
    std::cout << "line:  " << printable(completion.line->text) << "\nghost: " << printable(completion.line->ghost)
              << '\n';
  return 0;
}

int run_repl(const Arguments& arguments) {
  const std::unique_ptr<Session> session = open_session(arguments, "");
  Repl repl(*session);
  isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 ? repl.run_interactively() : repl.run_piped();
  return 0;
}

}  // namespace foresee
