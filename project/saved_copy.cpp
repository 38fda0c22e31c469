#include "project/saved_copy.hpp"

#include <map>

#include "lexer/lexer.hpp"

namespace foresee {
namespace {

constexpr size_t kBytesAbove = 4096;
constexpr size_t kRunTokens = TokenStream::kMargin;
constexpr size_t kPlacesOfRun = 8;

// Whole lines, so that the answer holds while one is typed.
std::vector<WordId> words_above(std::string_view prefix) {
  const size_t end = prefix.find_last_of("\r\n") + 1;
  std::vector<WordId> words;
  for (const Token& token : lex(std::string(prefix.substr(0, end).substr(end - std::min(end, kBytesAbove)))))
    words.push_back(token.word);
  return words;
}

}  // namespace

std::string find_saved_copy(const Index& index, std::string_view prefix) {
  static_assert(kPlacedContexts[0] == kEightTokens);
  const std::vector<WordId> words = words_above(prefix);
  const size_t run_count = words.size() / kRunTokens;
  std::map<std::string_view, std::vector<bool>> runs_of_file;
  std::vector<uint32_t> places;
  for (size_t number = 0; number < run_count; ++number) {
    const std::span run = std::span(words).last((number + 1) * kRunTokens).first(kRunTokens);
    // A place is that of a token, so the run's last one is looked up by those before it.
    const uint32_t key = keys_after(run.first(kRunTokens - 1), {})[kEightTokens];
    for (const auto& shard : index.shards) {
      if (!shard->statistics) continue;
      places.clear();
      shard->statistics->places(0).find_near(key, 0, 0, kPlacesOfRun, places);
      for (const uint32_t place : places) {
        if (!std::equal(run.begin(), run.end(), shard->statistics->stream().words() + place + 1 - kRunTokens)) continue;
        const std::string& path = shard->files[shard->statistics->file_at(place)].path;
        runs_of_file.try_emplace(path, run_count).first->second[number] = true;
      }
    }
  }
  std::string_view best;
  auto most = static_cast<ptrdiff_t>(run_count / 3);
  for (const auto& [path, runs] : runs_of_file) {
    if (const ptrdiff_t count = std::ranges::count(runs, true); count > most)
      std::tie(best, most) = std::pair(path, count);
  }
  return std::string(best);
}

}  // namespace foresee
