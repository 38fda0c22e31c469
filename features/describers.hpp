// Turns candidates into the ranker's inputs. Each describer adds the features of one kind, and lasts for one position.
#pragma once

#include "features/neighbours.hpp"
#include "features/pool.hpp"

namespace foresee {

std::vector<CandidateInput> describe(const Position& position, std::span<const Candidate* const> candidates);

// Where and how a word has been used.
void describe_uses(const Position& position, WordId word, CandidateInput& input);

// What a name stands for, and how that suits the position.
class SymbolDescriber {
 public:
  explicit SymbolDescriber(const Position& position);
  void describe(const Candidate& candidate, CandidateFeatures& features);

 private:
  struct Local {
    WordId name;
    CType type;
    Level nearness;  // Of its last use.
  };
  struct WantedMembers {
    Level by_type = 0;
    Level by_name = 0;
  };

  void describe_parameters(const SymbolRef& function, CandidateFeatures& features) const;
  void describe_members(CType type, CandidateFeatures& features);

  const Position& position_;
  std::vector<Local> locals_;
  CType type_in_passage_;
  absl::flat_hash_map<WordId, WantedMembers> wanted_members_;  // By the name of a struct.
  Members members_;
};

// What a word's spelling shares with the texts near the cursor.
class SpellingDescriber {
 public:
  explicit SpellingDescriber(const Position& position);
  void describe(std::string_view text, CandidateFeatures& features) const;

 private:
  Neighbours neighbours_;
  std::array<uint16_t, 4096> neighbours_of_subword_{};  // A bit for each neighbour.
  uint32_t last_wanted_subword_;
  uint32_t last_name_subword_;
};

}  // namespace foresee
