#include <gmock/gmock.h>

#include <set>

#include "features/candidates.hpp"
#include "features/describers.hpp"
#include "features/examples.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

using testing::ElementsAre;

template <typename Input>
std::string bytes_of(const Input& input) {
  return {reinterpret_cast<const char*>(&input), sizeof input};
}

class Edits : public testing::Test {
 protected:
  // $0 marks the cursor.
  const Position& at(const std::string& snippet, const std::string& original, bool starts_line = false) {
    const size_t cursor = snippet.find("$0");
    buffer_.set_text(snippet.substr(0, cursor));
    buffer_.seek(buffer_.all_tokens().size());
    position_.forget_edits();
    position_.parse(buffer_, &suffix_.emplace(snippet.substr(cursor + 2)), starts_line, &original_.emplace(original));
    position_.gather();
    return position_;
  }

  // Each edit as "deleted>inserted", the one under way first.
  std::vector<std::string> edits_at(const std::string& snippet, const std::string& original) {
    const RecentEdits& edits = at(snippet, original).edits();
    const auto spell = [&](const TokenEdit& edit, const TokenStream& stream) {
      std::string text;
      for (uint32_t place = edit.deleted.begin; place < edit.deleted.end; ++place) text += original_->text_at(place);
      text += ">";
      for (uint32_t place = edit.inserted.begin; place < edit.inserted.end; ++place) {
        const WordId word = stream.words()[place];
        text += word < kFirstOpenWord ? name_of(type_of(word)) : position_.spelling_of(word);
      }
      return text;
    };
    std::vector<std::string> all = {spell(edits.current(), buffer_.stream())};
    for (const TokenEdit& other : edits.others()) all.push_back(spell(other, edits.stream()));
    return all;
  }

  Evidence evidence_of(const std::string& name) {
    nominate(position_, TokenType::Identifier, pool_);
    return pool_.entry(name_id(name))->evidence;
  }

  CommonWords common_;
  std::shared_ptr<const Index> index_ = index_near({}, "");
  Buffer buffer_{index_, ""};
  std::optional<Suffix> suffix_;
  std::optional<Original> original_;
  Position position_{common_};
  Pool pool_;
};

TEST_F(Edits, AreFoundAtTheCursorAndElsewhere) {
  const std::string original = "f(a);\ng(b);\nh(c);\n}\n";
  EXPECT_THAT(edits_at("f(a);\ng($0b);\nh(c);\n}\n", original), ElementsAre(">"));
  EXPECT_THAT(edits_at("f(a);\n$0g(b);\nh(c);\n}\n", original), ElementsAre(">"));
  EXPECT_THAT(edits_at("f(a);\ng(x, $0);\nh(c);\n}\n", original), ElementsAre("b>x,"));
  EXPECT_THAT(edits_at("f(a, x);\ng(b$0);\nh(c);\n}\n", original), ElementsAre(">", ">,x"));
  EXPECT_THAT(edits_at("f(a);\nif (a) {\n}$0\ng(b);\nh(a);\n}\n", original), ElementsAre(">if(a){}", "c>a"));
  EXPECT_THAT(edits_at("f(a);\n  $0\nh(c);\n}\n", original), ElementsAre("g(b);>"));
  EXPECT_THAT(edits_at("f(a);\ng(b);\nh(c);\n}\n}$0\n", original), ElementsAre(">}"));
}

TEST_F(Edits, TellWhatReplacedTheSameNameAndWhenARepeatIsComplete) {
  const std::string original = "f(p->old);\nx();\ng(p->old, 1);\n";
  at("f(p->fresh);\nx();\ng(p->$0, 1);\n", original);
  EXPECT_GT(evidence_of("fresh").replaced_the_same, 0);
  EXPECT_GT(evidence_of("fresh").passage_score[kInOtherEdits], kOn);
  EXPECT_GT(evidence_of("old").deleted_here, 0);
  EXPECT_GT(evidence_of("old").deleted_elsewhere, 0);
  EXPECT_EQ(position_.edit_features().repeat_ends_here, 0);
  EXPECT_GT(at("f(p->fresh);\nx();\ng(p->fresh$0, 1);\n", original).edit_features().repeat_ends_here, kOn);
}

TEST_F(Edits, ThatAreMadeUpLeadBackToTheText) {
  const std::string text = sample_source(1, 12);
  std::mt19937_64 random(3);
  size_t count = 0;
  for (int round = 0; round < 200; ++round) {
    const Episode episode = some_made_edits(text, random);
    ASSERT_EQ(apply_edits(episode.before, episode.edits), text);
    count += episode.edits.size();
  }
  EXPECT_GT(count, 300);
}

// Training has the finished text in the buffer, and the whole old text as the suffix. Serving has what a typist sends.
TEST_F(Edits, OfTrainingAreSeenAsServingSeesThem) {
  const std::string above = sample_source(5, 3) + "void f(int a, int b) {\n    use(a";
  const std::string middle = ");\n    keep(b);";
  const std::string below = "\n    use(b);\n}\n" + sample_source(6, 2);
  const std::string typed = "\n    if (a > b) {\n        use(b, a);\n    }";
  const Episode episode{
      above + middle + below,
      {{above.size(), above.size(), ", b"}, {above.size() + middle.size(), above.size() + middle.size(), typed}}};
  std::mt19937_64 random(0);
  ExampleMaker maker(common_, random);
  Buffer whole(index_, "");
  maker.add_episode(whole, episode, {.original = true});
  const Example example = maker.take(true).at(0);

  const std::vector<Token> tokens = lex(typed);
  const size_t first_row = example.rows.size() - tokens.size() - 1;
  for (size_t i = 0; i <= tokens.size(); ++i) {
    const Row& row = example.rows[first_row + i];
    const std::string snippet = above + ", b" + middle +
                                typed.substr(0, i < tokens.size() ? tokens[i].byte_offset : typed.size()) + "$0" +
                                below;
    ASSERT_EQ(bytes_of(at(snippet, episode.before).sequel_input()), bytes_of(row.sequel_input)) << i;
    EXPECT_EQ(row.sequel == Sequel::Done, i == tokens.size());
    if (i == tokens.size()) break;
    const Layout layout = buffer_.text_end().layout;
    ASSERT_EQ(bytes_of(at(snippet, episode.before, layout.starts_line).type_input(layout)), bytes_of(row.type_input))
        << i;
    const auto ranked = std::ranges::find(
        example.ranked, first_row + i, [](const RankedPosition& each) { return static_cast<size_t>(each.position); });
    if (ranked == example.ranked.end()) continue;
    std::set<std::string> served;
    for (const CandidateInput& input : describe(position_, nominate(position_, row.type, pool_)))
      served.insert(bytes_of(input.features));
    for (const CandidateInput& input :
         std::span(example.candidates).subspan(ranked->first_candidate, ranked->candidate_count))
      ASSERT_TRUE(served.contains(bytes_of(input.features))) << i;
  }
}

TEST(Sequels, FollowFromTheSpaceAndTheNextToken) {
  using enum Sequel;
  EXPECT_EQ(sequel_of("\r\n  ", TokenType::RightBrace), Closing);
  EXPECT_EQ(sequel_of("\r\n\r\n  ", TokenType::If), StatementApart);
  EXPECT_EQ(sequel_of("\n /* a */\n", TokenType::If), CommentBelow);
  EXPECT_EQ(sequel_of(" ", TokenType::End), DoneAfterBlanks);
  SequelProbabilities even{};
  even.fill(1.0F / kSequelCount);
  EXPECT_EQ(given_typed(even, "  ")[index_of(Space)], 0);
  EXPECT_FLOAT_EQ(given_typed(even, "\n  ")[index_of(Statement)], 0.2F);
}

}  // namespace
}  // namespace foresee
