#include "project/include_crawler.hpp"

#include "lexer/lexer.hpp"

namespace foresee {
namespace {

// Those after #include, and those that a #define gives a name to.
std::vector<std::string> header_names_in(Source source) {
  std::vector<std::string> names;
  const std::span<const Token> tokens = source.tokens;
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (!takes_header(tokens[at - 1].type) && (at < 2 || tokens[at - 2].type != TokenType::HashDefine)) continue;
    const std::string_view name = source.text.substr(tokens[at].byte_offset, 256);
    if (!name.starts_with('"') && !name.starts_with('<')) continue;
    names.emplace_back(name.substr(0, name.find_first_of("\">", 1) + 1));
  }
  return names;
}

}  // namespace

void IncludeCrawler::crawl(const std::string& path, Source source) {
  const IncludeFlags& flags = *catalog_.flags_of(path).includes;
  std::vector<const Header*> pending;
  pending.reserve(flags.forced.size());
  for (const std::string& name : flags.forced) pending.push_back(catalog_.find(name, path, flags));
  const std::string defines(catalog_.flags_of(path).defines);
  const std::vector<Token> define_tokens = lex(defines);
  for (const Source text : {Source{defines, define_tokens}, source}) {
    for (const std::string& name : header_names_in(text)) pending.push_back(catalog_.find(name, path, flags));
  }
  while (!pending.empty()) {
    const Header* const header = pending.back();
    pending.pop_back();
    if (header == nullptr) continue;
    for (const std::string& name : names_to_follow(*header, flags))
      pending.push_back(catalog_.find(name, *header, flags));
  }
}

// Nothing, if the header has been followed with these flags.
std::vector<std::string> IncludeCrawler::names_to_follow(const Header& header, const IncludeFlags& flags) {
  std::unique_lock lock(mutex_);
  if (!followed_.emplace(&header, &flags).second) return {};
  if (const auto known = names_.find(&header); known != names_.end()) return known->second;
  lock.unlock();
  const std::string text = catalog_.codebase().storage->read(header.file.path);
  const std::vector<std::string> names = header_names_in({text, lex(text)});
  lock.lock();
  return names_[&header] = names;
}

}  // namespace foresee
