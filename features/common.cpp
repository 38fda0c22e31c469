#include "features/common.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <cmath>
#include <map>
#include <mutex>

#include "lexer/lexer.hpp"
#include "project/parallel.hpp"

namespace foresee {
namespace {

constexpr uint32_t kFewestCodebases = 3;
constexpr size_t kMostEntries = 36000;
constexpr uint64_t kSampleBytes = 12 << 20;

// Each codebase adds the root of its count, so that none decides alone.
struct Spread {
  uint32_t codebases = 0;
  uint32_t weight = 0;

  void add(uint32_t count) {
    ++codebases;
    weight += static_cast<uint32_t>(std::sqrt(count));
  }
};

template <typename Key>
std::vector<std::pair<Key, Spread>> most_widespread(const absl::flat_hash_map<Key, Spread>& all, size_t most) {
  std::vector<std::pair<Key, Spread>> kept;
  std::ranges::copy_if(all, std::back_inserter(kept),
                       [](const auto& entry) { return entry.second.codebases >= kFewestCodebases; });
  std::ranges::sort(kept, std::greater(), [](const auto& entry) {
    return std::tuple(entry.second.codebases, entry.second.weight, entry.first);
  });
  kept.resize(std::min(kept.size(), most));
  std::ranges::sort(kept, {}, &std::pair<Key, Spread>::first);
  return kept;
}

struct Source {
  const Storage* storage;
  const SourceFile* file;
};

// The .c files of each tree.
std::vector<std::vector<Source>> trees_of(std::span<const Codebase> codebases) {
  std::vector<std::vector<Source>> trees;
  std::map<std::vector<std::string>, size_t> numbers;
  for (const Codebase& codebase : codebases) {
    const std::vector<std::string>& folders = codebase.flags.include_folders;
    const size_t number = folders.empty() ? trees.size() : numbers.try_emplace(folders, trees.size()).first->second;
    if (number == trees.size()) trees.emplace_back();
    for (const SourceFile& file : codebase.files) {
      if (!is_header_name(file.path)) trees[number].push_back({codebase.storage.get(), &file});
    }
  }
  return trees;
}

bool may_be_common(WordId word) {
  const TokenType type = type_of(word);
  return type == TokenType::Identifier || type == TokenType::Number || type == TokenType::HeaderName;
}

}  // namespace

CommonWords::CommonWords(std::string spellings, Counts counts)
    : spellings_(std::move(spellings)), counts_(std::move(counts)) {
  for (const std::string_view line : absl::StrSplit(spellings_, '\n', absl::SkipEmpty())) {
    const std::pair<std::string_view, std::string> parts = absl::StrSplit(line, absl::MaxSplits(' ', 1));
    const std::vector<Token> tokens = lex(parts.second.starts_with('<') ? "#include" + parts.second : parts.second);
    uint32_t count = 0;
    if (absl::SimpleAtoi(parts.first, &count) && !tokens.empty() && tokens.back().length == parts.second.size()) {
      lexicon_.add(tokens.back().word, parts.second, count);
    }
  }
  for (int context = 0; context < kCommonContexts; ++context) followers_[context] = {counts_[context], 32};
  vocabulary_ = Vocabulary(lexicon_);
}

CommonWords CommonWords::gather(std::span<const Codebase> codebases, int threads) {
  const std::vector<std::vector<Source>> trees = trees_of(codebases);
  if (trees.size() < kFewestCodebases) return {};
  std::mutex mutex;
  Lexicon spelled;
  absl::flat_hash_map<WordId, Spread> words;
  std::array<absl::flat_hash_map<uint64_t, Spread>, kCommonContexts> sightings;
  parallel_for(trees.size(), threads, [&](size_t number) {
    const std::vector<Source>& tree = trees[number];
    uint64_t bytes = 0;
    for (const Source& source : tree) bytes += source.file->size;
    Lexicon lexicon;
    TokenStream stream;
    std::vector<uint32_t> starts = {0};
    for (size_t i = 0; i < tree.size(); i += 1 + bytes / kSampleBytes) {
      const std::string text = tree[i].storage->read(tree[i].file->path);
      for (const Token& token : lex(text)) {
        stream.push(token.word, token.layout.gap);
        if (may_be_common(token.word) && is_suggestible(token.type, token.text(text)))
          lexicon.add(token.word, token.text(text));
      }
      starts.push_back(static_cast<uint32_t>(stream.size()));
    }
    const KeyColumns keys = key_columns(stream.words(), stream.gaps(), starts, 1);
    for (int context = 0; context < kCommonContexts; ++context) {
      const std::vector<KeyedFollower> counted = count_followers(keys[context], stream.words(), stream.gaps());
      const std::scoped_lock lock(mutex);
      for (const auto& [key, follower] : counted)
        sightings[context][pack_sighting(key, follower.word)].add(follower.count);
    }
    const std::scoped_lock lock(mutex);
    for (const Lexicon::Entry& entry : lexicon.entries()) {
      words[entry.word].add(entry.count);
      spelled.add(entry.word, lexicon.text_of(entry));
    }
  });

  std::string spellings;
  absl::flat_hash_map<WordId, bool> kept;
  for (const auto& [word, spread] : most_widespread(words, kMostCommonWords)) {
    absl::StrAppend(&spellings, spread.weight, " ", spelled.text_of(*spelled.find(word)), "\n");
    kept[word] = true;
  }
  Counts counts;
  for (int context = 0; context < kCommonContexts; ++context) {
    absl::erase_if(sightings[context], [&](const auto& entry) {
      const auto word = static_cast<WordId>(entry.first);
      return word >= kFirstOpenWord && !kept.contains(word);
    });
    for (const auto& [sighting, spread] : most_widespread(sightings[context], kMostEntries)) {
      counts[context].push_back(
          {static_cast<uint32_t>(sighting >> 32), {static_cast<WordId>(sighting), spread.weight}});
    }
  }
  return {std::move(spellings), std::move(counts)};
}

}  // namespace foresee
