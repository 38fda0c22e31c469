// The recursive-descent rules behind parser.hpp. Private to syntax/.
//
// Testing for a token at the cursor records it as legal, and the first token that is required there stops the parse.
// After a stop or a mistake every token reads as TokenType::End, so the rules unwind with no checks of their own.
#pragma once

#include <absl/container/inlined_vector.h>

#include <deque>

#include "syntax/parser.hpp"

namespace foresee {

// Compilers' own keywords, which the lexer leaves as names.
enum class Extension : uint8_t { None, Attribute, Qualifier, Typeof, Asm, Integer, Alignof };
Extension extension_of(WordId word);

bool is_type_keyword(TokenType type);
bool is_specifier_keyword(TokenType type);
bool is_upper_case(std::string_view name);
bool looks_like_macro(std::string_view name);
bool opens_conditional(TokenType type);
bool starts_branch(TokenType type);
int bracket_change(TokenType type);

// Sets `may_declare` and `starts_declaration`, by the look of the macro's body.
void judge_declaring(std::span<const Token> body, Symbol& macro);

class Grammar {
 public:
  enum class Mode : uint8_t { Cursor, Declarations, Annotate, Outline, Strict };

  Grammar(Mode mode, Surroundings* surroundings) : mode_(mode), surroundings_(surroundings) {}

  void forget_from(size_t token_index);
  const CursorContext& analyse(Source source, bool starts_line, DeclaredBelow below);
  ParsedExpression parse_one_expression(Source source);
  Declarations take_declarations();
  Annotations take_annotations() { return std::move(annotations_); }

 private:
  using enum TokenType;
  static constexpr int32_t kNone = -1;
  static constexpr int kDeepestNesting = 200;
  static constexpr uint32_t kLongestItem = 4096;
  static constexpr uint64_t kEffortPerToken = 16;

  enum class Place : uint8_t { Item, Member, Parameter, OldParameter, ForClause, TypeName };

  struct Specifiers {
    CType type;
    int32_t name_token = kNone;  // Spells the typedef or the tag.
    int32_t made_name = kNone;   // Spells it instead, once the expansion that held the token is gone.
    Place place = Place::Item;
    bool any = false;
    bool has_type = false;
    bool type_guessed = false;
    bool is_typedef = false;
    bool is_static = false;
    bool is_constexpr = false;
    bool is_unsigned = false;
    uint8_t longs = 0;
  };

  struct Declarator {
    int32_t name_token = kNone;
    absl::InlinedVector<Derivation, 8> derivations;  // From the name outwards.
    SymbolIndex last_parameter = kNoSymbol;
    std::optional<int64_t> extent;
    bool has_parameters = false;
    bool variadic = false;
    bool old_style = false;
  };

  struct Frame {
    FrameKind kind = FrameKind::File;
    int32_t parent = kNone;
    uint32_t token_index = 0;
    uint32_t depth = 0;  // Of braces.
    uint8_t indent = 0;
    bool nested = false;  // A rule further up the call stack waits for it to close.
    SymbolIndex outer_locals = kNoSymbol;
    SymbolIndex outer_members = kNoSymbol;
    int32_t outer_element = 0;
    CType type;             // Switched on, initialized, or being defined.
    Specifiers specifiers;  // Of the declaration that goes on after the closing brace.
  };

  struct Conditional {
    int32_t parent = kNone;
    int32_t frame = kNone;  // At the #if, where each branch starts from.
    SymbolIndex locals = kNoSymbol;
    SymbolIndex members = kNoSymbol;
    bool between_items = true;
    bool surely_taken = false;  // A branch so far is true whatever the macros are.
    Doubt doubt = kSure;
    Doubt rest = kSure;             // Of a later branch whose own test is true.
    bool is_decided_later = false;  // The known macros make a later test true.
    bool dead = false;              // No build takes it, so it declares nothing.
  };

  struct Verdict {
    std::optional<bool> known;  // By the macros in sight alone.
    bool presumed = false;      // If no other name is a macro.
    bool uses_macros = false;
    bool uses_presumed_macros = false;
  };

  struct State {
    int32_t frame = kNone;
    int32_t conditional = kNone;
    SymbolIndex locals = kNoSymbol;
    SymbolIndex members = kNoSymbol;
    SymbolIndex labels = kNoSymbol;
    SymbolIndex cases = kNoSymbol;
    SymbolIndex function = kNoSymbol;
    SymbolIndex first_local = 0;
    int32_t element = 0;  // The position in an initializer list.
    uint32_t include_count = 0;
    uint32_t macros_digest = 0;
    bool statement_done = false;  // The heads that it completes are still open, in case `else` follows.
    bool recovering = false;
  };

  struct Checkpoint {
    State state;
    uint32_t token_index = 0;
    uint32_t horizon = 0;  // How many tokens had been looked at.
    uint32_t effort = 0;
    uint32_t symbols = 0;
    uint32_t frames = 0;
    uint32_t conditionals = 0;
    uint32_t made_names = 0;
  };

  // The tokens being read: the file's, one directive's, or an insert's. An insert is a macro's expansion, or a header
  // that is included in the middle of a type.
  struct Reader {
    Source source;
    uint32_t at = 0;
    uint32_t limit = 0;
    bool ends_at_cursor = false;
    bool in_directive = false;
    bool in_insert = false;
    bool is_expanded = false;           // Its macros have been replaced.
    bool only_for_value = false;        // Of one use of a macro, so it declares nothing.
    uint32_t file_token = 0;            // Where the insert stands.
    uint32_t seed = 0;                  // Tells one insert's anonymous types from another's.
    std::span<const uint32_t> origins;  // The file's token for each of an insert's, where that is known.
  };

  // An item with the macros of its head replaced.
  struct ExpandedItem {
    Expansion expansion;
    uint32_t end = 0;              // The first typed token that it does not stand for.
    bool has_initializer = false;  // Which starts there.
    bool is_whole = false;         // The macro alone made whole items.
  };

  // Counts the depth of the rules that call themselves, and fails the item past the limit.
  class Nesting {
   public:
    explicit Nesting(Grammar& grammar) : grammar_(grammar) {
      if (++grammar_.nesting_ > kDeepestNesting) grammar_.failed_ = grammar_.too_deep_ = true;
    }
    ~Nesting() { --grammar_.nesting_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    Grammar& grammar_;
  };

  // grammar.cpp: tokens, the cursor, frames and checkpoints.
  void run(Source source, bool save_checkpoints);
  void parse_item_or_recover();
  void parse_nested(Frame frame);
  TokenType peek() {
    const bool plain = !failed_ && !stopped_ && reader_.at < reader_.limit && reader_.at < item_limit_ &&
                       token().layout.in_directive == reader_.in_directive;
    if (!plain) return peek_past_directives();
    looked_at(reader_.at);
    return token().type;
  }
  TokenType peek_past_directives();
  const Token& ahead(uint32_t distance);
  uint32_t distance_past_parentheses(uint32_t distance);
  void looked_at(uint32_t token_index) {
    if (!reader_.in_insert) horizon_ = std::max(horizon_, token_index + 1);
  }
  const Token& token() const { return reader_.source.tokens[reader_.at]; }
  std::string_view text_at(uint32_t token_index) const {
    return reader_.source.tokens[token_index].text(reader_.source.text);
  }
  std::string_view text_between(uint32_t first_token, uint32_t end_token) const;
  bool at_cursor() { return peek() == End && !failed_ && !stopped_ && reader_.ends_at_cursor; }
  bool at(TokenType type) {
    const TokenType next = peek();
    if (next == End && at_cursor()) context_.legal.set(index_of(type));
    return next == type;
  }
  bool eat(TokenType type) { return at(type) && (++reader_.at, true); }
  bool expect(TokenType type) { return eat(type) || (fail(), false); }
  void allow(const TypeSet& types);
  bool mark(Slot slot);
  void guess() { guessed_ = true; }
  void fail();
  void stop();
  void skip_token();
  void skip_brackets();
  Frame frame() const { return state_.frame == kNone ? Frame{} : frames_[state_.frame]; }
  void push_frame(Frame frame);
  void pop_frame();
  Scope scope() const;
  bool can_afford_lookups() const { return effort_ < effort_allowed_; }
  void list_members(CType type);
  Doubt doubt() const { return state_.conditional == kNone ? kSure : conditionals_[state_.conditional].doubt; }
  uint32_t file_token_of(uint32_t token_index) const;
  bool is_in_dead_branch() const { return state_.conditional != kNone && conditionals_[state_.conditional].dead; }
  SymbolIndex declare(Symbol symbol, int32_t name_token, std::string_view extra = {});
  SymbolIndex declare_as(Symbol symbol, int32_t name_token, std::string_view name, std::string_view extra);
  std::string_view stable_name(const SymbolRef& symbol) const;
  void set_role(uint32_t token_index, Role role);
  void note_use(uint32_t token_index, const SymbolRef& symbol);
  void note(std::string_view label, NodeId expression = kNoNode);

  // statements.cpp
  void parse_item();
  void allow_item_starts();
  bool settle_statement();
  void parse_closing_brace();
  void parse_statement();
  void parse_condition(FrameKind kind);
  void parse_for();
  void parse_case();
  void parse_jump();
  void parse_label(bool placed);
  void parse_expression_statement();
  void parse_asm();
  void open_function(SymbolIndex function, SymbolIndex last_parameter);
  void skip_function_body();
  void open_block();

  // specifiers.cpp
  bool starts_declaration();
  bool starts_type_name(uint32_t distance);
  bool names_type(const SymbolRef& symbol) const;
  bool is_decoration(uint32_t distance);
  bool skip_decorations(bool after_declarator);
  bool skip_placement();
  bool parse_specifiers(Specifiers& specifiers);
  void parse_type_keyword(Specifiers& specifiers);
  bool parse_specifier_name(Specifiers& specifiers);
  bool parse_tagged_type(Specifiers& specifiers);
  void parse_typeof(Specifiers& specifiers);
  NodeId parse_type_name();
  std::string_view base_name_of(const Specifiers& specifiers) const;

  // declarations.cpp
  void parse_declaration(Specifiers specifiers);
  void parse_init_declarators(const Specifiers& specifiers);
  void parse_rest_of_declaration(const Specifiers& specifiers);
  bool parse_initial_value(const Specifiers& specifiers, SymbolIndex declared);
  void infer_type(SymbolIndex declared, CType type);
  void declare_members_as_variables(CType record);
  bool parse_function_body(const Specifiers& specifiers, const Declarator& declarator);
  void parse_declarator(const Specifiers& specifiers, Declarator& declarator);
  void parse_parameters(Declarator& declarator);
  CType type_declared(const Specifiers& specifiers, const Declarator& declarator) const;
  SymbolIndex declare_declarator(const Specifiers& specifiers, const Declarator& declarator, bool defined = false);
  void parse_member_declaration();
  void parse_enumerator();
  void parse_initializer();
  Want parse_designators(CType type);
  Want element_of(CType type);

  // expressions.cpp
  NodeId parse_expression();
  NodeId parse_wanting(Want want);
  NodeId parse_binary(int lowest_precedence);
  NodeId parse_unary();
  NodeId parse_parenthesized();
  NodeId parse_compound_literal(NodeId type_name);
  NodeId parse_generic_selection();
  NodeId parse_primary();
  NodeId parse_name();
  bool type_matters();
  NodeId parse_postfix(NodeId operand);
  NodeId parse_member_access(NodeId operand);
  NodeId parse_member(CType record, Slot slot);
  std::optional<int64_t> parse_constant();
  CType pointee_of(CType type) const;
  CType type_of_binary(TokenType op, NodeId left, NodeId right) const;

  // calls.cpp
  NodeId parse_call(NodeId callee);
  NodeId parse_argument(Want want, CType type_before, bool is_macro);

  // macros.cpp
  void parse_define();
  void parse_undef();
  Symbol classify_macro_body(bool takes_arguments);
  void parse_macro_body(SymbolIndex last_parameter);
  bool expand(uint32_t first, uint32_t end, FindMacro find, size_t budget, Expansion& out);
  NodeId parse_value_of_macro(uint32_t first, uint32_t end);
  Reader reader_of_insert(Source source) const;

  // inserts.cpp
  bool parse_item_through_macros();
  std::optional<uint32_t> find_declaring_macro(uint32_t distance);
  bool stands_out_as_macro(uint32_t distance, bool in_parentheses);
  bool is_declaring_use(uint32_t distance, bool among_statements);
  std::optional<ExpandedItem> expand_item(uint32_t use);
  std::optional<uint32_t> distance_past_use(uint32_t distance);
  bool parse_expanded_item(ExpandedItem& item);
  void keep_base_name(Specifiers& specifiers);
  bool parse_insert(const Reader& insert);
  void parse_included_members(std::string_view header);

  // directives.cpp
  void parse_directive(bool between_items);
  uint32_t end_of_directive(uint32_t token_index);
  void parse_include(bool between_items);
  std::string expand_header_name();

  // conditionals.cpp
  void return_to(const Conditional& conditional);
  bool parse_branch(TokenType directive, bool between_items);
  bool is_include_guard(TokenType directive);
  bool is_decided_later();
  Verdict parse_test(TokenType directive);
  NodeId parse_defined();
  SymbolRef find_tested_macro(WordId name);
  NodeId parse_tested_name();
  uint32_t end_of_branch(uint32_t token_index, uint32_t limit) const;
  void skip_branch();

  const Mode mode_;
  Surroundings* const surroundings_;

  State state_;
  SymbolTable symbols_;
  std::vector<Frame> frames_;
  std::vector<Conditional> conditionals_;
  std::vector<std::pair<WordId, std::string>> made_names_;
  std::vector<Checkpoint> checkpoints_;
  uint32_t horizon_ = 0;
  uint32_t effort_ = 0;  // Spent so far on expanding macros, listing members and looking far ahead.

  Reader reader_;
  bool cursor_starts_line_ = false;
  DeclaredBelow below_;
  CursorContext context_;
  bool stopped_ = false;

  // These last for one item.
  ExpressionTree tree_;
  std::deque<Expansion> expansions_;
  Members members_;
  Want want_;
  Verdict verdict_;                        // Of the test that is being read.
  CType last_value_;                       // Of the last expression statement.
  Specifiers last_specifiers_;             // Of the last declarator,
  SymbolIndex last_declared_ = kNoSymbol;  // and what it declared.
  uint32_t item_limit_ = 0;
  uint64_t effort_allowed_ = 0;
  uint8_t item_indent_ = 0;
  int nesting_ = 0;
  bool failed_ = false;
  bool too_deep_ = false;
  bool guessed_ = false;
  bool in_constant_ = false;
  bool needs_type_ = false;  // For `typeof` or `auto`.
  bool in_test_ = false;

  std::vector<std::string> includes_;
  bool is_guarded_ = false;
  Annotations annotations_;
};

}  // namespace foresee
