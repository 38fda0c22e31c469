#include <gmock/gmock.h>

#include <cstring>

#include "features/candidates.hpp"
#include "features/describers.hpp"
#include "features/sampler.hpp"
#include "project/corpus.hpp"
#include "project/walker.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

using testing::Contains;
using testing::Not;
using testing::UnorderedElementsAre;

template <typename Input>
std::string bytes_of(const Input& input) {
  return {reinterpret_cast<const char*>(&input), sizeof input};
}

class Features : public testing::Test {
 protected:
  std::shared_ptr<const Index> index() const { return index_near(open_codebase(folder_.path(), {}), ""); }

  // Of a snippet that is main.c, where $0 marks the cursor.
  std::map<std::string, CandidateFeatures> described_at(const std::string& snippet, TokenType type) {
    const size_t cursor = snippet.find("$0");
    Buffer buffer(index(), folder_.path("main.c"));
    buffer.set_text(snippet.substr(0, cursor));
    buffer.seek(buffer.all_tokens().size());
    const Suffix below(snippet.substr(cursor + 2));
    position_.parse(buffer, &below, buffer.text_end().layout.starts_line);
    position_.gather();
    std::map<std::string, CandidateFeatures> described;
    for (const Candidate* candidate : nominate(position_, type, pool_))
      described.emplace(candidate->text, describe(position_, {&candidate, 1})[0].features);
    return described;
  }

  std::vector<std::string> candidates_at(const std::string& snippet, TokenType type = TokenType::Identifier) {
    std::vector<std::string> texts;
    for (const auto& [text, features] : described_at(snippet, type)) texts.push_back(text);
    return texts;
  }

  CandidateFeatures features_at(const std::string& snippet, const std::string& name) {
    return described_at(snippet, TokenType::Identifier).at(name);
  }

  Example retyped(Buffer& buffer, Suffix* below, size_t first) const {
    std::mt19937_64 random(0);
    ExampleMaker maker(common_, random);
    maker.add_retyping(buffer, below, first, std::min(first + kWindowTokens, buffer.all_tokens().size()));
    return maker.take(true).at(0);
  }

  ScratchFolder folder_;
  CommonWords common_;
  Position position_{common_};
  Pool pool_;
};

// Training has the whole file in the buffer and in the index. Serving has the text before the cursor, and here an
// index that never saw the file. Any difference is drift, or a feature that sees the answer.
class FeaturesOfTraining : public Features, public testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(WithTheTextBelow, FeaturesOfTraining, testing::Bool());

TEST_P(FeaturesOfTraining, EqualThoseOfServing) {
  const std::string text = sample_source(2, 6) + "#define ONCE(x) x + 1\nint only_here = ONCE(2);\n";
  folder_.write("a.c", sample_source(1, 8));
  folder_.write("z.c", sample_source(3, 8));
  const std::shared_ptr<const Index> without_file = index();
  Buffer whole(index_near(open_codebase((folder_.write("main.c", text), folder_.path()), {}), ""),
               folder_.path("main.c"));
  whole.set_text(text);
  const std::span<const Token> tokens = whole.all_tokens();
  const size_t first = GetParam() ? 60 : tokens.size() - kWindowTokens;
  Suffix all_below(text);
  const Example example = retyped(whole, GetParam() ? &all_below : nullptr, first);

  auto ranked = example.ranked.begin();
  for (size_t i = 0; i < kWindowTokens; ++i) {
    const Token& token = tokens[first + i];
    Buffer cut(without_file, folder_.path("main.c"));
    cut.set_text(text.substr(0, token.byte_offset));
    cut.seek(first + i);
    const Spacing spacing = spacing_before(cut, first + i);
    const auto below_from = [&](size_t offset) {
      return GetParam() ? std::make_unique<Suffix>(text.substr(text.find('\n', offset))) : nullptr;
    };
    // The gap is asked for at the end of the last token, and the type at the start of the next.
    std::unique_ptr<Suffix> below = below_from(tokens[first + i - 1].end_offset());
    position_.parse(cut, below.get(), false);
    position_.gather();
    ASSERT_EQ(bytes_of(position_.gap_input()), bytes_of(example.rows[i].gap_input)) << i;
    below = below_from(token.byte_offset);
    position_.parse(cut, below.get(), spacing.layout.starts_line);
    position_.gather();
    ASSERT_EQ(bytes_of(position_.type_input(spacing.layout)), bytes_of(example.rows[i].type_input)) << i;
    if (ranked == example.ranked.end() || std::cmp_not_equal(ranked->position, i)) continue;
    std::set<std::string> served;
    for (const CandidateInput& input : describe(position_, nominate(position_, token.type, pool_)))
      served.insert(bytes_of(input.features));
    for (uint32_t number = 0; number < ranked->candidate_count; ++number) {
      ASSERT_TRUE(served.contains(bytes_of(example.candidates[ranked->first_candidate + number].features))) << i;
    }
    ++ranked;
  }
  EXPECT_EQ(ranked, example.ranked.end());
}

TEST_F(Features, FromACorpusEqualThoseFromItsFolder) {
  for (unsigned seed = 0; seed < 4; ++seed) folder_.write(std::to_string(seed) + ".c", sample_source(seed, 10));
  const std::vector<Codebase> codebases = {open_codebase(folder_.path(), {})};
  write_corpus(codebases, folder_.path("all.corpus"));
  const Dataset from_folder(codebases, 1);
  const Dataset from_corpus(read_corpus(folder_.path("all.corpus")), 1);
  Sampler first(from_folder, common_, {.seed = 3});
  Sampler second(from_corpus, common_, {.seed = 3});
  for (int round = 0; round < 30; ++round) {
    const auto features_of = [](const Example& example) {
      std::string bytes;
      for (const Row& row : example.rows) bytes += bytes_of(row.type_input);
      for (const CandidateInput& input : example.candidates) bytes += bytes_of(input.features);
      return bytes;
    };
    ASSERT_TRUE(features_of(first.next()) == features_of(second.next()));
  }
}

TEST_F(Features, OfferOnlyMembersOfAKnownStruct) {
  EXPECT_THAT(candidates_at("struct a { int x, y; }; struct b { int z; } *q; int f(struct a *p) { return q->z + p->$0"),
              UnorderedElementsAre("x", "y"));
}

TEST_F(Features, LeaveOutTheSavedCopy) {
  folder_.write("main.c", "int f(void) { return stale_name; }");
  folder_.write("other.c", "int g(void) { return fresh_name; }");
  const std::vector<std::string> names = candidates_at("int f(void) { return $0");
  EXPECT_THAT(names, Contains("fresh_name"));
  EXPECT_THAT(names, Not(Contains("stale_name")));
}

TEST_F(Features, CoinWordsByAnalogy) {
  EXPECT_THAT(candidates_at("void f(void) {\n  width = GET_WIDTH(box);\n  height = $0"), Contains("GET_HEIGHT"));
  EXPECT_THAT(candidates_at("int a[] = { 0x08, 0x0c, 0x10, $0", TokenType::Number), Contains("0x14"));
}

TEST_F(Features, FindLabelsBelowTheCursor) {
  EXPECT_THAT(candidates_at("void f(void) {\n  goto $0\n  work();\ncleanup:\n  return;\n}"), Contains("cleanup"));
}

TEST_F(Features, GiveNoWeightToCopiesGeneratedFilesAndTables) {
  std::string table = "int t[] = {";
  for (int i = 0; i < 100; ++i) table += std::to_string(i) + ",";
  folder_.write("a.c", sample_source(1, 3));
  folder_.write("b_copy.c", "/* Another licence. */" + sample_source(1, 3));
  folder_.write("c_generated.c", "/* DO NOT EDIT */" + sample_source(2, 3));
  folder_.write("d_table.c", table + "};");
  EXPECT_THAT(Dataset({open_codebase(folder_.path(), {})}, 1).weights(0),
              testing::ElementsAre(testing::Gt(0), 0, 0, 0));
}

TEST_F(Features, KeepStringsOutOfWhatAModelStores) {
  std::vector<Codebase> codebases;
  for (const std::string name : {"a", "b", "c"}) {
    folder_.write(name + "/main.c", "void f(void) { log_in(\"hunter2\", only_" + name + "); }");
    codebases.push_back(open_codebase(folder_.path(name), {}));
  }
  const std::string spellings = CommonWords::gather(codebases, 1).spellings();
  EXPECT_THAT(spellings, testing::HasSubstr("log_in"));
  EXPECT_THAT(spellings, Not(testing::ContainsRegex("hunter2|only_")));

  const auto rows_learnt_from = [&](const std::string& secret) {
    Buffer buffer(index(), folder_.path("main.c"));
    buffer.set_text("void f(int n) { print(\"%d" + secret + "%d\", n, n); n = \"" + secret + "\"[n]; }");
    const Example example = retyped(buffer, nullptr, 0);
    std::set<WordParts> rows;
    for (const Row& row : example.rows) rows.insert(row.token.word);
    for (const Row& row : example.rows) rows.insert(row.type_input.topics.begin(), row.type_input.topics.end());
    for (const CandidateInput& input : example.candidates) rows.insert(input.word);
    return rows;
  };
  EXPECT_EQ(rows_learnt_from("hunter2"), rows_learnt_from("letmein"));
}

TEST_F(Features, CountThePartsOfOneTreeAsOneCodebase) {
  std::vector<Codebase> codebases;
  for (const std::string name : {"tree/a", "tree/b", "tree/c", "x", "y"}) {
    const bool in_tree = name.starts_with("tree");
    folder_.write(name + "/main.c", in_tree ? "void f(void) { printk(); }" : "void f(void) {}");
    codebases.push_back(open_codebase(folder_.path(name), std::vector(in_tree ? 1 : 0, folder_.path("tree"))));
  }
  EXPECT_THAT(CommonWords::gather(codebases, 1).spellings(), testing::EndsWith(" f\n"));
  EXPECT_EQ(CommonWords::gather(codebases, 1).lexicon().entries().size(), 1);
}

TEST_F(Features, NoteWhatFollowedARecentNameElsewhere) {
  folder_.write("other.c", "void g(int a, int b) { grab(a); a += b * 2; b--; if (b) a++; release(a); }\n");
  const std::string prefix = "void h(void) { other(); }\nvoid f(int x) { grab(x); use(x); more(x); $0";
  const auto strength_of = [&](const std::string& name) {
    return features_at(prefix, name).evidence.associations[kInProject].strongest;
  };
  EXPECT_GT(strength_of("release"), 0);
  EXPECT_EQ(strength_of("other"), 0);
}

TEST_F(Features, NoteWhatACallNeedsAndAStructHolds) {
  const std::string types =
      "struct log; struct disk; struct conn { struct log *log; };\n"
      "void shut(struct conn *c); void spin(struct disk *d); void say(struct log *to);\n"
      "void f(struct conn *c, int n) { ";
  EXPECT_GT(features_at(types + "$0", "shut").parameter_types_at_hand, 0);
  EXPECT_EQ(features_at(types + "$0", "spin").parameter_type_lacking, kOn);
  EXPECT_EQ(features_at(types + "say($0", "c").has_member_of_wanted_type, kOn);
  EXPECT_EQ(features_at(types + "spin($0", "c").has_member_of_wanted_type, 0);
}

}  // namespace
}  // namespace foresee
