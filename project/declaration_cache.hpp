// What files declare, kept from one state of a project to the next. Safe from any thread.
//
// What a header declares depends on the macros around it. So each reading keeps the questions that the parser asked of
// its surroundings, with the answers, and it stands in for a new one only where all of them get the same answers.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>

#include "project/codebase.hpp"
#include "syntax/parser.hpp"

namespace foresee {

struct FileReading;

class DeclarationCache {
 public:
  // The file read alone. The caller may have its text at hand.
  std::shared_ptr<const Declarations> get(const SourceFile& file, const Storage& storage,
                                          const Source* source = nullptr);
  // The file read where it is included. Whether or not it has to be parsed, `surroundings` gets each of its includes
  // once and in order, and is asked for its macros in between.
  std::shared_ptr<const Declarations> get_included(const SourceFile& file, const Storage& storage,
                                                   Surroundings& surroundings);

  // Drops the files of the project that nothing uses any more, and that nothing has included.
  void drop_unused(std::string_view root);
  size_t size() const;

 private:
  using Readings = std::vector<std::shared_ptr<const FileReading>>;
  struct Entry {
    SourceFile file;
    Readings readings;
    bool was_included = false;
  };

  std::shared_ptr<const Declarations> read(const SourceFile& file, const Storage& storage, Surroundings* surroundings,
                                           const Source* source);
  Readings readings_of(const SourceFile& file, bool is_included);
  void keep(const SourceFile& file, const std::shared_ptr<const FileReading>& reading, bool is_included);

  mutable std::mutex mutex_;
  absl::flat_hash_map<std::string, Entry> files_;
  size_t included_bytes_ = 0;  // Of the readings that includes have added since the last sweep.
};

}  // namespace foresee
