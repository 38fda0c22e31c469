#include "server/lsp_completion.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "lexer/lexer.hpp"
#include "lexer/text_window.hpp"
#include "server/json_writer.hpp"

namespace foresee {
namespace {

constexpr int kMenuSize = 30;

enum ItemKind {
  kText = 1,
  kFunction = 3,
  kField = 5,
  kVariable = 6,
  kClass = 7,
  kValue = 12,
  kKeyword = 14,
  kFile = 17,
  kReference = 18,
  kEnumMember = 20,
  kConstant = 21,
  kStruct = 22,
  kOperator = 24,
};

constexpr std::pair<std::string_view, ItemKind> kKindOfRoleOrType[] = {
    {"type", kClass},   {"tag", kStruct},          {"function", kFunction}, {"variable", kVariable},
    {"member", kField}, {"parameter", kVariable},  {"macro", kConstant},    {"label", kReference},
    {"@ident", kText},  {"constant", kEnumMember}, {"@num", kValue},        {"@string", kValue},
    {"@char", kValue},  {"@croc-dir", kFile},
};

bool ends_in_word(std::string_view text) {
  return !text.empty() && (absl::ascii_isalnum(text.back()) || text.back() == '_' || (text.back() & 0x80) != 0);
}

int kind_of(const Suggestion& suggestion) {
  for (const auto& [name, kind] : kKindOfRoleOrType) {
    if (name == (suggestion.role.empty() ? suggestion.type : suggestion.role)) return kind;
  }
  return ends_in_word(suggestion.text) ? kKeyword : kOperator;
}

// Whether a menu that nobody asked for is welcome: `p->` and `#include <` want one, `a >` and `a <` do not.
bool invites_menu(std::string_view prefix) {
  if (ends_in_word(prefix) || prefix.ends_with("->")) return true;
  std::vector<Token> tokens;
  const Ending ending = lex_rest(std::string(last_line(prefix)), tokens).ending;
  if (tokens.empty()) return false;
  if (ending == Ending::Literal) return takes_header(tokens.front().type);
  return ending == Ending::Token && tokens.back().type == TokenType::Dot;
}

CompletionRequest request_at(const DocumentCursor& cursor) {
  const std::string_view text = cursor.document.text();
  return {.prefix = text.substr(0, cursor.byte_offset),
          .suffix = text.substr(cursor.byte_offset),
          .path = cursor.path,
          .limit = kMenuSize,
          .original = cursor.original};
}

// The range of the text that `typed` is, up to the cursor.
void write_range(JsonWriter& json, LspPosition cursor, int64_t typed_characters) {
  json.key("range").begin_object();
  json.key("start").begin_object().field("line", cursor.line).field("character", cursor.character - typed_characters);
  json.end_object().key("end").begin_object().field("line", cursor.line).field("character", cursor.character);
  json.end_object().end_object();
}

// Replaces what is typed of a suggestion, and with it a wrong `.` or `->` on the same line.
void write_edit(JsonWriter& json, const DocumentCursor& cursor, LspPosition position, const Suggestion& suggestion) {
  const std::string_view line = last_line(std::string_view(cursor.document.text()).substr(0, cursor.byte_offset));
  std::string_view replaced = suggestion.typed;
  std::string text = suggestion.text;
  const std::string_view before = line.substr(0, line.size() - std::min(line.size(), replaced.size()));
  const std::string_view head = absl::StripTrailingAsciiWhitespace(before);
  if (suggestion.needs_other_operator && (head.ends_with('.') || head.ends_with("->"))) {
    const size_t start = head.size() - (head.ends_with('.') ? 1 : 2);
    replaced = line.substr(start);
    text = absl::StrCat(head.ends_with('.') ? "->" : ".", before.substr(head.size()), suggestion.text);
    // An editor matches this against the text that is replaced.
    json.field("filterText", absl::StrCat(before.substr(start), suggestion.text));
  }
  json.key("textEdit").begin_object().field("newText", text);
  write_range(json, position, count_characters(replaced, cursor.encoding));
  json.end_object();
}

std::vector<Suggestion> menu_at(Completer& completer, const CompletionRequest& request, bool invoked) {
  if (request.prefix.ends_with(';') || !(invoked || invites_menu(request.prefix))) return {};
  std::vector<Suggestion> menu = completer.complete(request).suggestions;
  // Within a word an editor expects every item to replace it, and no edit may span lines, as a spliced word does.
  std::erase_if(menu, [&](const Suggestion& suggestion) {
    return (suggestion.typed.empty() && ends_in_word(request.prefix)) ||
           last_line(suggestion.typed) != suggestion.typed;
  });
  return menu;
}

}  // namespace

std::string completion_list_json(Completer& completer, const DocumentCursor& cursor, bool invoked) {
  const LspPosition position = cursor.document.position_of(cursor.byte_offset, cursor.encoding);
  JsonWriter json;
  // Each key changes the ranking, so the editor must ask again and not filter this list.
  json.begin_object().field("isIncomplete", true).key("items").begin_array();
  int rank = 0;
  for (const Suggestion& suggestion : menu_at(completer, request_at(cursor), invoked)) {
    json.begin_object().field("label", suggestion.text).field("kind", kind_of(suggestion));
    if (!suggestion.detail.empty()) json.field("detail", suggestion.detail);
    if (!suggestion.role.empty())
      json.key("labelDetails").begin_object().field("description", suggestion.role).end_object();
    if (rank == 0) json.field("preselect", true);
    json.field("sortText", absl::StrCat(absl::Dec(rank++, absl::kZeroPad3)));
    write_edit(json, cursor, position, suggestion);
    json.end_object();
  }
  return json.end_array().end_object().take();
}

std::string inline_completion_json(Completer& completer, const DocumentCursor& cursor) {
  JsonWriter json;
  json.begin_object().key("items").begin_array();
  if (const std::string ghost = ghost_at(completer, request_at(cursor)); !ghost.empty()) {
    json.begin_object().field("insertText", ghost);
    write_range(json, cursor.document.position_of(cursor.byte_offset, cursor.encoding), 0);
    json.end_object();
  }
  return json.end_array().end_object().take();
}

}  // namespace foresee
