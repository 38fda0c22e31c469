// All that is known at one cursor, gathered once. The network's inputs and the candidates are functions of it.
// It is valid until the buffer changes or moves, and it keeps its memory from one position to the next.
#pragma once

#include "features/buffer.hpp"
#include "features/common.hpp"
#include "features/edit_passages.hpp"
#include "features/inputs.hpp"

namespace foresee {

// What lies between the last token and the next.
struct Spacing {
  Layout layout;
  std::string text;  // Blanks and comments.
};

class Position {
 public:
  explicit Position(const CommonWords& common) : common_(common) {}

  // Parses up to the buffer's cursor, which is all that token_input() needs.
  void parse(Buffer& buffer, const Suffix* suffix, bool starts_line, const Original* original = nullptr);
  // Then asks the tables, and finds the edits.
  void gather();
  // Call when the suffix or the original has other text.
  void forget_edits() { edits_.forget(); }

  TokenInput token_input(const Token& token) const;
  GapInput gap_input() const { return gap_input(false); }
  SequelInput sequel_input() const;
  EditFeatures edit_features() const;
  TypeInput type_input(const Layout& layout) const;

  // Empty for a word that cannot be offered.
  std::string_view spelling_of(WordId word) const;
  // What a name would stand for here.
  SymbolRef symbol_of(WordId word) const;
  void describe(const SymbolRef& symbol, SymbolFeatures& features) const;

  const Buffer& buffer() const { return *buffer_; }
  const Suffix* suffix() const { return suffix_; }
  const RecentEdits& edits() const { return edits_; }
  const CommonWords& common() const { return common_; }
  const CursorContext& context() const { return *context_; }
  const Trail& trail() const { return buffer_->trail_at(buffer_->cursor()); }
  WordId last_word() const { return buffer_->stream().words()[std::ssize(buffer_->stream()) - 1]; }
  TokenType last_type() const { return type_of(last_word()); }
  const ContextKeys& keys() const { return keys_; }
  const Members& members() const { return members_; }
  // Whether nothing but a member may be named here.
  bool members_only() const {
    return members_.found && members_.certain && !context_->record_guessed && !members_.list.empty();
  }
  std::span<const uint32_t> buffer_places(int context) const { return buffer_places_[context]; }
  // The best few come first.
  std::span<const Passage> passages(int source) const { return passages_[source]; }
  WordId best_follower_above() const { return passages_[kAbove].empty() ? kNoWord : passages_[kAbove][0].follower(); }

  static constexpr size_t kBestPassages = 3;
  // The weight of the buffer's `rank`th latest place with a context.
  static float recency_weight(size_t rank) { return 4.0F / static_cast<float>(4 + rank); }

 private:
  struct Hint {
    TokenType type;
    Gap gap;
    float weight;
  };

  void gather_buffer_hints();
  void gather_table_hints();
  void score_passages(int source, const TokenStream& stream, size_t hidden_from = SIZE_MAX);
  void rank_passages(int source);
  void describe_locals(TypeFeatures& features) const;
  GapInput gap_input(bool with_suffix) const;
  PlaceFeatures place_features() const;
  SuffixFeatures suffix_features() const;
  LayoutFeatures layout_features(const Layout& layout) const;

  const CommonWords& common_;
  Buffer* buffer_ = nullptr;
  const Suffix* suffix_ = nullptr;
  const Original* original_ = nullptr;
  RecentEdits edits_;
  Repetition repetition_;
  const CursorContext* context_ = nullptr;
  Members members_;
  ContextKeys keys_{};
  std::array<std::vector<uint32_t>, kContextCount> buffer_places_;
  std::vector<uint32_t> places_;
  std::array<std::vector<Passage>, kPassageSourceCount> passages_;
  std::array<std::vector<Hint>, kHintTableCount> hints_;
};

}  // namespace foresee
