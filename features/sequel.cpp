#include "features/sequel.hpp"

#include <algorithm>
#include <numeric>

namespace foresee {
namespace {

constexpr std::string_view kWhite = " \t\r\n\f\v";

bool may_follow(Sequel sequel, std::string_view typed) {
  const size_t breaks = count_breaks(typed);
  if (breaks == 0) {
    return sequel == Sequel::Wide || sequel == Sequel::Comment || sequel == Sequel::DoneAfterBlanks ||
           (sequel == Sequel::Space && typed == " ");
  }
  // Whoever has indented a line does not mean to leave it blank.
  const bool is_indented = typed.back() == ' ' || typed.back() == '\t';
  return sequel == Sequel::DoneAfterBreak ||
         (breaks_line(sequel) && (is_apart(sequel) ? breaks > 1 || !is_indented : breaks == 1));
}

SequelProbabilities normalized(SequelProbabilities probabilities) {
  const float total = std::accumulate(probabilities.begin(), probabilities.end(), 0.0F);
  for (float& probability : probabilities) probability /= total;
  return probabilities;
}

}  // namespace

size_t count_breaks(std::string_view text) {
  return std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
}

Sequel sequel_of(std::string_view space, TokenType next) {
  using enum Sequel;
  const size_t comment = space.find_first_not_of(kWhite);
  const size_t breaks = count_breaks(space.substr(0, comment));
  if (comment != std::string_view::npos) return breaks == 0 ? Comment : breaks == 1 ? CommentBelow : CommentApart;
  if (next == TokenType::End) return space.empty() ? Done : breaks == 0 ? DoneAfterBlanks : DoneAfterBreak;
  if (breaks == 0) return space.empty() ? Touching : space == " " ? Space : Wide;
  if (next == TokenType::RightBrace) return breaks == 1 ? Closing : ClosingApart;
  if (next == TokenType::Case || next == TokenType::Default) return breaks == 1 ? Case : CaseApart;
  return breaks == 1 ? Statement : StatementApart;
}

std::string_view after_last_comment(std::string_view space) { return space.substr(space.find_last_not_of(kWhite) + 1); }

SequelProbabilities given_typed(SequelProbabilities probabilities, std::string_view typed) {
  if (typed.empty()) return probabilities;
  for (int index = 0; index < kSequelCount; ++index)
    probabilities[index] = may_follow(static_cast<Sequel>(index), typed) ? probabilities[index] + 1e-12F : 0;
  return normalized(probabilities);
}

SequelProbabilities given_not_done(SequelProbabilities probabilities) {
  for (int index = 0; index < kSequelCount; ++index)
    probabilities[index] = is_done(static_cast<Sequel>(index)) ? 0 : probabilities[index] + 1e-12F;
  return normalized(probabilities);
}

}  // namespace foresee
