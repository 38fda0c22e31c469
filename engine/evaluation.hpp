// Accuracy on held-out files, measured through the same calls that serve an editor.
#pragma once

#include <map>

#include "engine/session.hpp"
#include "features/sampler.hpp"

namespace foresee {

struct Rate {
  double hits = 0;
  size_t count = 0;

  void add(double hit) { *this += {hit, 1}; }
  void operator+=(const Rate& other) {
    hits += other.hits;
    count += other.count;
  }
  double mean() const { return count == 0 ? 0 : hits / static_cast<double>(count); }
};

// What was predicted at one token.
struct Verdict {
  uint32_t byte_offset = 0;
  uint32_t length = 0;
  int rank = 0;  // Of the token among the first ten suggestions; 0 if it is not there.
  std::string predicted;
  double probability = 0;
};

struct JudgedFile {
  std::string path;
  std::string text;
  std::vector<Verdict> verdicts;
};

struct Report {
  static constexpr int kBins = 10;
  struct Bin {
    Rate claimed, right;
  };

  std::map<std::string, Rate> figures;
  std::map<std::string, Rate> by_type;       // token@1
  std::map<std::string, Rate> by_role;       // name@1
  std::map<std::string, Rate> misses;        // Each cause's share of all tokens.
  std::array<Bin, kBins> calibration;        // Of suggestions, between tokens.
  std::array<Bin, kBins> typed_calibration;  // And inside a word.
  std::vector<JudgedFile> files;
};

struct EvaluationOptions {
  size_t positions = 20000;  // Spread evenly; 0 for every token.
  bool tokens_only = false;  // Leaves out lines and half-typed words, which take most of the time.
};

// `codebases` lack the held-out files.
Report evaluate(const std::shared_ptr<const Predictor>& predictor, std::span<const Codebase> codebases,
                std::span<const HeldOutFile> files, const EvaluationOptions& options);

}  // namespace foresee
