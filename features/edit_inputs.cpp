// Turns what lies after the cursor, and the edit under way, into inputs.
#include "features/position.hpp"

namespace foresee {
namespace {

// Of some tokens: how many more brackets and braces they open than close, and how many lines they start.
struct Balance {
  Balance(const TokenStream& stream, PlaceRange range) {
    using enum TokenType;
    for (uint32_t place = range.begin; place < range.end; ++place) {
      const auto type = static_cast<TokenType>(stream.types()[place]);
      brackets += type == LeftParen || type == LeftBracket ? 1 : type == RightParen || type == RightBracket ? -1 : 0;
      braces += type == LeftBrace ? 1 : type == RightBrace ? -1 : 0;
      commas += type == Comma ? 1 : 0;
      lines += stream.gaps()[place] == Gap::Line ? 1 : 0;
    }
  }

  int brackets = 0, braces = 0, commas = 0, lines = 0;
};

// Half for the votes of the passages that go on with the suffix's first token, and half for those with its first three.
Level votes_for(std::span<const Token> tokens, std::span<const Passage> passages) {
  float votes = 0;
  for (const Passage& passage : passages) {
    if (passage.follower() != tokens[0].word) continue;
    const auto count = std::min<size_t>({3, tokens.size(), passage.end - passage.place});
    const bool has_all = std::ranges::equal(
        tokens.first(count), std::span(passage.stream->words() + passage.place, count), {}, &Token::word);
    votes += passage.vote * (has_all ? 2.0F : 1.0F);
  }
  return level_of(votes);
}

// How the next token was laid out at some places above.
LineHabit habit_at(std::span<const uint32_t> places, std::span<const Token> tokens) {
  constexpr size_t kMostPlaces = 8;
  places = places.first(std::min(places.size(), kMostPlaces));
  LineHabit habit{};
  const auto share = static_cast<Level>(2 * kOn / (places.size() + 1));
  for (const uint32_t place : places) {
    const Token& token = tokens[place];
    habit.blank_line += token.layout.after_blank_line ? share : 0;
    habit.comment += token.layout.after_comment ? share : 0;
    habit.closing += token.type == TokenType::RightBrace ? share : 0;
    habit.case_label += token.type == TokenType::Case || token.type == TokenType::Default ? share : 0;
  }
  return habit;
}

}  // namespace

EditFeatures Position::edit_features() const {
  EditFeatures features{};
  if (!edits_.is_known()) return features;
  const auto& [deleted, inserted] = edits_.current();
  const TokenStream& old = edits_.original().stream();
  const Balance typed(buffer_->stream(), inserted);
  const Balance gone(old, deleted);
  features.is_known = kOn;
  features.is_untouched = flag(edits_.is_untouched());
  features.typed.set(inserted.size());
  features.typed_count = count_level(inserted.size());
  features.typed_lines = count_level(typed.lines);
  features.deleted.set(deleted.size());
  features.deleted_count = count_level(deleted.size());
  features.deleted_lines = count_level(gone.lines);
  features.length_against_deleted.set(order_of(static_cast<int>(inserted.size()), static_cast<int>(deleted.size())));
  features.brackets_against_deleted.set(order_of(typed.brackets, gone.brackets));
  features.braces_against_deleted.set(order_of(typed.braces, gone.braces));
  features.commas_against_deleted.set(order_of(typed.commas, gone.commas));
  features.lines_against_deleted.set(order_of(typed.lines, gone.lines));
  const WordId last_old = *(old.words() + deleted.end - 1);
  features.ends_as_it_did = flag(type_of(last_old) == last_type()) + flag(last_old == last_word());
  features.junction_likeness = level_of(2 * Likeness(buffer_->stream(), buffer_->cursor()).score(old, deleted.end));
  features.other_count = count_level(edits_.others().size());
  features.site_likeness = level_of(2 * repetition_.site);
  features.repeat_ends_here = level_of(2 * repetition_.ends_here);
  features.other_ends_alike = level_of(2 * repetition_.ends_alike);
  return features;
}

SuffixFeatures Position::suffix_features() const {
  SuffixFeatures features{};
  if (suffix_ == nullptr || suffix_->tokens().empty()) return features;
  const std::span<const Token> tokens = suffix_->tokens();
  const Layout& lead = suffix_->lead();
  features.gap.set(lead.gap);
  features.first_type.set(tokens[0].type);
  features.after_blank_line = flag(lead.after_blank_line);
  features.after_comment = flag(lead.after_comment);
  features.rest_length = count_level(suffix_->rest_of_line().size());
  features.closers_against_open.set(order_of(suffix_->closer_count(), trail().bracket_depth));
  features.first_is_last = flag(tokens[0].word == last_word());
  for (const int source : {kAbove, kInProject}) features.first_votes[source] = votes_for(tokens, passages_[source]);
  // After a directive's token the parse depends on whether the line ends, which is still to be predicted.
  if (!buffer_->tokens().empty() && buffer_->tokens().back().layout.in_directive) return features;
  features.first_is_legal = flag(is_directive(tokens[0].type) || context_->legal[index_of(tokens[0].type)]);
  if (!suffix_->below().empty())
    features.indent_against_block.set(order_of(suffix_->below()[0].layout.indent, context_->block_indent));
  return features;
}

SequelInput Position::sequel_input() const {
  SequelInput input{gap_input(true), suffix_features(), edit_features(), {}, {}};
  constexpr std::array kContexts = {kOneToken, kFourTypes, kLastStatement, kTwelveTypes};
  static_assert(kContexts.size() + 1 == std::tuple_size_v<LineHabits>);
  for (size_t i = 0; i < kContexts.size(); ++i)
    input.habits[i] = habit_at(buffer_places_[kContexts[i]], buffer_->tokens());
  if (!passages_[kAbove].empty()) input.habits.back() = habit_at({&passages_[kAbove][0].place, 1}, buffer_->tokens());
  if (input.gap.place.after_directive_token == 0) input.frame.set(context_->frame);
  return input;
}

}  // namespace foresee
