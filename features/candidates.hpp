// The names or literals that may come next at a position. Each source nominates words and notes its evidence; a rough
// sum of that evidence picks those worth showing to the ranker, which alone orders them.
#pragma once

#include <deque>

#include "features/position.hpp"

namespace foresee {

// Whether words after these two tokens are alike: both members, both starts of statements, or neither.
inline bool plays_same_part(TokenType first, TokenType second) {
  const auto part = [](TokenType type) {
    using enum TokenType;
    return type == Dot || type == Arrow ? 1 : type == Semicolon || type == LeftBrace || type == RightBrace ? 2 : 0;
  };
  return part(first) == part(second);
}

// A name shortly before the cursor, whose other uses may show what comes next.
struct Cue {
  WordId word;
  uint32_t distance;
  float weight;
};

// How often a name came after the cues' other uses.
struct Association {
  float mean, strongest;              // Over the cues.
  float in_company, in_best_company;  // Weighted by how many of the other cues were there too.
  float of_cue, of_reading;           // The sums under way.
  uint32_t reading;                   // The last that met the name.
};

struct Candidate {
  WordId word = kNoWord;
  float promise = 0;
  std::string_view text;  // Found once it is picked, if no source knew it.

  struct Evidence {
    std::array<float, kContextCount> buffer_weight;
    std::array<uint8_t, kContextCount> buffer_count;
    std::array<Level, kContextCount> buffer_nearness;
    std::array<uint32_t, kCountedContexts> project_count;
    std::array<Level, kCommonContexts> common;
    std::array<float, kPassageSourceCount> votes;
    std::array<Level, kPassageSourceCount> score, soon, renamed, reworded;
    std::array<Association, kBelow> associations;
    Level incremented, continues_series, is_string_length, same_as_in_passage, recency_rank, follows_sibling,
        member_position, parameter_is_next;
    Level below_nearness, below_uses, below_after_same_token, label_below;
  } evidence{};
};

class Candidates {
 public:
  // As many as the ranker sees when serving. Training samples from the same list.
  static constexpr size_t kMost = 96;

  // The most promising words of one open type, the best first. The result lasts until the next call.
  std::span<const Candidate* const> nominate(const Position& position, TokenType type);

  // After nominate(): up to `most` further words that start with `typed`.
  std::span<const Candidate* const> nominate_more(std::string_view typed, size_t most);

  CandidateInput input_of(const Candidate& candidate) const;

 private:
  // candidates.cpp
  Candidate* entry(WordId word, std::string_view text = {});
  void add(WordId word, float promise, std::string_view text = {});
  void add(const SymbolRef& symbol, float promise) { add(symbol->name, promise, symbol.name()); }
  std::string_view spelling_of(WordId word) const;
  void pick(size_t most, std::string_view typed);
  void from_buffer();
  void from_tables();
  void from_text_below();
  void from_subwords();

  // declared.cpp
  void from_scope();
  void from_members();
  void from_file_symbols(const SymbolTable& table);
  void from_siblings();

  // analogies.cpp
  void from_passages();
  void add_renamed(const Passage& passage, int source);
  void add_reworded(const Passage& passage, int source);
  void add_upcoming(const Passage& passage, int source);
  void add_numbers(const Passage& passage);
  void add_string_length();
  Candidate* coin(std::string text);

  // associations.cpp
  void from_associations();
  void add_associates(const Cue& cue, int source, const TokenStream& stream, uint32_t hidden_begin,
                      uint32_t hidden_end);

  // candidate_inputs.cpp
  void note_neighbours();
  void note_locals();
  void describe_uses(const Candidate& candidate, CandidateInput& input) const;
  void describe_symbol(const Candidate& candidate, CandidateFeatures& features) const;
  void describe_parameters(const SymbolRef& function, CandidateFeatures& features) const;
  void describe_members(CType type, CandidateFeatures& features) const;
  void describe_spelling(std::string_view text, CandidateFeatures& features) const;

  static constexpr size_t kSlots = 8192;
  static constexpr size_t kMostEntries = 4000;

  const Position* position_ = nullptr;
  TokenType type_ = TokenType::Identifier;
  bool is_closed_ = false;  // No new word gets in.
  std::vector<Candidate> entries_;
  std::array<uint16_t, kSlots> slots_{};  // An open-addressed table of entry numbers, counted from 1.
  std::vector<std::pair<float, uint32_t>> order_;
  std::vector<const Candidate*> picked_;
  std::deque<std::string> coined_;
  std::array<float, kContextCount> buffer_totals_{};
  std::array<float, kCountedContexts> project_totals_{};
  Members enumerators_;
  std::vector<Cue> cues_;
  std::vector<uint32_t> places_;
  uint32_t readings_ = 0;

  struct Local {
    WordId name;
    CType type;
    Level nearness;  // Of its last use.
  };
  std::vector<Local> locals_;
  // What describe_members() has found of each struct at this position.
  mutable absl::flat_hash_map<WordId, std::array<Level, 2>> wanted_members_;
  mutable Members members_;
  std::array<std::string_view, kNeighbourCount> neighbours_;
  std::array<uint16_t, 4096> neighbours_of_subword_{};  // A bit for each neighbour.
  uint32_t last_wanted_subword_ = 0;
  uint32_t last_name_subword_ = 0;
  CType passage_name_type_;
  uint32_t function_start_ = 0;
};

}  // namespace foresee
