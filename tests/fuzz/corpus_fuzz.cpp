// A corpus file opens and can be indexed, or gets an InputError, and nothing else.
#include "project/corpus.hpp"
#include "project/safe_file.hpp"
#include "project/view.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

void use(const std::string& bytes) try {
  static const ScratchFolder folder;
  for (const Codebase& codebase : read_corpus(folder.write("a.corpus", bytes))) {
    const auto catalog = std::make_shared<const Catalog>(codebase);
    for (const SourceFile& file : codebase.files) Imports(catalog, file.path).include(0, "\"a.h\"");
    for (const auto files : partition_files(codebase.files)) build_shard(*catalog, files, false, 1);
  }
} catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
}

// Around a table of contents, as a zstd frame with one block that is not compressed.
std::string corpus_around(const std::string& contents) {
  const std::string start = "foresee corpus 1\n";
  return start + "\x28\xb5\x2f\xfd\xa0" + little_endian(contents.size()).substr(0, 4) +
         little_endian(contents.size() << 3 | 1).substr(0, 3) + contents + little_endian(start.size());
}

}  // namespace
}  // namespace foresee

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  foresee::use(bytes.starts_with('{') ? foresee::corpus_around(bytes) : bytes);
  return 0;
}
