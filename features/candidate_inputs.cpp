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
    case Equal:
    case NotEqual:
    case Less:
    case LessEqual:
    case Greater:
    case GreaterEqual:
    case Bang: return 10;
    case Increment:
    case Decrement:
    case PlusAssign:
    case MinusAssign:
    case PipeAssign: return 11;
    default: return is_keyword(type) ? 9 : 0;
  }
}

// Half for the share of some things, and half for their number.
Level share_and_number(uint32_t some, uint32_t all) {
  return static_cast<Level>(some * kOn / all + std::min(some, 4U) * kOn / 4);
}

Level prefix_level(std::string_view text, std::string_view other) {
  return count_level(common_prefix_length(text, other) / 2);
}

}  // namespace

void Candidates::note_neighbours() {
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
  }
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

void Candidates::note_locals() {
  constexpr size_t kMostLocals = 24;
  const Buffer& buffer = position_->buffer();
  const Scope& scope = position_->context().scope;
  locals_.clear();
  wanted_members_.clear();
  for (SymbolRef local{scope.file, scope.locals}; local && locals_.size() < kMostLocals; local = local.previous())
    locals_.push_back({local->name, local->type, nearness_level(buffer.cursor() - buffer.uses_of(local->name).last)});
}

CandidateInput Candidates::input_of(const Candidate& candidate) const {
  CandidateInput input{position_->common().vocabulary().parts_of(candidate.word, candidate.text), kNoToken, {}};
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
  for (int source = 0; source < kBelow; ++source) {
    const Association& association = evidence.associations[source];
    features.associations[source] = {
        level_of(3 * std::sqrt(association.mean)), level_of(2 * std::sqrt(association.strongest)),
        level_of(2 * std::sqrt(association.in_company)), level_of(2 * std::sqrt(association.in_best_company))};
  }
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
  uint32_t in_block = 0;
  const uint32_t block = position_->context().block_token;
  const uint32_t block_head = block > 0 ? buffer.trail_at(block - 1).statement_start : 0;
  for (int32_t use = uses.last; std::cmp_greater_equal(use, function_start_) && in_function < 16;
       use = buffer.earlier_use(use)) {
    ++in_function;
    in_block += std::cmp_greater_equal(use, block) ? 1 : 0;
    ++features.before_uses[company_of(type_at(use - 1))];
    ++features.after_uses[company_of(type_at(use + 1))];
    if (std::cmp_greater_equal(use, block_head) && std::cmp_less(use, block)) features.in_block_head = kOn;
  }
  features.uses_in_function = count_level(in_function);
  features.uses_in_block = count_level(in_block);
  for (Level& level : features.before_uses) level = count_level(level);
  for (Level& level : features.after_uses) level = count_level(level);
  const WordId* const words = buffer.stream().words();
  features.last_use_after_same_word =
      flag(words[uses.last - 1] == words[cursor - 1]) + flag(words[uses.last - 2] == words[cursor - 2]);
  features.last_use_indent.set(
      order_of(buffer.tokens()[uses.last].layout.indent, buffer.tokens().back().layout.indent));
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
  const SymbolRef meant = context.scope.behind_macros(symbol);
  features.fit.set(context.scope.fit(meant->type, context.want.type));
  features.is_this_function = flag(context.function && context.function->name == candidate.word);
  if (meant.role() == Role::Function) describe_parameters(meant, features);
  if (meant.role() >= Role::Variable && meant.role() <= Role::Member) describe_members(meant->type, features);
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

// Whether what a call would need is at hand. Only named types count, since some `int` always is.
void Candidates::describe_parameters(const SymbolRef& function, CandidateFeatures& features) const {
  constexpr uint32_t kMostParameters = 12;
  uint32_t count = 0;
  uint32_t same_types = 0;
  uint32_t same_names = 0;
  // The list starts at the last parameter.
  for (SymbolRef parameter = function.last_child(); parameter && count < kMostParameters;
       parameter = parameter.previous()) {
    const WordId type_name = parameter->type.name;
    Level nearness = 0;
    for (const Local& local : locals_) {
      same_names += local.name == parameter->name ? 1 : 0;
      if (type_name != kNoWord && local.type.name == type_name) nearness = std::max(nearness, local.nearness);
    }
    ++count;
    same_types += nearness > 0 ? 1 : 0;
    if (nearness == 0 && type_name != kNoWord && parameter->type.is_indirect()) features.parameter_type_lacking = kOn;
    features.first_parameter_nearness = nearness;
  }
  if (count == 0) return;
  features.parameter_count = count_level(count);
  features.parameter_types_at_hand = share_and_number(same_types, count);
  features.parameter_names_at_hand = share_and_number(std::min(same_names, count), count);
}

// Whether a member would give what is wanted, as `c->log` does where a log is.
void Candidates::describe_members(CType type, CandidateFeatures& features) const {
  const CursorContext& context = position_->context();
  const Want& want = context.want;
  if (type.name == kNoWord || (want.type.name == kNoWord && want.name.empty())) return;
  const auto [entry, is_new] = wanted_members_.try_emplace(type.name);
  auto& [by_type, by_name] = entry->second;
  if (is_new) {
    const CType resolved = context.scope.resolve({.name = type.name, .base = type.base});
    context.scope.list_members(resolved.is_indirect() ? resolved.inner() : resolved, members_);
    const WordId wanted_name = name_id(want.name);
    for (const SymbolRef& member : members_.list) {
      if (want.type.name != kNoWord && member->type.name == want.type.name) by_type = kOn;
      if (member->name == wanted_name) by_name = kOn;
    }
  }
  features.has_member_of_wanted_type = by_type;
  features.has_member_of_wanted_name = by_name;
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
  for (int neighbour = 0; neighbour < kNeighbourCount; ++neighbour)
    features.shared_subwords[neighbour] = share_and_number(shared[neighbour], count);
  features.subword_count = count_level(count);
  features.ends_like_wanted = flag(last == last_wanted_subword_);
  features.ends_like_last_name = flag(last == last_name_subword_);
  features.is_wanted_name = flag(text == neighbours_[kWantedNameWords]);
  features.prefix_with_last_name = prefix_level(text, neighbours_[kLastNameWords]);
  features.prefix_with_function = prefix_level(text, neighbours_[kFunctionWords]);
  features.prefix_with_passage = prefix_level(text, neighbours_[kPassageWords]);
}

}  // namespace foresee
