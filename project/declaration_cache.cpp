#include "project/declaration_cache.hpp"

#include <algorithm>

#include "lexer/lexer.hpp"

namespace foresee {
namespace {

// Enough for a header such as glibc's mathcalls.h, which is included once for each floating type.
constexpr size_t kMostReadings = 24;
constexpr size_t kMostIncludedBytes = 128 << 20;

struct Question {
  enum class Kind : uint8_t { Macro, Include, Text };

  uint32_t subject = 0;  // A macro's name, or the number of symbols above an #include.
  uint32_t answer = 0;   // A digest; 0 for nothing.
  Kind kind = Kind::Macro;
  MacroUse use = MacroUse::Test;
  Doubt doubt = kSure;
};

// Of all that the parser can see of a macro.
uint32_t digest_of(const Macro& macro) {
  if (!macro.symbol) return 0;
  const SymbolRef& symbol = macro.symbol;
  uint32_t digest = hash_text(symbol.extra());
  for (const int trait : {int{macro.doubt}, static_cast<int>(symbol->macro_kind), int{symbol->takes_arguments},
                          int{symbol->variadic}, int{symbol->names_variable_arguments}, int{symbol->is_opaque}}) {
    digest = digest * 31 + trait;
  }
  for (SymbolRef parameter = symbol.last_child(); parameter; parameter = parameter.previous()) {
    digest = hash_pair(digest, parameter->name);
  }
  return digest | 1;
}

// Puts a file's questions to its surroundings, each once. The parser is deterministic, so readings that have had the
// same answers so far go on with the same question: when one turns out not to hold, the next, or the parser, goes over
// the answers so far and carries on from there.
class Interview : public Surroundings {
 public:
  explicit Interview(Surroundings* surroundings) : surroundings_(surroundings) {}

  bool confirms(const std::vector<Question>& questions, const Declarations& declarations) {
    size_t named = 0;
    uint32_t ordinal = 0;
    const bool holds = std::ranges::all_of(questions, [&](const Question& question) {
      if (question.kind == Question::Kind::Macro) {
        ask_for_macro(question.subject, ordinal, question.use);
      } else if (question.kind == Question::Kind::Text) {
        text_of(declarations.includes[named++]);
      } else {
        include(ordinal++, declarations.includes[named++],
                {.symbols = &declarations.symbols, .symbol_count = question.subject, .doubt = question.doubt});
      }
      return asked_[next_ - 1].answer == question.answer;
    });
    next_ = 0;
    return holds;
  }

  void include(uint32_t ordinal, std::string_view header, const IncludeSite& site) override {
    since_include_.clear();
    if (next_++ < asked_.size()) return;
    note({.subject = site.symbol_count, .kind = Question::Kind::Include, .doubt = site.doubt}, {});
    if (surroundings_ != nullptr) surroundings_->include(ordinal, header, site);
  }

  std::string text_of(std::string_view header) override {
    if (next_ == asked_.size()) {
      const std::string& text = texts_[next_] = surroundings_ != nullptr ? surroundings_->text_of(header) : "";
      note({.answer = hash_text(text), .kind = Question::Kind::Text}, {});
    }
    return texts_[next_++];
  }

  Macro find_macro(WordId name, uint32_t include_count, MacroUse use) override {
    const auto [entry, is_new] = since_include_.try_emplace(std::pair(name, use));
    if (is_new) entry->second = ask_for_macro(name, include_count, use);
    return entry->second;
  }

  std::vector<Question> questions() const { return asked_; }

 private:
  Macro ask_for_macro(WordId name, uint32_t include_count, MacroUse use) {
    if (next_ == asked_.size()) {
      Macro macro = surroundings_ != nullptr ? surroundings_->find_macro(name, include_count, use) : Macro{};
      // The surroundings have seen the file's #undefs up to its last include, and no later ones.
      macro.include_count = include_count;
      note({.subject = name, .answer = digest_of(macro), .use = use}, macro);
    }
    return macros_[next_++];
  }

  void note(const Question& question, const Macro& macro) {
    asked_.push_back(question);
    macros_.push_back(macro);
  }

  Surroundings* const surroundings_;
  std::vector<Question> asked_;
  std::vector<Macro> macros_;  // One for each question.
  absl::flat_hash_map<size_t, std::string> texts_;
  size_t next_ = 0;
  absl::flat_hash_map<std::pair<WordId, MacroUse>, Macro> since_include_;
};

bool is_unused(const std::shared_ptr<const FileReading>& reading) { return reading.use_count() == 1; }

}  // namespace

struct FileReading {
  Declarations declarations;
  std::vector<Question> questions;
};

std::shared_ptr<const Declarations> DeclarationCache::get(const SourceFile& file, const Storage& storage,
                                                          const Source* source) {
  return read(file, storage, nullptr, source);
}

std::shared_ptr<const Declarations> DeclarationCache::get_included(const SourceFile& file, const Storage& storage,
                                                                   Surroundings& surroundings) {
  return read(file, storage, &surroundings, nullptr);
}

// No lock is held while a file is parsed, so a large header delays only those who need it.
std::shared_ptr<const Declarations> DeclarationCache::read(const SourceFile& file, const Storage& storage,
                                                           Surroundings* surroundings, const Source* source) {
  Interview interview(surroundings);
  // They are held to the end, since the surroundings and the answers may point into one that did not hold.
  const Readings earlier = readings_of(file, surroundings != nullptr);
  for (const std::shared_ptr<const FileReading>& reading : earlier) {
    if (interview.confirms(reading->questions, reading->declarations)) return {reading, &reading->declarations};
  }
  const std::string text = source != nullptr ? "" : storage.read(file.path);
  const std::vector<Token> tokens = lex(text);
  Declarations declarations = read_declarations(source != nullptr ? *source : Source{text, tokens}, &interview);
  const auto reading = std::make_shared<const FileReading>(FileReading{std::move(declarations), interview.questions()});
  keep(file, reading, surroundings != nullptr);
  return {reading, &reading->declarations};
}

DeclarationCache::Readings DeclarationCache::readings_of(const SourceFile& file, bool is_included) {
  const std::scoped_lock lock(mutex_);
  const auto found = files_.find(file.path);
  if (found == files_.end() || found->second.file != file) return {};
  found->second.was_included |= is_included;
  return found->second.readings;
}

void DeclarationCache::keep(const SourceFile& file, const std::shared_ptr<const FileReading>& reading,
                            bool is_included) {
  const std::scoped_lock lock(mutex_);
  included_bytes_ += is_included ? reading->declarations.symbols.memory_bytes() : 0;
  if (included_bytes_ > kMostIncludedBytes) {
    for (auto& [path, entry] : files_) {
      if (entry.was_included) std::erase_if(entry.readings, is_unused);
    }
    included_bytes_ = 0;
  }
  Entry& entry = files_[file.path];
  if (entry.file != file) entry = {file};
  entry.was_included |= is_included;
  // The first is most often the file read alone, which the index asks for again.
  if (entry.readings.size() == kMostReadings) entry.readings.erase(entry.readings.begin() + 1);
  entry.readings.push_back(reading);
}

void DeclarationCache::drop_unused(std::string_view root) {
  const std::scoped_lock lock(mutex_);
  absl::erase_if(files_, [&](const auto& file) {
    const Entry& entry = file.second;
    const bool is_wanted =
        entry.was_included ? !entry.readings.empty() : !std::ranges::all_of(entry.readings, is_unused);
    return !is_wanted && is_within(file.first, root);
  });
}

size_t DeclarationCache::size() const {
  const std::scoped_lock lock(mutex_);
  return files_.size();
}

}  // namespace foresee
