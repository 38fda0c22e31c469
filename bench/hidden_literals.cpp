// Lists the literals of a project that the index hides as possible secrets, and counts them: hidden_literals FOLDER
#include <iostream>
#include <map>

#include "lexer/lexer.hpp"
#include "project/index.hpp"
#include "project/walker.hpp"

namespace foresee {
namespace {

void report(const Catalog& catalog) {
  std::map<std::string_view, std::pair<size_t, size_t>> hidden_and_all;
  for (const auto files : partition_files(catalog.codebase().files)) {
    const Shard shard = build_shard(catalog, files, true, 1);
    const WordId* indexed = shard.statistics->stream().words();
    for (const SourceFile& file : files) {
      const std::string text = catalog.codebase().storage->read(file.path);
      for (const Token& token : lex(text)) {
        const bool is_hidden = *indexed++ != token.word;
        if (!is_open(token.type) || is_name(token.word)) continue;
        hidden_and_all[name_of(token.type)].first += is_hidden ? 1 : 0;
        ++hidden_and_all[name_of(token.type)].second;
        if (is_hidden) std::cout << file_name_of(file.path) << ": " << token.text(text) << '\n';
      }
    }
  }
  for (const auto& [type, counts] : hidden_and_all)
    std::cout << type << ": " << counts.first << " of " << counts.second << " hidden\n";
}

}  // namespace
}  // namespace foresee

int main(int argc, char** argv) try {
  foresee::report(foresee::Catalog(foresee::open_codebase(argc > 1 ? argv[1] : ".", {})));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
