#include "model/weights.hpp"

#include <absl/strings/str_cat.h>

#include <cmath>
#include <random>

#include "features/sequel.hpp"

namespace foresee {
namespace {

Schema joined(std::initializer_list<Schema> schemas) {
  Schema all;
  for (const Schema& schema : schemas) all.insert(all.end(), schema.begin(), schema.end());
  return all;
}

size_t width_of(const Schema& schema) {
  size_t width = 0;
  for (const Feature& feature : schema) width += feature.width;
  return width;
}

// How far each table is trusted in each channel, and the grammar in all.
Schema gates_of_hints() {
  Schema gates;
  for (int channel = 0; channel < kHintChannels; ++channel)
    gates.push_back({absl::StrCat("channel", channel), kHintTableCount});
  gates.push_back({"legal", 1, Feature::kParser});
  return gates;
}

class Specs {
 public:
  explicit Specs(WeightSpec embedding) : all{std::move(embedding)} {}

  std::span<WeightSpec> linear(const std::string& name, size_t from, size_t to,
                               WeightSpec::Kind kind = WeightSpec::Kind::Hidden) {
    all.push_back({name + ".weight", static_cast<int64_t>(to), static_cast<int64_t>(from), kind});
    all.push_back({name + ".bias", static_cast<int64_t>(to), 0, WeightSpec::Kind::Bias});
    return std::span(all).last(2);
  }

  void reading(const std::string& name, std::initializer_list<Schema> inputs, size_t to) {
    linear(name, width_of(joined(inputs)), to)[0].parts = joined(inputs);
  }

  std::vector<WeightSpec> all;
};

}  // namespace

std::vector<Slice> slices_of(const WeightSpec& spec) {
  const auto columns = static_cast<size_t>(std::max<int64_t>(spec.columns, 1));
  std::vector<Slice> slices;
  size_t first = 0;
  for (const Feature& part : spec.parts) {
    slices.push_back(spec.parts_are_rows ? Slice{&part, first * columns, part.width * columns, 0, 1}
                                         : Slice{&part, first, part.width, columns, static_cast<size_t>(spec.rows)});
    first += part.width;
  }
  return slices;
}

std::vector<WeightSpec> weights_of(const Shape& shape) {
  using enum WeightSpec::Kind;
  constexpr int kGapWidth = 48;
  constexpr int kSequelWidth = 128;
  constexpr int kGateWidth = 48;
  Specs specs({"words", kWordRows, shape.word, Embedding});
  const size_t trunk = shape.trunk;
  const size_t head = shape.type_head;
  const Schema word = {{"word", static_cast<size_t>(shape.word)}};
  const Schema state = {{"state", trunk}};
  const Schema topics = {{"topics", size_t{kTopicCount} * shape.word, Feature::kParser}};
  const Schema memory = {{"memory", static_cast<size_t>(shape.memory)}};

  specs.reading("token", {word, TokenFeatures::schema()}, shape.input);
  for (int layer = 0; layer < shape.layers; ++layer) {
    specs.linear(absl::StrCat("trunk", layer, ".input"), layer == 0 ? shape.input : trunk, 4 * trunk);
    specs.linear(absl::StrCat("trunk", layer, ".state"), trunk, 4 * trunk);
  }
  specs.linear("memory", trunk, shape.memory);
  specs.reading("gap.hidden", {state, GapInput::schema()}, kGapWidth);
  specs.linear("gap.output", kGapWidth, kGapCount, Output);
  specs.reading("type.first", {state, topics, TypeFeatures::schema()}, head);
  for (WeightSpec& gates : specs.linear("type.gates", head, width_of(gates_of_hints()))) {
    gates.parts = gates_of_hints();
    gates.parts_are_rows = true;
  }
  specs.linear("type.second", head + size_t{kHintChannels - 1} * kTokenTypeCount, head);
  specs.linear("type.output", head, kTokenTypeCount, Output);
  specs.linear("rank.query", head, shape.ranker + shape.word + shape.memory + shape.ranker / 2 + kOpenTypeCount);
  specs.reading("rank.first", {CandidateFeatures::schema(), word, memory}, shape.ranker);
  specs.linear("rank.second", shape.ranker, shape.ranker / 2);
  specs.linear("rank.output", shape.ranker / 2, 1, Output);

  const size_t required = specs.all.size();
  specs.reading("sequel.hidden", {state, SequelInput::schema()}, kSequelWidth);
  specs.linear("sequel.output", kSequelWidth, kSequelCount, Output);
  specs.reading("gate.hidden", {GateInput::schema()}, kGateWidth);
  specs.linear("gate.output", kGateWidth, 1, Output);
  for (WeightSpec& spec : std::span(specs.all).subspan(required)) spec.is_optional = true;
  return std::move(specs.all);
}

std::vector<WeightSpec> speller_weights_of(const Shape& shape) {
  using enum WeightSpec::Kind;
  constexpr size_t kRowWidth = 32;
  constexpr size_t kWidth = 256;
  constexpr size_t kLetterWidth = 64;
  Specs specs({"speller.rows", kSpellerRowCount, kRowWidth, Embedding});
  specs.reading(
      "speller.first",
      {{{"rows", kSpellerParts * kRowWidth}, {"state", static_cast<size_t>(shape.trunk)}}, SpellingFeatures::schema()},
      kWidth);
  specs.linear("speller.second", kWidth, kWidth);
  specs.linear("speller.output", kWidth, 256, Output);
  specs.linear("speller.query", kWidth, 2 * kLetterWidth);
  specs.reading("speller.letter", {LetterFeatures::schema(), {{"surprise", 1}}}, kLetterWidth);
  specs.linear("speller.mixed", kLetterWidth, kLetterWidth);
  specs.linear("speller.correction", kLetterWidth, 1, Output);
  return std::move(specs.all);
}

std::vector<float> initial_values(const WeightSpec& spec, const Shape& shape, uint64_t seed) {
  using enum WeightSpec::Kind;
  std::vector<float> values(spec.size());
  if (spec.kind == Bias) {
    // The LSTM starts out remembering, and the hints and the queries start out switched on.
    if (spec.name.ends_with(".state.bias")) std::fill_n(values.begin() + shape.trunk, shape.trunk, 1.0F);
    if (spec.name == "type.gates.bias") std::ranges::fill(values, 0.1F);
    if (spec.name == "rank.query.bias")
      std::fill_n(values.begin() + shape.ranker, shape.word + shape.memory + shape.ranker / 2, 0.5F);
    if (spec.name == "speller.query.bias") std::fill(values.begin() + std::ssize(values) / 2, values.end(), 1.0F);
    // Each sequel's logit is added to its gap's. So a line break mostly leads to a statement, and no edit is done.
    if (spec.name == "sequel.output.bias")
      values = {0, 0, 0, -5, -0.5F, -1.9F, -4, -3.5F, -1.9F, -5, -5, -3.5F, -6, -7, -7};
  } else if ((!spec.is_optional || spec.kind != Output) && spec.name != "speller.rows") {
    std::mt19937_64 random(seed << 32 ^ hash_text(spec.name));
    const float deviation = spec.kind == Embedding ? 0.05F : 1 / std::sqrt(static_cast<float>(spec.columns));
    const bool starts_small = spec.kind == Output || spec.name == "type.gates.weight";
    std::normal_distribution<float> normal(0, starts_small ? deviation / 4 : deviation);
    const size_t count = spec.kind == Embedding ? kFirstProjectRow * spec.columns : values.size();
    std::generate_n(values.begin(), count, [&] { return normal(random); });
  }
  if (!shape.parsed) hide_features(spec, values, is_from_parser);
  return values;
}

void hide_features(const WeightSpec& spec, std::span<float> values,
                   const std::function<bool(const Feature&)>& is_hidden) {
  for (const Slice& slice : slices_of(spec)) {
    if (!is_hidden(*slice.part)) continue;
    for (size_t run = 0; run < slice.count; ++run) std::ranges::fill(slice.run(values, run), 0.0F);
  }
}

}  // namespace foresee
