#include "project/statistics.hpp"

#include "project/parallel.hpp"

namespace foresee {
namespace {

// Longer lists cost time at every keystroke, and their tails are all but never right.
constexpr size_t kMostFollowers = 96;

// A table looks at a key's top bits, which in a word's id hold its type.
uint32_t key_of_name(WordId name) { return hash_pair(name, 0); }

// No literal has this text.
WordId stand_in_for(WordId secret) { return word_id(type_of(secret), "secret"); }

}  // namespace

CountedFile::CountedFile(std::string_view text, std::span<const Token> tokens)
    : clues(find_secret_clues(text, tokens)), prose(prose_of(text, tokens)) {
  words.reserve(tokens.size());
  gaps.reserve(tokens.size());
  for (const Token& token : tokens) {
    words.push_back(token.word);
    gaps.push_back(token.layout.gap);
  }
  for (const uint32_t index : clues.secret_tokens) words[index] = stand_in_for(words[index]);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (words[i] == token.word && is_suggestible(token.type, token.text(text)))
      lexicon.add(token.word, token.text(text));
  }
}

std::vector<KeyedFollower> count_followers(std::span<const uint32_t> keys, const WordId* words, const Gap* gaps) {
  std::vector<uint64_t> sightings;
  sightings.reserve(keys.size() * 3 / 2);
  for (size_t i = 0; i < keys.size(); ++i) {
    sightings.push_back(pack_sighting(keys[i], Follower::of_type(type_of(words[i]), gaps[i])));
    if (words[i] >= kFirstOpenWord) sightings.push_back(pack_sighting(keys[i], words[i]));
  }
  return count_sightings(sightings);
}

KeyColumns key_columns(const WordId* words, const Gap* gaps, std::span<const uint32_t> file_starts, int threads) {
  KeyColumns columns;
  for (std::vector<uint32_t>& column : columns) column.resize(file_starts.back());
  parallel_for(file_starts.size() - 1, threads, [&](size_t file) {
    const uint32_t start = file_starts[file];
    for_each_context({words + start, words + file_starts[file + 1]}, gaps + start,
                     [&](size_t i, const ContextKeys& keys) {
                       for (int context = 0; context < kContextCount; ++context)
                         columns[context][start + i] = keys[context];
                     });
  });
  return columns;
}

Statistics::Statistics(std::vector<CountedFile> files, int threads) {
  std::vector<SecretClues> clues;
  clues.reserve(files.size());
  std::vector<std::vector<ProsePiece>> prose;
  prose.reserve(files.size());
  for (CountedFile& file : files) {
    std::ranges::copy(file.clues.slots, std::back_inserter(secret_slots_.slots));
    clues.push_back(std::move(file.clues));
    prose.push_back(std::move(file.prose));
  }
  secrets_ = secrets_among(std::exchange(clues, {}));
  const auto is_secret = [&](WordId word) {
    return word >= kFirstOpenWord && !is_name(word) && secrets_.contains(word);
  };

  file_starts_.push_back(0);
  for (CountedFile& file : files) {
    if (file_starts_.back() + file.words.size() > PlaceTable::kMostPlaces) file = {};
    file_starts_.push_back(file_starts_.back() + static_cast<uint32_t>(file.words.size()));
  }
  stream_.reserve(file_starts_.back());
  for (CountedFile& file : files) {
    for (size_t i = 0; i < file.words.size(); ++i)
      stream_.push(is_secret(file.words[i]) ? stand_in_for(file.words[i]) : file.words[i], file.gaps[i]);
    for (const Lexicon::Entry& entry : file.lexicon.entries()) {
      if (!is_secret(entry.word)) lexicon_.add(entry.word, file.lexicon.text_of(entry), entry.count);
    }
    file = {};
  }
  KeyColumns keys = key_columns(stream_.words(), stream_.gaps(), file_starts_, threads);
  // The large tables first, so that the threads finish together.
  parallel_for(kContextCount + 3, threads, [&](size_t job) {
    // By now the keys have been freed, so this adds nothing to the peak of memory.
    if (job == kContextCount + 2) return index_prose(std::exchange(prose, {}));
    if (job == kContextCount) return index_subwords();
    if (job > kContextCount) return index_uses();
    const auto context = static_cast<Context>(kContextCount - 1 - job);
    std::vector<uint32_t> column = std::move(keys[context]);
    const auto* placed = std::ranges::find(kPlacedContexts, context);
    if (placed != kPlacedContexts.end()) places_[placed - kPlacedContexts.begin()] = PlaceTable(column);
    if (context >= kCountedContexts) return;
    const std::vector<KeyedFollower> counted = count_followers(column, stream_.words(), stream_.gaps());
    column = std::vector<uint32_t>();
    followers_[context] = {counted, kMostFollowers};
  });
}

void Statistics::index_prose(std::span<const std::vector<ProsePiece>> files) { prose_ = Prose(files, secrets_); }

void Statistics::index_subwords() {
  std::vector<uint64_t> sightings;
  for (const Lexicon::Entry& entry : lexicon_.entries()) {
    if (!is_name(entry.word)) continue;
    for_each_subword(lexicon_.text_of(entry),
                     [&](uint32_t subword) { sightings.push_back(pack_sighting(subword, entry.word)); });
  }
  // All count alike: picking the frequent ones would favour those that a file which is left out uses.
  std::vector<KeyedFollower> names = count_sightings(sightings);
  names_by_subword_ = {names, kMostNamesOfSubword};
}

void Statistics::index_uses() {
  std::vector<uint32_t> keys(stream_.size());
  std::transform(stream_.words(), stream_.words() + keys.size(), keys.begin(),
                 [](WordId word) { return is_name(word) ? key_of_name(word) : PlaceTable::kNoKey; });
  uses_ = PlaceTable(keys);
}

void Statistics::find_uses(WordId name, const LeftOut& left_out, size_t most, std::vector<uint32_t>& places) const {
  uses_.find_near(key_of_name(name), left_out.begin, left_out.end, most, places);
  std::erase_if(places, [&](uint32_t place) { return stream_.words()[place] != name; });
}

LeftOut Statistics::leave_out(size_t file, bool present) const {
  LeftOut left_out;
  place(file, present, left_out);
  if (!present) return left_out;
  const WordId* const words = stream_.words() + left_out.begin;
  const Gap* const gaps = stream_.gaps() + left_out.begin;
  const std::array<uint32_t, 2> bounds = {0, left_out.end - left_out.begin};
  const KeyColumns keys = key_columns(words, gaps, bounds, 1);
  for (int context = 0; context < kCountedContexts; ++context) {
    left_out.followers[context] = {count_followers(keys[context], words, gaps), SIZE_MAX};
  }
  for (const WordId word : std::span(words, bounds[1])) {
    if (word >= kFirstOpenWord) ++left_out.counts[word];
  }
  return left_out;
}

void Statistics::place(size_t file, bool present, LeftOut& left_out) const {
  const size_t next = present ? file + 1 : file;
  left_out.begin = file_starts_[file];
  left_out.end = file_starts_[next];
  left_out.prose = {prose_.start_of(file), prose_.start_of(next)};
  left_out.secret_prose.clear();
}

absl::flat_hash_set<WordId> Statistics::secrets_with(const SecretClues& further) const {
  absl::flat_hash_set<WordId> secrets = secrets_among(std::array{further, secret_slots_});
  secrets.insert(secrets_.begin(), secrets_.end());
  return secrets;
}

void Statistics::leave_out_secrets_of(const Statistics& other, LeftOut& left_out) const {
  for (const WordId secret : other.secrets_) {
    if (const Lexicon::Entry* const entry = lexicon_.find(secret)) left_out.counts[secret] = entry->count;
    prose_.find_string(secret, left_out.secret_prose);
  }
}

size_t Statistics::memory_bytes() const {
  size_t bytes = stream_.memory_bytes() + lexicon_.memory_bytes() + prose_.memory_bytes() + uses_.memory_bytes() +
                 names_by_subword_.memory_bytes();
  for (const FollowerTable& table : followers_) bytes += table.memory_bytes();
  for (const PlaceTable& table : places_) bytes += table.memory_bytes();
  return bytes;
}

}  // namespace foresee
