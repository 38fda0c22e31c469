// Keeps docs/grammar.ebnf honest: programs derived from it must parse with no guess and no recovery.
#include <map>
#include <regex>

#include "tests/support/scratch.hpp"
#include "tests/syntax/parsing.hpp"

namespace foresee {
namespace {

class Ebnf {
 public:
  Ebnf() {
    const std::string text = read_file(FORESEE_SOURCE_DIR "/docs/grammar.ebnf");
    const std::regex piece(R"re(\(\*[^*]*\*\)|"[^"]+"|\? [\w ]+ \?|\w+|[()[\]{}|;])re");
    for (auto match = std::sregex_iterator(text.begin(), text.end(), piece); match != std::sregex_iterator(); ++match) {
      if (!match->str().starts_with("(*")) pieces_.push_back(match->str());
    }
    while (at_ < pieces_.size()) {
      const std::string name = pieces_[at_];
      ++at_;
      rules_[name] = read_choice();
    }
  }

  std::string derive(std::mt19937& random) {
    std::string text = "typedef int word_t;\n";
    for (int item = 0; item < 3; ++item) derive(rules_.at("file"), random, 0, text);
    return text;
  }

  size_t unused_rules() const { return rules_.size() - 1 - used_.size(); }

 private:
  struct Term {
    char kind = 's';  // A symbol, a choice '|', or a sequence that occurs once '(', perhaps '[', or any times '{'.
    std::string symbol;
    std::vector<Term> parts;
  };

  // Reads the piece that closes it too.
  Term read_choice() {
    Term choice{'|', {}, {{'('}}};
    for (std::string piece; (piece = pieces_.at(at_++)).find_first_of(")]};") != 0;) {
      if (piece == "|") {
        choice.parts.push_back({'('});
      } else {
        choice.parts.back().parts.push_back(piece.find_first_of("([{") == 0 ? Term{piece[0], {}, {read_choice()}}
                                                                            : Term{'s', piece});
      }
    }
    return choice;
  }

  // Deep down it takes first alternatives and skips what is optional, which always ends.
  void derive(const Term& term, std::mt19937& random, int depth, std::string& text) {
    static const std::map<std::string, std::string> kSamples = {
        {"? typedef name ?", "word_t"}, {"? number ?", "4"},     {"? string ?", "\"a.h\""},
        {"? character ?", "'c'"},       {"? header ?", "<a.h>"}, {"? newline ?", "\n"}};
    const bool winds_down = static_cast<int>(random() % 22) < depth;
    if (term.kind == '|') return derive(term.parts[winds_down ? 0 : random() % term.parts.size()], random, depth, text);
    if (term.kind != 's') {
      size_t times = term.kind == '(' ? 1 : 0;
      if (term.kind != '(' && !winds_down) times += random() % (term.kind == '[' || depth > 4 ? 2 : 3);
      for (; times > 0; --times) {
        for (const Term& part : term.parts) derive(part, random, depth, text);
      }
    } else if (rules_.contains(term.symbol)) {
      used_[term.symbol] = true;
      derive(rules_.at(term.symbol), random, depth + 1, text);
    } else if (term.symbol == "? name ?") {
      text += "name" + std::to_string(random() % 4) + " ";
    } else {
      text += (term.symbol[0] == '"' ? term.symbol.substr(1, term.symbol.size() - 2) : kSamples.at(term.symbol)) + " ";
    }
  }

  std::vector<std::string> pieces_;
  size_t at_ = 0;
  std::map<std::string, Term> rules_;
  std::map<std::string, bool> used_;
};

TEST(Grammar, EveryDerivedTokenIsLegalWhereItStands) {
  Ebnf grammar;
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const std::string text = "int name0, name1, name2, name3;\n" + grammar.derive(random);
    const std::vector<Token> tokens = lex(text);
    if (tokens.size() > 2000) continue;
    Parser parser;
    for (size_t i = 0; i <= tokens.size(); ++i) {
      const CursorContext& context =
          parser.analyse({text, std::span(tokens).first(i)}, i == tokens.size() || tokens[i].layout.starts_line);
      const bool is_fine = i == tokens.size() ? context.depth == 0 : context.legal[index_of(tokens[i].type)];
      const size_t offset = i == tokens.size() ? text.size() : tokens[i].byte_offset;
      if (is_fine && context.certainty != Certainty::Recovered) continue;
      ADD_FAILURE() << text.substr(offset - std::min<size_t>(offset, 90), std::min<size_t>(offset, 90)) << "$0"
                    << text.substr(offset, 20);
      break;
    }
  }
  EXPECT_EQ(grammar.unused_rules(), 0);
}

TEST(Grammar, ResumingEqualsStartingOverOnBrokenText) {
  Ebnf grammar;
  std::mt19937 random(2);
  Parser resumed;
  std::string text = grammar.derive(random);
  std::vector<Token> tokens;
  for (int round = 0; round < 1500; ++round) {
    const std::string other = grammar.derive(random);
    text = text.substr(0, text.size() - random() % std::min<size_t>(text.size(), round % 50 == 0 ? 4000 : 60)) +
           other.substr(random() % other.size(), 40);
    const std::vector<Token> edited = lex(text);
    resumed.forget_from(std::ranges::mismatch(tokens, edited).in1 - tokens.begin());
    tokens = edited;
    Parser fresh;
    const CursorContext& got = resumed.analyse({text, tokens}, false);
    const CursorContext& wanted = fresh.analyse({text, tokens}, false);
    ASSERT_EQ(std::tuple(got.legal, got.slot, got.certainty, got.depth, got.scope.locals, got.scope.file->size(),
                         got.want.type),
              std::tuple(wanted.legal, wanted.slot, wanted.certainty, wanted.depth, wanted.scope.locals,
                         wanted.scope.file->size(), wanted.want.type))
        << text;
  }
}

}  // namespace
}  // namespace foresee
