// Items and statements. A statement that holds another one leaves a frame and ends, so nesting needs no recursion.
#include "syntax/grammar.hpp"

namespace foresee {
namespace {

bool is_statement_head(FrameKind kind) { return kind >= FrameKind::If && kind <= FrameKind::Switch; }

}  // namespace

// item = "}" | member-declaration | enumerator | initializer | declaration | statement
void Grammar::parse_item() {
  if (state_.statement_done && settle_statement()) return;
  const FrameKind kind = frame().kind;
  if (peek() == RightBrace) return parse_closing_brace();
  if (kind != FrameKind::File && !is_statement_head(kind)) at(RightBrace);
  if (kind != FrameKind::Initializer && parse_item_through_macros()) return;
  if (kind == FrameKind::Record) return parse_member_declaration();
  if (kind == FrameKind::Enum) return parse_enumerator();
  if (kind == FrameKind::Initializer) return parse_initializer();
  if (at_cursor()) return allow_item_starts();
  if (peek() == Extern && ahead(1).type == String) {  // `extern "C" {`, whose closing brace is then a stray one.
    reader_.at += 2;
    eat(LeftBrace);
  } else if (starts_declaration()) {
    parse_declaration({});
  } else {
    parse_statement();
  }
}

// At the cursor each rule records its first tokens and nothing more, so they can all be tried.
void Grammar::allow_item_starts() {
  const bool at_file_scope = frame().kind == FrameKind::File;
  mark(at_file_scope ? Slot::FileItem : Slot::Statement);
  for (const TokenType type : {Semicolon, StaticAssert, OldStaticAssert, Asm}) at(type);
  Specifiers specifiers;
  parse_specifiers(specifiers);
  // An indented line outside any function is the middle of one whose head is out of sight.
  const bool adrift = reader_.at > 0 && reader_.source.tokens[reader_.at - 1].layout.indent > 0;
  if (at_file_scope && !adrift) return stop();
  for (const TokenType type : {If, While, Do, For, Switch, Case, Default, Goto, Return, Break, Continue, LeftBrace})
    at(type);
  if (at_file_scope) at(RightBrace);
  parse_unary();
}

// Closes the heads that the last statement completes, up to an `if` that `else` continues or a `do`.
// Says whether it read an item.
bool Grammar::settle_statement() {
  const TokenType next = peek();
  if (next == End && !at_cursor()) return false;
  state_.statement_done = false;
  while (is_statement_head(frame().kind)) {
    const FrameKind kind = frame().kind;
    pop_frame();
    if (kind == FrameKind::If && eat(Else)) {
      // `else if` needs no frame of its own, which keeps a long chain flat.
      if (ahead(0).type != If) {
        note("else");
        push_frame({.kind = FrameKind::Else});
      }
      return true;
    }
    context_.may_take_else |= kind == FrameKind::If && at_cursor();
    if (kind == FrameKind::Do && (peek() == While || at_cursor())) {
      expect(While);
      expect(LeftParen);
      note("while", parse_expression());
      expect(RightParen);
      expect(Semicolon);
      state_.statement_done = true;
      return true;
    }
  }
  return false;
}

void Grammar::parse_closing_brace() {
  // A brace in the first column ends the function, whatever was left open inside it.
  const bool in_first_column = token().layout.starts_line && token().layout.indent == 0;
  const auto is_left_open = [&] {
    return in_first_column && frame().depth > 1 && frame().indent > 0 && !frame().nested;
  };
  while (is_statement_head(frame().kind) || is_left_open()) pop_frame();
  ++reader_.at;
  state_.recovering = false;
  if (state_.frame == kNone) return;
  const Frame closed = frame();
  const SymbolIndex members = state_.members;
  pop_frame();
  if (closed.kind == FrameKind::Record || closed.kind == FrameKind::Enum) {
    const Symbol tag{.name = closed.type.name,
                     .type = closed.type,
                     .last_child = members,
                     .role = Role::Tag,
                     .bound = true,
                     .defined = true};
    declare_as(tag, closed.specifiers.name_token, base_name_of(closed.specifiers), {});
    if (!closed.nested) parse_declaration(closed.specifiers);
  } else if (closed.kind != FrameKind::Initializer) {
    state_.statement_done = true;
  } else if (!closed.nested && frame().kind == FrameKind::Initializer) {
    ++state_.element;
    if (!at(RightBrace)) expect(Comma);
  } else if (!closed.nested) {
    parse_rest_of_declaration(closed.specifiers);
  }
}

// statement = "{" | ("if" | "while" | "switch") "(" expression ")" | "do" | for | case | jump | label | asm
//           | [expression] ";"
void Grammar::parse_statement() {
  switch (peek()) {
    case LeftBrace: return open_block();
    case If: return parse_condition(FrameKind::If);
    case While: return parse_condition(FrameKind::Loop);
    case Switch: return parse_condition(FrameKind::Switch);
    case For: return parse_for();
    case Case:
    case Default: return parse_case();
    case Do:
    case Else:  // One that has lost its `if`, as happens between #if branches.
      note(text_at(reader_.at));
      return push_frame({.kind = reader_.source.tokens[reader_.at++].type == Do ? FrameKind::Do : FrameKind::Else});
    case Goto:
    case Return:
    case Break:
    case Continue: parse_jump(); break;
    case Semicolon: ++reader_.at; break;
    case Asm: parse_asm(); break;
    case Identifier:
      if (extension_of(token().word) == Extension::Asm) {
        parse_asm();
        break;
      }
      if (ahead(1).type == Colon && !state_.recovering) {
        parse_label(true);
        ++reader_.at;
        return;
      }
      if (ahead(1).type == End && reader_.ends_at_cursor) context_.legal.set(index_of(Colon));
      [[fallthrough]];
    default: return parse_expression_statement();
  }
  state_.statement_done = true;
}

void Grammar::open_block() {
  if (frame().kind == FrameKind::File) return open_function(kNoSymbol, kNoSymbol);
  ++reader_.at;
  state_.recovering = false;
  note("block");
  push_frame({.kind = FrameKind::Block});
}

void Grammar::open_function(SymbolIndex function, SymbolIndex last_parameter) {
  ++reader_.at;
  state_.recovering = false;
  push_frame({.kind = FrameKind::Function});
  if (stopped_) return;
  state_.function = function;
  state_.locals = last_parameter;
  state_.first_local = static_cast<SymbolIndex>(symbols_.size());
  for (SymbolIndex local = last_parameter; local != kNoSymbol; local = symbols_[local].previous) {
    state_.first_local = local;
  }
  // Where an expansion ends at the brace, the body is in the text that follows it.
  if (reader_.in_insert ? reader_.at < reader_.limit : mode_ == Mode::Declarations) skip_function_body();
}

// From after the opening brace.
void Grammar::skip_function_body() {
  // Branches of an #if may leave the braces unbalanced, so one in the first column also ends the body.
  const bool is_indented = reader_.at < reader_.limit && token().layout.indent > 0;
  for (int depth = 1; depth > 0 && reader_.at < reader_.limit; ++reader_.at) {
    const Token& next = token();
    if (next.layout.in_directive) continue;
    depth += next.type == LeftBrace ? 1 : next.type == RightBrace ? -1 : 0;
    if (is_indented && next.type == RightBrace && next.layout.starts_line && next.layout.indent == 0) depth = 0;
  }
  pop_frame();
}

void Grammar::parse_condition(FrameKind kind) {
  const std::string_view keyword = text_at(reader_.at++);
  NodeId condition = kNoNode;
  if (peek() == Identifier) {  // `if unlikely(x)`: the macro brings the parentheses.
    guess();
    condition = parse_unary();
  } else if (expect(LeftParen)) {
    condition = parse_expression();
    expect(RightParen);
  }
  note(keyword, condition);
  push_frame({.kind = kind, .type = condition == kNoNode ? CType{} : tree_[condition].type});
}

// for = "for" "(" (declaration | [expression] ";") [expression] ";" [expression] ")"
void Grammar::parse_for() {
  ++reader_.at;
  if (!expect(LeftParen)) return;
  note("for");
  push_frame({.kind = FrameKind::Loop});
  int clause = 0;
  if (at_cursor()) {
    mark(Slot::Operand);
    Specifiers specifiers{.place = Place::ForClause};
    parse_specifiers(specifiers);
  } else if (starts_declaration()) {
    parse_declaration({.place = Place::ForClause});
    ++clause;
  }
  for (; clause < 3; ++clause) {
    const TokenType end = clause < 2 ? Semicolon : RightParen;
    if (!at(end)) note("", parse_expression());
    expect(end);
  }
}

// case = ("case" constant ["..." constant] | "default") ":"
void Grammar::parse_case() {
  if (eat(Default)) {
    note("default");
    expect(Colon);
    return;
  }
  ++reader_.at;
  int32_t owner = state_.frame;
  for (int step = 0; owner != kNone && frames_[owner].kind != FrameKind::Switch; ++step) {
    owner = step < kDeepestNesting ? frames_[owner].parent : kNone;
  }
  const Frame owning = owner == kNone ? Frame{} : frames_[owner];
  want_ = {.type = owning.type};
  // A switch on a plain integer shows its enum by its first case.
  if (state_.cases != kNoSymbol && symbols_[state_.cases].token_index >= owning.token_index &&
      symbols_[state_.cases].type.base == Base::Enum) {
    want_.type = symbols_[state_.cases].type;
  }
  if (mark(Slot::Case)) {
    context_.switch_token = owning.token_index;
    context_.want_unused = true;
  }
  const uint32_t first = reader_.at;
  const NodeId value = parse_binary(3);
  if (tree_[value].kind == NodeKind::Name && !stopped_) {
    const Symbol used{.name = reader_.source.tokens[first].word, .type = tree_[value].type, .previous = state_.cases};
    state_.cases = declare(used, kNone);
  }
  if (eat(Ellipsis)) parse_binary(3);
  note("case", value);
  expect(Colon);
}

// jump = ("goto" (label | "*" expression) | "return" [expression] | "break" | "continue") ";"
void Grammar::parse_jump() {
  const TokenType keyword = peek();
  ++reader_.at;
  NodeId operand = kNoNode;
  if (keyword == Goto) {
    mark(Slot::Label);
    if (at(Star)) {
      operand = parse_expression();
    } else {
      parse_label(false);
    }
  } else if (keyword == Return && !at(Semicolon)) {
    if (state_.function != kNoSymbol) want_ = {.type = symbols_[state_.function].type.inner()};
    operand = parse_expression();
  }
  note(name_of(keyword), operand);
  expect(Semicolon);
}

void Grammar::parse_label(bool placed) {
  if (!at(Identifier)) return fail();
  if (placed) note(std::string(text_at(reader_.at)) + ":");
  const Symbol label{.previous = state_.labels, .role = Role::Label, .defined = placed};
  state_.labels = declare(label, static_cast<int32_t>(reader_.at++));
}

// A macro may be a whole statement or declaration, the head of a loop, or the head of a function.
void Grammar::parse_expression_statement() {
  const NodeId expression = parse_expression();
  const Node& root = tree_[expression];
  const Node& head = root.kind == NodeKind::Call ? tree_[root.first_child] : root;
  const bool may_be_macro = head.kind == NodeKind::Name && (!head.symbol || head.symbol.role() == Role::Macro);
  const bool is_call = root.kind == NodeKind::Call;
  last_value_ = root.type;
  note("", expression);
  if (may_be_macro && at_cursor()) {
    guess();
    for (const TokenType type : {Identifier, LeftBrace, RightBrace, If, For, Return, Case, Break}) at(type);
    Specifiers specifiers;
    parse_specifiers(specifiers);
  } else if (may_be_macro && peek() != Semicolon && peek() != End &&
             (is_call || token().layout.gap == Gap::Line || peek() == LeftBrace)) {
    if (peek() == LeftBrace && frame().kind != FrameKind::File) return push_frame({.kind = FrameKind::Loop});
    state_.statement_done = true;
    return;
  }
  state_.statement_done = true;
  expect(Semicolon);
}

// asm = "asm" {qualifier} "(" {":" | "," | "[" name "]" | string ["(" expression ")"] | name} ")" ";"
void Grammar::parse_asm() {
  ++reader_.at;
  note("asm");
  while (eat(Volatile) || eat(Inline) || eat(Goto) || eat(Identifier)) {
  }
  if (!expect(LeftParen)) return;
  for (;;) {
    if (at(LeftBracket)) {
      skip_brackets();
    } else if (at(LeftParen) || at(Identifier)) {
      parse_unary();
    } else if (!eat(String) && !eat(Colon) && !eat(Comma)) {
      break;
    }
  }
  expect(RightParen);
  expect(Semicolon);
}

}  // namespace foresee
