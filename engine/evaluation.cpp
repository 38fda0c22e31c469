#include "engine/evaluation.hpp"

#include "engine/completion.hpp"
#include "project/parallel.hpp"

namespace foresee {
namespace {

std::vector<WordId> words_of(std::span<const Token> tokens) {
  std::vector<WordId> words;
  for (const Token& token : tokens) words.push_back(token.word);
  return words;
}

void calibrate(const Completion& completion, std::string_view truth, bool inside_word,
               std::array<Report::Bin, Report::kBins>& bins) {
  for (const Suggestion& suggestion : completion.suggestions) {
    if (inside_word && suggestion.typed.empty()) continue;
    Report::Bin& bin = bins[std::min(static_cast<int>(suggestion.probability * Report::kBins), Report::kBins - 1)];
    bin.claimed.add(suggestion.probability);
    bin.right.add(suggestion.text == truth);
  }
}

class FileJudge {
 public:
  FileJudge(Session& session, JudgedFile& file, Report& report, bool tokens_only)
      : session_(session), file_(file), report_(report), tokens_only_(tokens_only), tokens_(lex(file.text)) {
    ProjectView view(session.buffer().view().index(), file.path);
    roles_ = annotate({file.text, tokens_}, &view).roles;
  }

  size_t size() const { return tokens_.size(); }
  void judge(size_t index);

 private:
  void judge_parse(size_t index);
  void judge_name(size_t index, bool is_first);
  void judge_line(size_t index, const std::optional<LinePrediction>& line);
  void judge_typing(size_t index);
  void add(const char* figure, double hit) { report_.figures[figure].add(hit); }

  Session& session_;
  JudgedFile& file_;
  Report& report_;
  const bool tokens_only_;
  const std::vector<Token> tokens_;
  std::vector<Role> roles_;
  std::optional<Hypothesis> cursor_;
};

void FileJudge::judge(size_t index) {
  const Token& token = tokens_[index];
  const std::string_view truth = is_open(token.type) ? token.text(file_.text) : name_of(token.type);
  const Completion completion = complete_in(
      session_,
      {.prefix = std::string_view(file_.text).substr(0, token.byte_offset), .partial = false, .line = !tokens_only_});
  const auto type_rank =
      std::ranges::find(completion.types, name_of(token.type), &RankedType::type) - completion.types.begin() + 1;
  const auto found = std::ranges::find(completion.suggestions, truth, &Suggestion::text);
  const int rank =
      found == completion.suggestions.end() ? 0 : static_cast<int>(found - completion.suggestions.begin()) + 1;
  add("type@1", type_rank == 1 && !completion.types.empty());
  add("type@3", type_rank <= 3 && !completion.types.empty());
  add("token@1", rank == 1);
  add("mrr", rank == 0 ? 0 : 1.0 / rank);
  report_.by_type[std::string(name_of(token.type))].add(rank == 1);
  calibrate(completion, truth, false, report_.calibration);
  if (completion.suggestions.empty()) return;  // Text that the lexer reads in another way when it is cut here.
  cursor_ = session_.cursor();
  file_.verdicts.push_back(
      {token.byte_offset, token.length, rank, completion.suggestions[0].text, completion.suggestions[0].probability});
  if (rank != 1 && token.type != TokenType::Identifier) {
    report_
        .misses[is_open(token.type)             ? "a literal"
                : token.layout.gap == Gap::Line ? "a keyword or sign that starts a line"
                                                : "another keyword or sign"]
        .add(1);
  }
  if (token.type == TokenType::Identifier) judge_name(index, rank == 1);
  judge_parse(index);
  if (tokens_only_) return;
  judge_line(index, completion.line);
  if (token.type == TokenType::Identifier && token.length > 1) judge_typing(index);
}

void FileJudge::judge_parse(size_t index) {
  const Token& token = tokens_[index];
  const Position& position = session_.parsed(*cursor_, token.layout.starts_line);
  const CursorContext& context = position.context();
  add("legal", context.legal[index_of(token.type)]);
  add("legal_set_size", static_cast<double>(context.legal.count()) / 100);
  add("after_recovery", context.certainty == Certainty::Recovered);
  add("after_guess", context.certainty == Certainty::Guessed);
  const TokenType before = tokens_[index - 1].type;
  if (token.type != TokenType::Identifier || (before != TokenType::Dot && before != TokenType::Arrow)) return;
  add("struct_resolved", position.members().found);
  if (position.members().found) add("member_held", static_cast<bool>(position.symbol_of(token.word)));
}

void FileJudge::judge_name(size_t index, bool is_first) {
  const Token& token = tokens_[index];
  const std::string_view before = std::string_view(file_.text).substr(0, token.byte_offset);
  const Spacing spacing{token.layout, std::string(before.substr(tokens_[index - 1].end_offset()))};
  const std::vector<Choice>& choices = session_.ranking(*cursor_, spacing, token.type).choices;
  const auto rank = static_cast<size_t>(std::ranges::find(choices, token.word, &Choice::word) - choices.begin());
  const bool is_candidate = rank < choices.size();
  add("name@1", is_candidate && rank == 0);
  add("name@5", is_candidate && rank < 5);
  add("name_is_candidate", is_candidate);
  report_.by_role[roles_[index] == Role::Unknown ? "unknown" : std::string(name_of(roles_[index]))].add(is_candidate &&
                                                                                                        rank == 0);
  const Position& position = session_.parsed(*cursor_, token.layout.starts_line);
  const Buffer& buffer = position.buffer();
  const bool exists = is_candidate || buffer.uses_of(token.word).count > 0 ||
                      buffer.view().count_of(token.word).first > 0 || position.symbol_of(token.word);
  add("name_exists", exists);
  if (!is_first)
    report_.misses[is_candidate ? "a name that was ranked low"
                   : exists     ? "a name that was no candidate"
                                : "a new name"]
        .add(1);
}

void FileJudge::judge_line(size_t index, const std::optional<LinePrediction>& line) {
  size_t end = index + 1;
  while (end < tokens_.size() && tokens_[end].layout.gap != Gap::Line) ++end;
  const std::vector<WordId> rest = words_of(std::span(tokens_).subspan(index, end - index));
  // After `#include`, so that a header's name is one token.
  const std::string lead = takes_header(tokens_[index - 1].type) ? "#include "
                           : tokens_[index].layout.starts_line   ? ""
                                                                 : "; ";
  const auto read = [&](const std::string& text) {
    return words_of(std::span<const Token>(lex(lead + text)).subspan(lead.empty() ? 0 : 1));
  };
  add("line", line && read(line->text) == rest);
  add("shown", line && !line->ghost.empty());
  if (!line || line->ghost.empty()) return;
  const std::vector<WordId> ghost = read(line->ghost);
  add("right", ghost.size() <= rest.size() && std::equal(ghost.begin(), ghost.end(), rest.begin()));
  add("ghost_tokens", static_cast<double>(ghost.size()) / 100);
}

void FileJudge::judge_typing(size_t index) {
  const Token& token = tokens_[index];
  const size_t typed = 1 + index % std::min<size_t>(token.length - 1, 6);
  const Completion completion =
      complete_in(session_, {.prefix = std::string_view(file_.text).substr(0, token.byte_offset + typed)});
  add("half_typed@1", !completion.suggestions.empty() && completion.suggestions[0].text == token.text(file_.text));
  calibrate(completion, token.text(file_.text), true, report_.typed_calibration);
}

void add_to(Report& sum, const Report& part) {
  for (const auto table : {&Report::figures, &Report::by_type, &Report::by_role, &Report::misses}) {
    for (const auto& [name, rate] : part.*table) (sum.*table)[name] += rate;
  }
  for (const auto bins : {&Report::calibration, &Report::typed_calibration}) {
    for (int bin = 0; bin < Report::kBins; ++bin) {
      (sum.*bins)[bin].claimed += (part.*bins)[bin].claimed;
      (sum.*bins)[bin].right += (part.*bins)[bin].right;
    }
  }
}

}  // namespace

Report evaluate(const std::shared_ptr<const Predictor>& predictor, std::span<const Codebase> codebases,
                std::span<const HeldOutFile> files, const EvaluationOptions& options) {
  std::vector<HeldOutFile> ordered(files.begin(), files.end());
  std::ranges::sort(ordered, {}, [](const HeldOutFile& held) { return std::pair(held.codebase, held.file.path); });
  Report report;
  size_t total = 0;
  std::vector<size_t> starts;
  for (const HeldOutFile& held : ordered) {
    starts.push_back(total);
    total += lex(report.files.emplace_back(held.file.path, codebases[held.codebase].storage->read(held.file.path)).text)
                 .size();
  }
  const double stride =
      options.positions == 0 ? 1 : std::max(1.0, static_cast<double>(total) / static_cast<double>(options.positions));
  // Files that share an index are judged side by side.
  std::vector<Report> parts(ordered.size());
  for (size_t first = 0, end = 0; first < ordered.size(); first = end) {
    const std::shared_ptr<const Index> index = index_near(codebases[ordered[first].codebase], ordered[first].file.path);
    while (end < ordered.size() && ordered[end].codebase == ordered[first].codebase &&
           index->is_ready_near(ordered[end].file.path))
      ++end;
    parallel_for(end - first, core_count(), [&](size_t offset) {
      const size_t number = first + offset;
      Session session(predictor, index, ordered[number].file.path);
      FileJudge judge(session, report.files[number], parts[number], options.tokens_only);
      const auto turn_of = [&](size_t token) {
        return static_cast<size_t>(static_cast<double>(starts[number] + token) / stride);
      };
      for (size_t token = 1; token < judge.size(); ++token) {
        if (turn_of(token) != turn_of(token - 1)) judge.judge(token);
      }
    });
  }
  for (const Report& part : parts) add_to(report, part);
  for (auto& [cause, rate] : report.misses) rate.count = report.figures["token@1"].count;
  return report;
}

}  // namespace foresee
