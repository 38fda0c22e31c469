// The text before a cursor, with its tokens, its parse and what followed what in it. An edit costs only what it
// changes.
#pragma once

#include "features/suffix.hpp"
#include "project/view.hpp"

namespace foresee {

class Buffer {
 public:
  struct Uses {
    int32_t last = -1;
    uint32_t count = 0;
    char initial = 0;
  };

  Buffer(std::shared_ptr<const Index> index, std::string path);

  // Keeps all that the newer index leaves true: the tokens, their counts, and mostly the parse.
  void move_to(std::shared_ptr<const Index> index);

  // Each gives the index of the first token that changed.
  size_t set_text(std::string_view text);
  size_t replace_from(size_t byte_offset, std::string_view tail);

  // Puts the cursor after the first `token_count` tokens. All below this line concerns those alone.
  void seek(size_t token_count);

  const std::string& text() const { return text_; }
  std::span<const Token> all_tokens() const { return tokens_; }
  const TextEnd& text_end() const { return text_end_; }
  ProjectView& view() { return view_; }
  const ProjectView& view() const { return view_; }

  size_t cursor() const { return stream_.size(); }
  std::span<const Token> tokens() const { return std::span(tokens_).first(cursor()); }
  const TokenStream& stream() const { return stream_; }
  const Trail& trail_at(size_t position) const { return trails_[position]; }
  ContextKeys keys() const { return keys_after({stream_.words(), cursor()}, trails_.back()); }
  const CursorContext& analyse(bool starts_line, const Suffix* suffix);

  // The latest position whose context had this key, and the one before a given one; -1 for none.
  int32_t last_place(int context, uint32_t key) const;
  int32_t earlier_place(int context, int32_t place) const { return links_[place].same_context[context]; }
  Uses uses_of(WordId word) const;
  int32_t earlier_use(int32_t token_index) const { return links_[token_index].same_word; }
  const absl::flat_hash_map<WordId, Uses>& words() const { return uses_; }

 private:
  struct Links {
    std::array<int32_t, kContextCount> same_context;
    int32_t same_word;
  };

  void push_token();
  void pop_token();

  ProjectView view_;
  Parser parser_;
  std::string text_;
  std::vector<Token> tokens_;
  TextEnd text_end_;

  TokenStream stream_;
  std::vector<Trail> trails_;
  std::vector<Links> links_;
  std::array<absl::flat_hash_map<uint32_t, int32_t>, kContextCount> last_places_;
  absl::flat_hash_map<WordId, Uses> uses_;
};

// How many bytes two texts start with in common.
size_t common_prefix_length(std::string_view first, std::string_view second);

}  // namespace foresee
