// Turns a candidate and its evidence into the ranker's input.
#include "features/candidates.hpp"

#include <cmath>

namespace foresee {
namespace {

uint32_t last_subword(std::string_view text) {
  uint32_t last = 0;
  for_each_subword(text, [&](uint32_t subword) { last = subword; });
  return last;
}

int company_of(TokenType type) {
  using enum TokenType;
  switch (type) {
    case Assign: return 1;
    case Arrow:
    case Dot: return 2;
    case LeftParen: return 3;
    case RightParen:
    case Comma: return 4;
    case Semicolon:
    case LeftBrace:
    case RightBrace: return 5;
    case LeftBracket: return 6;
    case Ampersand:
    case RightBracket: return 7;
    case Star:
    case Identifier: return 8;
    default: return is_keyword(type) ? 9 : 0;
  }
}

Level prefix_level(std::string_view text, std::string_view other) {
  return count_level(common_prefix_length(text, other) / 2);
}

}  // namespace

void Candidates::note_neighbours(const Spacing& spacing) {
  constexpr size_t kFarthestBack = 48;
  constexpr size_t kLongestText = 240;
  const Buffer& buffer = position_->buffer();
  const CursorContext& context = position_->context();
  const Trail& trail = position_->trail();
  const std::span<const Token> tokens = buffer.tokens();
  const auto spell = [&](WordId word) { return word >= kFirstOpenWord ? spelling_of(word) : ""; };
  const std::span<const Passage> passages = position_->passages(kAbove);
  neighbours_ = {};
  neighbours_[kLastNameWords] = spell(trail.last_name);
  neighbours_[kNameBeforeWords] = spell(trail.name_before);
  neighbours_[kHeadWords] =
      spell(trail.open_bracket > 0 && is_name(tokens[trail.open_bracket - 1].word) ? tokens[trail.open_bracket - 1].word
                                                                                   : trail.head);
  neighbours_[kPreviousHeadWords] = spell(trail.previous_head);
  neighbours_[kWantedNameWords] = context.want.name;
  neighbours_[kTypeNameWords] = spell(context.want.type.known() ? context.want.type.name : context.operand.name);
  neighbours_[kFunctionWords] = context.function ? context.function.name() : "";
  neighbours_[kFileNameWords] = file_name_of(buffer.view().path());
  neighbours_[kFileNameWords].remove_suffix(std::min<size_t>(2, neighbours_[kFileNameWords].size()));
  neighbours_[kPassageWords] = passages.empty() ? "" : spell(passages.front().follower());
  if (spacing.layout.after_comment) neighbours_[kCommentWords] = spacing.text;

  neighbours_of_subword_.fill(0);
  const auto mark = [&](std::string_view text, int neighbour) {
    for_each_subword(text.substr(0, kLongestText), [&](uint32_t subword) {
      neighbours_of_subword_[subword % neighbours_of_subword_.size()] |= 1U << neighbour;
    });
  };
  for (size_t at = tokens.size(); at > 0 && tokens.size() - at < kFarthestBack; --at) {
    const Token& token = tokens[at - 1];
    if (token.type == TokenType::Identifier) mark(token.text(buffer.text()), kRecentWords);
    if (token.type == TokenType::String && neighbours_[kStringWords].empty())
      neighbours_[kStringWords] = token.text(buffer.text());
    if (token.layout.after_comment && neighbours_[kCommentWords].empty()) {
      const size_t start = at > 1 ? tokens[at - 2].end_offset() : 0;
      neighbours_[kCommentWords] = std::string_view(buffer.text()).substr(start, token.byte_offset - start);
    }
  }
  // Whole lines of a comment, so that the kind of line end does not move the cut.
  std::string_view& comment = neighbours_[kCommentWords];
  for (int line = 0; line < 6 && !comment.empty(); ++line) {
    const size_t end = std::min(comment.find_first_of("\r\n"), comment.size());
    mark(comment.substr(0, end), kCommentWords);
    comment.remove_prefix(std::min(comment.find_first_not_of("\r\n", end), comment.size()));
  }
  comment = {};
  for (int neighbour = 0; neighbour < kNeighbourCount; ++neighbour) {
    neighbours_[neighbour] = neighbours_[neighbour].substr(0, kLongestText);
    mark(neighbours_[neighbour], neighbour);
  }
  last_wanted_subword_ = last_subword(neighbours_[kWantedNameWords]);
  last_name_subword_ = last_subword(neighbours_[kLastNameWords]);
  const SymbolRef in_passage = passages.empty() ? SymbolRef{} : position_->symbol_of(passages.front().follower());
  passage_name_type_ = in_passage ? in_passage->type : CType{};
  function_start_ = context.function ? context.function->token_index
                                     : static_cast<uint32_t>(tokens.size() - std::min<size_t>(tokens.size(), 200));
}

CandidateInput Candidates::input_of(const Candidate& candidate) const {
  CandidateInput input{parts_of(type_, candidate.text), kNoToken, {}};
  CandidateFeatures& features = input.features;
  const Candidate::Evidence& evidence = candidate.evidence;
  features.type.set(type_);
  for (int context = 0; context < kContextCount; ++context) {
    if (evidence.buffer_count[context] == 0) continue;
    features.buffer[context] = {level_of(2 * evidence.buffer_weight[context] / (buffer_totals_[context] + 0.3F)),
                                count_level(evidence.buffer_count[context])};
  }
  for (int context = 0; context < kCountedContexts; ++context) {
    const uint32_t count = evidence.project_count[context];
    if (count == 0) continue;
    features.project[context] = {level_of(2 * std::sqrt(static_cast<float>(count) / (project_totals_[context] + 0.5F))),
                                 count_level(count)};
  }
  features.common = evidence.common;
  for (int source = 0; source < kPassageSourceCount; ++source)
    features.passage_votes[source] = level_of(2 * std::sqrt(evidence.votes[source]));
  features.passage_score = evidence.score;
  features.buffer_nearness = evidence.buffer_nearness;
  features.soon_in_passage = evidence.soon;
  features.continues_series = evidence.continues_series;
  features.is_string_length = evidence.is_string_length;
  features.renamed = evidence.renamed;
  features.reworded = evidence.reworded;
  features.incremented = evidence.incremented;
  features.same_as_in_passage = evidence.same_as_in_passage;
  features.recency_rank = evidence.recency_rank;
  features.follows_sibling = evidence.follows_sibling;
  features.member_position = evidence.member_position;
  features.parameter_is_next = evidence.parameter_is_next;
  features.below_nearness = evidence.below_nearness;
  features.below_uses = count_level(evidence.below_uses);
  features.below_after_same_token = evidence.below_after_same_token;
  features.label_below = evidence.label_below;
  describe_uses(candidate, input);
  if (type_ == TokenType::Identifier) describe_symbol(candidate, features);
  describe_spelling(candidate.text, features);
  return input;
}

void Candidates::describe_uses(const Candidate& candidate, CandidateInput& input) const {
  CandidateFeatures& features = input.features;
  const Buffer& buffer = position_->buffer();
  const Buffer::Uses uses = buffer.uses_of(candidate.word);
  const Lexicon::Entry* const common = position_->common().lexicon().find(candidate.word);
  features.uses_in_project = count_level(buffer.view().count_of(candidate.word).first);
  features.uses_in_common = count_level(common != nullptr ? common->count : 0);
  features.uses_in_buffer = count_level(uses.count);
  features.is_unheard_of = flag(uses.count == 0 && features.uses_in_project == 0 && common == nullptr);
  if (uses.count == 0) return;

  const auto cursor = static_cast<int32_t>(buffer.cursor());
  const Trail& trail = position_->trail();
  const auto type_at = [&](int32_t index) {
    return index < cursor ? static_cast<TokenType>(buffer.stream().types()[index]) : TokenType::End;
  };
  const auto statement = static_cast<int32_t>(trail.statement_start);
  input.last_token = uses.last;
  features.nearness = nearness_level(cursor - uses.last);
  if (uses.count > 1) features.second_nearness = nearness_level(cursor - buffer.earlier_use(uses.last));
  uint32_t in_function = 0;
  const uint32_t block = position_->context().block_token;
  const uint32_t block_head = block > 0 ? buffer.trail_at(block - 1).statement_start : 0;
  for (int32_t use = uses.last; std::cmp_greater_equal(use, function_start_) && in_function < 16;
       use = buffer.earlier_use(use)) {
    ++in_function;
    if (std::cmp_greater_equal(use, block_head) && std::cmp_less(use, block)) features.in_block_head = kOn;
  }
  features.uses_in_function = count_level(in_function);
  features.in_this_statement = flag(uses.last >= statement);
  features.in_last_statement =
      flag(uses.last < statement && std::cmp_greater_equal(uses.last, buffer.trail_at(statement - 1).statement_start));
  features.in_these_brackets = flag(trail.open_bracket >= 0 && uses.last > trail.open_bracket);
  features.before_last_use.set(company_of(type_at(uses.last - 1)));
  features.after_last_use.set(company_of(type_at(uses.last + 1)));
  const TokenType opener = type_at(static_cast<int32_t>(buffer.trail_at(uses.last).statement_start));
  features.was_in_condition = flag(opener == TokenType::If || opener == TokenType::While || opener == TokenType::For);
}

void Candidates::describe_symbol(const Candidate& candidate, CandidateFeatures& features) const {
  const CursorContext& context = position_->context();
  const SymbolRef symbol = position_->symbol_of(candidate.word);
  const bool is_member = candidate.evidence.member_position != 0;
  features.is_member_here = flag(is_member);
  features.is_not_member_here = flag(!is_member && position_->members().found);
  if (!symbol) return;
  position_->describe(symbol, features.symbol);
  features.fit.set(context.scope.fit(context.scope.behind_macros(symbol)->type, context.want.type));
  features.is_defined = flag(symbol->defined);
  features.is_static = flag(symbol->is_static);
  features.is_statement_macro = flag(symbol->macro_kind == MacroKind::Statement);
  features.is_type_macro = flag(symbol->macro_kind == MacroKind::Type || symbol->macro_kind == MacroKind::Decoration);
  features.same_type_as_in_passage = flag(symbol->type.known() && symbol->type == passage_name_type_);
  const int32_t last_use = position_->buffer().uses_of(candidate.word).last;
  if (symbol.table == context.scope.file) {
    features.unused_since_declared = flag(std::cmp_equal(last_use, symbol->token_index));
    features.declared_in_this_block = flag(symbol.origin == Origin::Local && symbol->depth == context.depth);
    features.declaration_nearness = nearness_level(position_->buffer().cursor() - symbol->token_index);
  }
  if (context.slot == Slot::Designator) features.already_listed = flag(std::cmp_greater(last_use, context.block_token));
  SymbolRef used = context.slot == Slot::Case ? context.cases : SymbolRef{};
  for (int step = 0; used && used->token_index >= context.switch_token && step < 256; ++step, used = used.previous()) {
    if (used->name == candidate.word) features.already_listed = kOn;
  }
}

void Candidates::describe_spelling(std::string_view text, CandidateFeatures& features) const {
  std::array<uint8_t, kNeighbourCount> shared{};
  uint32_t count = 0;
  uint32_t last = 0;
  for_each_subword(text, [&](uint32_t subword) {
    ++count;
    last = subword;
    for (unsigned bits = neighbours_of_subword_[subword % neighbours_of_subword_.size()]; bits != 0; bits &= bits - 1)
      ++shared[std::countr_zero(bits)];
  });
  if (count == 0) return;
  for (int neighbour = 0; neighbour < kNeighbourCount; ++neighbour) {
    // Half for the share of its subwords, and half for their number.
    features.shared_subwords[neighbour] =
        static_cast<Level>(shared[neighbour] * kOn / count + std::min<int>(shared[neighbour], 4) * kOn / 4);
  }
  features.subword_count = count_level(count);
  features.ends_like_wanted = flag(last == last_wanted_subword_);
  features.ends_like_last_name = flag(last == last_name_subword_);
  features.is_wanted_name = flag(text == neighbours_[kWantedNameWords]);
  features.prefix_with_last_name = prefix_level(text, neighbours_[kLastNameWords]);
  features.prefix_with_function = prefix_level(text, neighbours_[kFunctionWords]);
  features.prefix_with_passage = prefix_level(text, neighbours_[kPassageWords]);
}

}  // namespace foresee
