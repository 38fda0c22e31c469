#include "project/secret_places.hpp"

#include <absl/strings/match.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "project/words.hpp"

namespace foresee {
namespace {

using enum TokenType;
using enum Suspicion;

// What a function does with its arguments, by its name. Of two, the later one holds.
enum class Purpose : uint8_t { Other, Fetches, Connects, Copies, SignsIn, Compares, Reports };

Purpose purpose_of(std::string_view callee) {
  using enum Purpose;
  static const WordTable<Purpose> kPurposes = {
      {Fetches, "get getenv getpass read find lookup prompt ask"},
      {Connects, "connect join"},
      {Copies,
       "strcpy strncpy strlcpy stpcpy strscpy wcscpy memcpy strcat strncat strlcat strdup xstrdup strndup sprintf "
       "snprintf copy cpy dup string f pstr"},
      {SignsIn, "login logon signin authenticate auth wifi crypt encrypt decrypt hmac pbkdf setkey"},
      {Compares, "strcmp strncmp strcasecmp strncasecmp stricmp memcmp wcscmp bcmp cmp compare streq equal equals"},
      {Reports,
       "log printf fprintf printk puts fputs perror error err errx warn warning debug trace die fail fatal panic"},
  };
  Purpose purpose =
      absl::StrContainsIgnoreCase(callee, "sign_in") || absl::StrContainsIgnoreCase(callee, "signin") ? SignsIn : Other;
  for_each_subword_text(callee, [&](std::string_view word) { purpose = std::max(purpose, kPurposes.find(word)); });
  return absl::EndsWithIgnoreCase(callee, "log_in") || callee.ends_with("ogIn") ? SignsIn : purpose;
}

Suspicion raised(Suspicion level) { return level == None ? None : level == Possible ? Likely : Certain; }
Suspicion lowered(Suspicion level) { return level == Certain ? Likely : level == Likely ? Possible : None; }

// How suspect its place must be for a string to be a secret. Nothing for one with no letters of its own, as "%s\n".
std::optional<Suspicion> threshold_of_string(std::string_view content) {
  bool has_letters = content.find("\\x") != std::string_view::npos;
  for (size_t at = 0; at < content.size(); ++at) {
    has_letters |= absl::ascii_isalnum(content[at]) || !absl::ascii_isascii(content[at]);
    if (content[at] == '%' || content[at] == '\\') ++at;
  }
  if (!has_letters) return std::nullopt;
  if (is_odd_word(content)) return Possible;
  const bool is_message = absl::StrContains(content, '%') || content.ends_with("\\n") || content.ends_with(' ') ||
                          std::ranges::count(content, ' ') >= 4;
  return is_message ? Certain : Likely;
}

// Four digits or more, and not a size, a mask or a round number.
bool is_like_pin(std::string_view number) {
  const std::string text(number);
  const uint64_t value = std::strtoull(text.c_str(), nullptr, 0);
  const bool is_padded = text.size() >= 4 && text[0] == '0' && absl::ascii_isdigit(text[1]);
  return (value > 1000 || is_padded) && value % 1000 != 0 && !std::has_single_bit(value) &&
         !std::has_single_bit(value + 1);
}

uint32_t slot_of_holder(WordId name) { return hash_pair(name, UINT32_MAX); }

class Scanner {
 public:
  Scanner(std::string_view text, std::span<const Token> tokens) : text_(text), tokens_(tokens) {}

  SecretClues scan() && {
    for (; at_ < tokens_.size(); ++at_) {
      if (tokens_[at_].layout.starts_line) start_line();
      read_token();
    }
    return std::move(clues_);
  }

 private:
  enum class Kind : uint8_t { Block, Members, Initializer, Parentheses, Subscript, Directive };

  // What has been read since the last comma or semicolon.
  struct Item {
    size_t start = 0;
    WordId first_name = kNoWord;  // In a declaration, the type.
    WordId last_name = kNoWord;
    Suspicion subject = None;  // Of what is named, or of a string that is a label.
    WordId holder = kNoWord;   // What is being given a value.
    Suspicion value = None;    // Of that value.
  };

  // An open bracket or directive.
  struct Frame {
    Kind kind = Kind::Block;
    size_t start = 0;
    WordId owner = kNoWord;  // The function or the struct.
    Purpose purpose = Purpose::Other;
    Suspicion inherited = None;
    Suspicion returned = None;
    Suspicion siblings = None;  // Of the earlier items: `setenv("PGPASSWORD", ...`
    uint32_t position = 0;
    Item item;
    std::vector<std::pair<uint32_t, Suspicion>> secret_members;

    Suspicion level() const { return std::max({inherited, siblings, item.value}); }
  };

  TokenType type_at(size_t index) const { return index < tokens_.size() ? tokens_[index].type : End; }
  std::string_view text_at(size_t index) const { return tokens_[index].text(text_); }
  Frame& top() { return frames_.back(); }

  Suspicion suspicion_at(size_t index) {
    if (type_at(index) != Identifier) return None;
    const auto [known, is_new] = suspicions_.try_emplace(tokens_[index].word);
    if (is_new) known->second = suspicion_of_name(text_at(index));
    return known->second;
  }

  void start_line() {
    if (directive_depth_ > 0) frames_.resize(std::min(frames_.size(), std::exchange(directive_depth_, 0)));
    if (!tokens_[at_].layout.in_directive && !is_directive(type_at(at_))) return;
    directive_depth_ = frames_.size();
    push({.kind = Kind::Directive});
  }

  void read_token() {
    switch (type_at(at_)) {
      case Identifier: return read_name();
      case String: return read_string();
      case Number:
      case Character: return read_scalar();
      case Assign: return assign();
      case Return: top().item.value = top().returned; return;
      case Comma:
      case Semicolon: return end_item();
      case LeftParen: return open_parentheses();
      case LeftBrace: return open_braces();
      case LeftBracket: return push({.kind = Kind::Subscript});
      case RightParen:
      case RightBrace:
      case RightBracket: return close();
      default: return;
    }
  }

  void read_name() {
    Item& item = top().item;
    const WordId name = tokens_[at_].word;
    const TokenType before = type_at(at_ - 1);
    const bool is_member = before == Dot || before == Arrow;
    // `struct credentials admin`, `key[] PROGMEM` and `password.data` are still about the secret.
    const bool goes_on = is_member
                             ? suspicion_of_name("key_" + std::string(text_at(at_))) != None && item.subject != None
                             : before == RightBracket || (item.subject == Likely && before == Identifier);
    item.subject = std::max(suspicion_at(at_), goes_on ? item.subject : None);
    if (item.first_name == kNoWord) item.first_name = name;
    if (before != RightBracket) item.last_name = name;
    if (before == HashDefine) {
      const bool takes_arguments = type_at(at_ + 1) == LeftParen && tokens_[at_ + 1].layout.gap == Gap::None;
      if (!takes_arguments) assign();
    } else if (!is_member && ends_operand(type_at(at_ + 1)) &&
               (string_holders_.contains(name) || std::ranges::none_of(text_at(at_), absl::ascii_islower))) {
      note_use(name, Likely);
      if (std::max(top().inherited, item.value) >= Likely) clues_.slots.emplace_back(slot_of_holder(name), Likely);
    }
  }

  static bool ends_operand(TokenType next) {
    return next == Comma || next == RightParen || next == Semicolon || next == RightBrace;
  }

  void assign() {
    Item& item = top().item;
    item.holder = item.last_name;
    item.value = std::max(item.value, raised(item.subject));
  }

  // With the strings that are joined to it.
  void read_string() {
    if (takes_header(type_at(at_ - 1))) return;
    const size_t first = at_;
    std::string joined(content_of(text_at(at_)));
    while (type_at(at_ + 1) == String && !(directive_depth_ > 0 && tokens_[at_ + 1].layout.starts_line))
      joined += content_of(text_at(++at_));
    const bool is_secret = looks_secret(joined);
    const std::optional<Suspicion> threshold = threshold_of_string(joined);
    for (size_t index = first; threshold && index <= at_; ++index) {
      if (!threshold_of_string(content_of(text_at(index)))) continue;
      if (is_secret || top().level() >= *threshold) {
        hide(index);
      } else if (is_telling(index)) {
        note_use(tokens_[index].word, *threshold);
      }
    }
    if (top().item.holder != kNoWord) string_holders_.insert(top().item.holder);
    if (!absl::StrContains(joined, ' ')) top().item.subject = suspicion_of_name(joined);
    // connect(host, user, password)
    if (top().purpose == Purpose::Connects) top().item.subject = Likely;
  }

  void read_scalar() {
    const Frame& frame = top();
    const auto is_comparison = [&](size_t index) { return type_at(index) == Equal || type_at(index) == NotEqual; };
    if (frame.purpose == Purpose::Connects) return;  // A port.
    if (type_at(at_) == Number && is_like_pin(text_at(at_))) {
      const Suspicion compared = is_comparison(at_ - 1)   ? frame.item.subject
                                 : is_comparison(at_ + 1) ? suspicion_at(at_ + 2)
                                                          : None;
      std::max(frame.level(), compared) >= Possible ? hide(at_) : note_use(tokens_[at_].word, Possible);
      return;
    }
    // One element of a key, or one letter of a password.
    const bool is_element = frame.kind == Kind::Initializer && std::max(frame.inherited, frame.item.value) >= Likely;
    const bool is_letter = type_at(at_) == Character && frame.item.value == Certain;
    if ((is_element || is_letter) && text_at(at_) != "0" && text_at(at_) != "'\\0'")
      clues_.secret_tokens.push_back(at_);
  }

  // A string of one character gives nothing away where it stands for something else.
  bool is_telling(size_t index) const { return type_at(index) == Number || content_of(text_at(index)).size() > 1; }

  void hide(size_t index) {
    clues_.secret_tokens.push_back(index);
    if (is_telling(index)) clues_.secret_words.push_back(tokens_[index].word);
  }

  void note_use(WordId word, Suspicion threshold) {
    const Frame& frame = top();
    if (frame.item.holder != kNoWord) {
      clues_.uses.push_back({slot_of_holder(frame.item.holder), word, threshold});
    } else if (frame.owner != kNoWord) {
      clues_.uses.push_back({hash_pair(frame.owner, frame.position), word, threshold});
    }
  }

  void end_item() {
    Frame& frame = top();
    const Suspicion subject = frame.item.subject;
    if (subject != None && frame.kind == Kind::Members) frame.secret_members.emplace_back(frame.position, subject);
    if (subject != None && frame.kind == Kind::Parentheses && is_parameter())
      note_slot(frame.owner, frame.position, subject);
    const bool is_list = frame.kind == Kind::Initializer || (frame.kind == Kind::Parentheses && frame.owner != kNoWord);
    if (is_list && frame.item.holder == kNoWord) {
      const Suspicion passed = frame.purpose == Purpose::Copies    ? raised(subject)
                               : frame.purpose == Purpose::Reports ? lowered(subject)
                                                                   : subject;
      // In a list in braces, only the next item is a label's value.
      frame.siblings = std::max(frame.kind == Kind::Initializer ? None : frame.siblings, passed);
    }
    ++frame.position;
    frame.item = {.start = at_ + 1};
  }

  // Whether the item that has just ended declares something, and so is no argument.
  bool is_parameter() {
    const TokenType first = type_at(top().item.start);
    const TokenType second = type_at(top().item.start + 1);
    return type_at(top().start - 2) == HashDefine || (is_keyword(first) && first != Sizeof) ||
           (first == Identifier && (second == Identifier || second == Star || is_keyword(second)));
  }

  void note_slot(WordId owner, uint32_t position, Suspicion subject) {
    if (owner != kNoWord) clues_.slots.emplace_back(hash_pair(owner, position), subject == Likely ? Certain : subject);
  }

  void open_parentheses() {
    const Frame& outer = top();
    Frame frame{.kind = Kind::Parentheses, .inherited = type_at(at_ - 1) == Sizeof ? None : outer.level()};
    if (type_at(at_ - 1) == Identifier) {
      frame.owner = tokens_[at_ - 1].word;
      const auto [known, is_new] = purposes_.try_emplace(frame.owner);
      if (is_new) known->second = purpose_of(text_at(at_ - 1));
      frame.purpose = known->second;
      if (frame.purpose != Purpose::Copies) frame.inherited = lowered(frame.inherited);
      frame.inherited = std::max(frame.inherited, frame.purpose == Purpose::SignsIn ? Likely : suspicion_at(at_ - 1));
      if (frame.purpose == Purpose::Fetches || frame.purpose == Purpose::Reports) frame.inherited = None;
    }
    push(std::move(frame));
  }

  void open_braces() {
    const Frame& outer = top();
    const auto is_record = [&](size_t index) { return type_at(index) == Struct || type_at(index) == Union; };
    if (is_record(at_ - 1) || (is_record(at_ - 2) && type_at(at_ - 1) == Identifier)) {
      push({.kind = Kind::Members, .owner = is_record(at_ - 1) ? kNoWord : tokens_[at_ - 1].word});
    } else if (outer.kind == Kind::Initializer || outer.kind == Kind::Parentheses) {
      push({.kind = Kind::Initializer, .owner = outer.owner, .inherited = outer.level()});
    } else if (outer.item.holder != kNoWord) {
      push({.kind = Kind::Initializer, .owner = outer.item.first_name, .inherited = outer.level()});
    } else {
      push({.returned = frames_.size() == 1 ? outer.item.subject : outer.returned});
    }
  }

  void push(Frame frame) {
    constexpr size_t kDeepest = 256;
    frame.start = at_;
    frame.item.start = at_ + 1;
    if (frames_.size() == kDeepest) frames_.pop_back();
    frames_.push_back(std::move(frame));
  }

  void close() {
    if (frames_.size() == 1 || top().kind == Kind::Directive) return;
    end_item();
    const Frame frame = std::move(top());
    frames_.pop_back();
    if (frame.kind == Kind::Block) top().item = {.start = at_ + 1};
    if (frame.purpose == Purpose::Compares) hide_compared(frame);
    for (const auto& [position, subject] : frame.secret_members) {
      note_slot(frame.owner, position, subject);
      if (type_at(at_ + 1) == Identifier) note_slot(tokens_[at_ + 1].word, position, subject);  // A typedef's name.
    }
  }

  // The literal may come first: `strcmp("x", password)`.
  void hide_compared(const Frame& call) {
    constexpr size_t kLongestCall = 64;
    const Suspicion level = call.siblings == Likely ? Certain : call.siblings;
    for (size_t index = call.start; level != None && index < std::min(at_, call.start + kLongestCall); ++index) {
      if (type_at(index) != String) continue;
      const std::string_view content = content_of(text_at(index));
      const std::optional<Suspicion> threshold = threshold_of_string(content);
      // In `strcmp(option, "password")` the string is what raised the suspicion.
      if (threshold && level >= *threshold && (suspicion_of_name(content) == None || names_secret(call))) hide(index);
    }
  }

  bool names_secret(const Frame& call) {
    for (size_t index = call.start; index < at_; ++index) {
      if (suspicion_at(index) == Likely) return true;
    }
    return false;
  }

  const std::string_view text_;
  const std::span<const Token> tokens_;
  size_t at_ = 0;
  std::vector<Frame> frames_ = std::vector<Frame>(1);
  size_t directive_depth_ = 0;  // The number of frames outside the directive, if one is open.
  absl::flat_hash_map<WordId, Suspicion> suspicions_;
  absl::flat_hash_map<WordId, Purpose> purposes_;
  absl::flat_hash_set<WordId> string_holders_;
  SecretClues clues_;
};

}  // namespace

SecretClues find_secret_clues(std::string_view text, std::span<const Token> tokens) {
  return Scanner(text, tokens).scan();
}

absl::flat_hash_set<WordId> secrets_among(std::span<const SecretClues> files) {
  absl::flat_hash_set<WordId> secrets;
  absl::flat_hash_map<uint32_t, Suspicion> slots;
  for (const SecretClues& file : files) {
    secrets.insert(file.secret_words.begin(), file.secret_words.end());
    for (const auto& [slot, level] : file.slots) slots[slot] = std::max(slots[slot], level);
  }
  // Names first: one that is passed as a password makes a secret of what it holds.
  for (const bool names : {true, false}) {
    for (const SecretClues& file : files) {
      for (const SecretClues::Use& use : file.uses) {
        const auto slot = is_name(use.word) == names ? slots.find(use.slot) : slots.end();
        if (slot == slots.end() || slot->second < use.threshold) continue;
        if (names) {
          slots[slot_of_holder(use.word)] = Certain;
        } else {
          secrets.insert(use.word);
        }
      }
    }
  }
  return secrets;
}

}  // namespace foresee
