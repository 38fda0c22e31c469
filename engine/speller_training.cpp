#include "engine/speller_training.hpp"

#include <absl/strings/match.h>

#include "engine/spelling.hpp"
#include "project/parallel.hpp"

namespace foresee {
namespace {

using enum SpeltKind;

// A comment, a string or a name in the text that the edits lead to.
struct Piece {
  SpeltKind kind;
  size_t begin, end;
};

// Most names are uses of those that the ranker knows, and they teach little for what they cost.
bool is_worth_learning(TokenType before, std::mt19937_64& random) {
  const bool may_declare = before == TokenType::Identifier || before == TokenType::Star ||
                           before == TokenType::HashDefine || (is_keyword(before) && before != TokenType::Return);
  return random() % (may_declare ? 2 : 24) == 0;
}

// Those that are safe to learn.
std::vector<Piece> pieces_of(const std::string& text, const Index& index, std::mt19937_64& random) {
  const std::vector<Token> tokens = lex(text);
  const SecretClues clues = find_secret_clues(text, tokens);
  absl::flat_hash_set<WordId> secrets = secrets_among({&clues, 1});
  for (const auto& shard : index.shards) secrets.merge(shard->statistics->secrets_with(clues));
  std::vector<std::string_view> secret_texts;
  for (const Token& token : tokens) {
    if (secrets.contains(token.word)) secret_texts.push_back(content_of(token.text(text)));
  }
  std::string harmless = text;
  blank_out(harmless, secret_texts);

  std::vector<Piece> pieces;
  const auto add = [&](SpeltKind kind, size_t begin, size_t end) {
    if (harmless.compare(begin, end - begin, text, begin, end - begin) == 0) pieces.push_back({kind, begin, end});
  };
  size_t gap = 0;
  TokenType before = TokenType::End;
  for (const Token& token : tokens) {
    while (token.layout.after_comment && (gap = text.find('/', gap)) < token.byte_offset) {
      const size_t end = gap + comment_length(std::string_view(text).substr(gap, token.byte_offset - gap));
      add(text[gap + 1] == '/' ? LineComment : BlockComment, gap, end);
      gap = end;
    }
    gap = token.end_offset();
    if (token.type == TokenType::Identifier && is_worth_learning(before, random)) add(Name, token.byte_offset, gap);
    if (token.type == TokenType::String && !secrets.contains(token.word)) add(String, token.byte_offset, gap);
    before = token.type;
  }
  return pieces;
}

class SampleMaker {
 public:
  SampleMaker(const Scene& scene, const std::shared_ptr<const Predictor>& predictor, std::mt19937_64& random)
      : scene_(scene), session_(predictor, index_to_see(scene, random), scene.path), random_(random) {}

  std::vector<SpellerSample> watch();

 private:
  void watch_piece(const Piece& piece, size_t edit_begin, size_t edit_end, std::string_view suffix);

  const Scene& scene_;
  Session session_;
  std::mt19937_64& random_;
  const std::string after_ = apply_edits(scene_.episode.before, scene_.episode.edits);
  // Some clients send no original.
  const std::string_view original_ = random_() % 6 == 0 ? std::string_view() : scene_.episode.before;
  std::vector<SpellerSample> samples_;
};

std::vector<SpellerSample> SampleMaker::watch() {
  const std::vector<Piece> pieces = pieces_of(after_, *scene_.index, random_);
  size_t shift = 0;  // It may wrap around, as does what it is added to.
  for (const TextEdit& edit : scene_.episode.edits) {
    const size_t begin = edit.begin + shift, end = begin + edit.text.size();
    for (auto piece = std::ranges::upper_bound(pieces, begin, {}, &Piece::end);
         piece != pieces.end() && piece->begin < end; ++piece)
      watch_piece(*piece, begin, end, std::string_view(scene_.episode.before).substr(edit.end));
    shift = end - edit.end;
  }
  return std::move(samples_);
}

void SampleMaker::watch_piece(const Piece& piece, size_t edit_begin, size_t edit_end, std::string_view suffix) {
  constexpr size_t kMostBytes = 600;
  constexpr float kWorthSpelling = 0.05F;
  const std::string_view text = after_;
  const size_t opened = piece.kind == Name     ? piece.begin
                        : piece.kind == String ? text.find('"', piece.begin) + 1
                                               : piece.begin + 2;
  const size_t first = piece.kind == Name ? opened : std::max(opened, edit_begin);
  const size_t last = std::min({piece.end, edit_end, first + kMostBytes});
  if (first > last || (piece.kind == Name && (first < edit_begin || last < piece.end))) return;
  const bool is_comment = piece.kind < String;
  const std::string_view own = text.substr(piece.begin, piece.end - piece.begin);
  const std::string harmless = is_comment ? harmless_part_of(own) : std::string(own);
  if (harmless.empty()) return;

  session_.set_text(text.substr(0, first), suffix, original_);
  const std::optional<Unfinished> unfinished =
      piece.kind != Name ? unfinished_prose(session_)
                         : Unfinished{Name, session_.cursor(),
                                      spacing_before(session_.buffer(), session_.buffer().all_tokens().size())};
  if (!unfinished || unfinished->kind != piece.kind) return;
  Spelling spelling = spelling_of(*unfinished, session_, unfinished->typed);
  // A model that borrows the speller has another trunk.
  const auto state =
      random_() % 6 == 0 ? nullptr : std::make_shared<const std::vector<float>>(session_.output(unfinished->before));
  const bool has_end = last == piece.end ? piece.kind == Name || piece.kind == LineComment : last == edit_end;
  for (size_t at = first; at < last + (has_end ? 1 : 0); ++at) {
    const char byte = at < last ? text[at] : piece.kind == String && suffix.starts_with('"') ? '"' : kEndSymbol;
    if (byte == '\r') continue;
    const bool is_hidden = at < last && harmless[at - piece.begin] != byte;
    if (!is_hidden && (piece.kind != Name || spelling.unknown_share() >= kWorthSpelling || random_() % 4 == 0))
      samples_.push_back({spelling.input(), state, static_cast<uint8_t>(symbol_of(piece.kind, byte))});
    spelling.push(byte);
  }
}

// From the end of one function to the end of another, around a place.
Episode passage_of(const std::string& text, size_t place, size_t bytes) {
  const size_t above = text.rfind("\n}", place);
  const size_t begin = above == std::string::npos ? 0 : above + 2;
  const size_t below = text.find("\n}", begin + bytes);
  const size_t end = below == std::string::npos ? text.size() : below + 2;
  return {text.substr(0, begin) + text.substr(end), {{begin, begin, text.substr(begin, end - begin)}}};
}

// The comments that describe parameters or close an #if, each written with the code below it in place. A passage has
// nothing below, and commits have few of them.
Episode boilerplate_of(const std::string& text, size_t place) {
  constexpr size_t kMostComments = 6;
  const std::vector<Token> tokens = lex(text);
  Episode episode;
  size_t copied = 0;
  for (size_t i = 1; i <= tokens.size() && episode.edits.size() < kMostComments; ++i) {
    const size_t gap = tokens[i - 1].end_offset(), end = i < tokens.size() ? tokens[i].byte_offset : text.size();
    const std::string_view space = absl::StripTrailingAsciiWhitespace(std::string_view(text).substr(gap, end - gap));
    const bool follows_branch = tokens[i - 1].type == TokenType::HashEndif || tokens[i - 1].type == TokenType::HashElse;
    if (gap < place || !(follows_branch ? !space.empty() : absl::StrContains(space, "param"))) continue;
    episode.before.append(text, copied, gap - copied);
    episode.edits.push_back({episode.before.size(), episode.before.size(), std::string(space)});
    copied = gap + space.size();
  }
  episode.before.append(text, copied);
  return episode;
}

// Commits alone write too little prose for what it costs to open their files, so more of those files is typed back.
void add_made_scenes(std::vector<Scene>& scenes, std::mt19937_64& random) {
  constexpr size_t kPassageBytes = 12'000;
  const size_t count = scenes.size();
  for (size_t turn = 0; count > 0 && turn < 8 + count; ++turn) {
    Scene scene = scenes[random() % count];
    const std::string text = apply_edits(scene.episode.before, scene.episode.edits);
    const size_t place = random() % (text.size() + 1);
    scene.episode = turn % 3 == 0 ? passage_of(text, place, kPassageBytes) : boilerplate_of(text, place / 2);
    if (!scene.episode.edits.empty()) scenes.push_back(std::move(scene));
  }
}

}  // namespace

std::vector<SpellerSample> speller_samples_of(const Scene& scene, const std::shared_ptr<const Predictor>& predictor,
                                              std::mt19937_64& random) {
  return SampleMaker(scene, predictor, random).watch();
}

void train_speller(Model& model, const Dataset& dataset, const TrainingOptions& options) {
  constexpr size_t kScenesOfIndex = 40;
  constexpr int kMostEmptyDraws = 16;
  const std::shared_ptr<const Predictor> predictor = predictor_of(model);
  std::vector<std::mt19937_64> randoms;
  randoms.reserve(options.threads);
  for (int thread = 0; thread < options.threads; ++thread) randoms.emplace_back(options.seed * 1000 + thread);
  const auto draw = [&] {
    std::vector<std::vector<SpellerSample>> parts(randoms.size());
    parallel_for(parts.size(), options.threads, [&](size_t part) {
      for (int attempt = 0; attempt < kMostEmptyDraws && parts[part].empty(); ++attempt) {
        std::vector<Scene> scenes = draw_scenes(dataset, kScenesOfIndex, randoms[part]);
        add_made_scenes(scenes, randoms[part]);
        for (const Scene& scene : scenes)
          std::ranges::move(speller_samples_of(scene, predictor, randoms[part]), std::back_inserter(parts[part]));
      }
    });
    for (std::vector<SpellerSample>& part : std::span(parts).subspan(1))
      std::ranges::move(part, std::back_inserter(parts[0]));
    return std::move(parts[0]);
  };
  fit_speller(model, draw, options);
}

}  // namespace foresee
