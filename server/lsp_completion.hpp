// The engine's answers as the results of `textDocument/completion` and `textDocument/inlineCompletion`.
#pragma once

#include "engine/completer.hpp"
#include "server/lsp_document.hpp"

namespace foresee {

// Points into the session's documents.
struct DocumentCursor {
  const Document& document;
  std::string_view original;
  std::string_view path;
  size_t byte_offset;
  Encoding encoding;
};

// Those that may start a member's or a header's name.
constexpr std::string_view kTriggerCharacters = ".><\"/";

// `invoked` is false when the editor asks by itself, after a trigger character or to refresh an open menu.
std::string completion_list_json(Completer& completer, const DocumentCursor& cursor, bool invoked);
std::string inline_completion_json(Completer& completer, const DocumentCursor& cursor);

}  // namespace foresee
