// Corpus files: codebases with the headers that they reach, to train from on any machine. One holds their source,
// but of a header that is excluded and of the build's defines only what redaction.hpp leaves.
//
// The file is the line "foresee corpus 2\n", a zstd frame for each source file, a zstd frame with the table of contents
// in JSON, and that frame's offset as a little-endian 64-bit number. Format 1 differs in having one set of defines for
// a whole codebase, where format 2 has each file's flags and the headers that are found by name alone.
#pragma once

#include <span>

#include "project/codebase.hpp"

namespace foresee {

struct CorpusSummary {
  size_t files = 0;
  size_t headers = 0;
  size_t tokens = 0;
};

CorpusSummary write_corpus(std::span<const Codebase> codebases, const std::filesystem::path& file);

// Source is read from the file as it is asked for. Throws InputError if the file is damaged or from a later release.
std::vector<Codebase> read_corpus(const std::filesystem::path& file);

// The codebases in a list of folders and corpus files.
std::vector<Codebase> open_inputs(std::span<const std::string> inputs, const std::vector<std::string>& include_folders,
                                  const std::string& compile_commands = {});

}  // namespace foresee
