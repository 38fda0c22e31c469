#include "model/model.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <c10/util/Half.h>

#include <cmath>
#include <cstring>
#include <random>

#include "features/inputs.hpp"

namespace foresee {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::array<std::pair<std::string_view, int Shape::*>, 7> kDimensions = {{{"word", &Shape::word},
                                                                                   {"input", &Shape::input},
                                                                                   {"trunk", &Shape::trunk},
                                                                                   {"layers", &Shape::layers},
                                                                                   {"head", &Shape::head},
                                                                                   {"ranker", &Shape::ranker},
                                                                                   {"memory", &Shape::memory}}};

template <typename Element>
std::string bytes_of(std::span<const Element> elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size_bytes()};
}

template <typename Element>
std::vector<Element> elements_of(const StoredTensor& tensor) {
  std::vector<Element> elements(tensor.bytes.size() / sizeof(Element));
  if (!elements.empty())
    std::memcpy(static_cast<void*>(elements.data()), tensor.bytes.data(), elements.size() * sizeof(Element));
  return elements;
}

std::vector<uint64_t> extents_of(const WeightSpec& spec) {
  std::vector<uint64_t> extents = {static_cast<uint64_t>(spec.rows)};
  if (spec.columns > 0) extents.push_back(spec.columns);
  return extents;
}

const StoredTensor& tensor_named(const TensorFile& file, const std::string& name) {
  const auto found = file.tensors.find(name);
  if (found == file.tensors.end()) throw ModelFormatError("it lacks the tensor " + name);
  return found->second;
}

std::string metadata_named(const TensorFile& file, std::string_view name) {
  const auto found = file.metadata.find(std::string(name));
  return found == file.metadata.end() ? "" : found->second;
}

// Covers every tensor, since a flipped bit in a weight would otherwise go unnoticed.
std::string checksum_of(const TensorFile& file) {
  uint64_t sum = 0;
  for (const auto& [name, tensor] : file.tensors) {
    if (name.starts_with("optimizer.")) continue;
    for (size_t at = 0; at < tensor.bytes.size(); at += 8) {
      uint64_t word = 0;
      std::memcpy(&word, &tensor.bytes[at], std::min<size_t>(8, tensor.bytes.size() - at));
      sum = std::rotl(sum ^ word, 29) * 0x9e3779b97f4a7c15;
    }
  }
  return absl::StrCat(absl::Hex(sum));
}

}  // namespace

std::vector<WeightSpec> weights_of(const Shape& shape) {
  using enum WeightSpec::Kind;
  constexpr int kGapWidth = 48;
  std::vector<WeightSpec> specs = {{"words", kWordRows, shape.word, Embedding}};
  const auto linear = [&](const std::string& name, size_t from, size_t to, WeightSpec::Kind kind = Hidden) {
    specs.push_back({name + ".weight", static_cast<int64_t>(to), static_cast<int64_t>(from), kind});
    specs.push_back({name + ".bias", static_cast<int64_t>(to), 0, Bias});
  };
  const size_t trunk = shape.trunk;
  const size_t head = shape.head;
  linear("token", shape.word + sizeof(TokenFeatures), shape.input);
  for (int layer = 0; layer < shape.layers; ++layer) {
    linear(absl::StrCat("trunk", layer, ".input"), layer == 0 ? shape.input : trunk, 4 * trunk);
    linear(absl::StrCat("trunk", layer, ".state"), trunk, 4 * trunk);
  }
  linear("memory", trunk, shape.memory);
  linear("gap.hidden", trunk + sizeof(GapInput), kGapWidth);
  linear("gap.output", kGapWidth, kGapCount, Output);
  linear("type.first", trunk + size_t{kTopicCount} * shape.word + sizeof(TypeFeatures), head);
  linear("type.gates", head, size_t{kHintChannels} * kHintTableCount + 1);
  linear("type.second", head + size_t{kHintChannels - 1} * kTokenTypeCount, head);
  linear("type.output", head, kTokenTypeCount, Output);
  linear("rank.query", head, shape.ranker + shape.word + shape.memory + shape.ranker / 2 + kOpenTypeCount);
  linear("rank.first", sizeof(CandidateFeatures) + shape.word + shape.memory, shape.ranker);
  linear("rank.second", shape.ranker, shape.ranker / 2);
  linear("rank.output", shape.ranker / 2, 1, Output);
  return specs;
}

Model random_model(const Shape& shape, uint64_t seed) {
  Model model{shape};
  std::mt19937_64 random(seed);
  for (const WeightSpec& spec : weights_of(shape)) {
    std::vector<float>& values = model.weights.emplace_back(spec.size());
    if (spec.kind == WeightSpec::Kind::Bias) {
      // The LSTM starts out remembering, and the hints and the queries start out switched on.
      if (spec.name.ends_with(".state.bias")) std::fill_n(values.begin() + shape.trunk, shape.trunk, 1.0F);
      if (spec.name == "type.gates.bias") std::ranges::fill(values, 0.1F);
      if (spec.name == "rank.query.bias")
        std::fill_n(values.begin() + shape.ranker, shape.word + shape.memory + shape.ranker / 2, 0.5F);
      continue;
    }
    const float deviation =
        spec.kind == WeightSpec::Kind::Embedding ? 0.05F : 1 / std::sqrt(static_cast<float>(spec.columns));
    std::normal_distribution<float> normal(
        0, spec.kind == WeightSpec::Kind::Output || spec.name == "type.gates.weight" ? deviation / 4 : deviation);
    for (float& value : values) value = normal(random);
    if (spec.kind == WeightSpec::Kind::Embedding)
      std::fill(values.begin() + kFirstProjectRow * spec.columns, values.end(), 0.0F);
  }
  return model;
}

StoredTensor pack_floats(std::span<const float> values, const WeightSpec& spec, bool full_precision) {
  if (full_precision) return {"F32", extents_of(spec), bytes_of(values)};
  const std::vector<c10::Half> halves(values.begin(), values.end());
  return {"F16", extents_of(spec), bytes_of<c10::Half>(halves)};
}

std::vector<float> unpack_floats(const TensorFile& file, const std::string& name, const WeightSpec& spec) {
  const StoredTensor& tensor = tensor_named(file, name);
  if (tensor.shape != extents_of(spec) || !tensor.dtype.starts_with('F'))
    throw ModelFormatError("its tensor " + name + " has the wrong shape or type");
  std::vector<float> values;
  if (tensor.dtype == "F32") {
    values = elements_of<float>(tensor);
  } else {
    const std::vector<c10::Half> halves = elements_of<c10::Half>(tensor);
    values.assign(halves.begin(), halves.end());
  }
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    throw ModelFormatError("its tensor " + name + " holds a value that is not finite");
  return values;
}

TensorFile pack_model(const Model& model, bool full_precision) {
  TensorFile file{{{"foresee_format", std::to_string(kModelFormat)}, {"parsed", model.shape.parsed ? "1" : "0"}}};
  for (const auto& [name, member] : kDimensions) file.metadata[std::string(name)] = std::to_string(model.shape.*member);
  const std::vector<WeightSpec> specs = weights_of(model.shape);
  for (size_t i = 0; i < specs.size(); ++i)
    file.tensors[specs[i].name] = pack_floats(model.weights[i], specs[i], full_precision);
  file.tensors["common.spellings"] = {"U8", {model.common->spellings().size()}, model.common->spellings()};
  for (int context = 0; context < kCommonContexts; ++context) {
    const std::vector<KeyedFollower>& counts = model.common->counts()[context];
    file.tensors[absl::StrCat("common.followers", context)] = {
        "U32", {counts.size(), 3}, bytes_of<KeyedFollower>(counts)};
  }
  file.metadata["checksum"] = checksum_of(file);
  return file;
}

Model unpack_model(const TensorFile& file) {
  const std::string format = metadata_named(file, "foresee_format");
  if (format.empty()) throw ModelFormatError("it is not a foresee model");
  if (format != std::to_string(kModelFormat)) {
    throw ModelFormatError(absl::StrCat("it has format ", absl::CEscape(format.substr(0, 20)),
                                        ", and this foresee reads format ", kModelFormat));
  }
  if (metadata_named(file, "checksum") != checksum_of(file))
    throw ModelFormatError("it is damaged: its checksum does not match");
  Model model{{.parsed = metadata_named(file, "parsed") != "0"}};
  for (const auto& [name, member] : kDimensions) {
    int& dimension = model.shape.*member;
    const int largest = name == "layers" ? 4 : 2048;
    if (!absl::SimpleAtoi(metadata_named(file, name), &dimension) || dimension < (name == "layers" ? 1 : 2) ||
        dimension > largest) {
      throw ModelFormatError(absl::StrCat("its dimension '", name, "' is missing or out of range"));
    }
  }
  for (const WeightSpec& spec : weights_of(model.shape)) model.weights.push_back(unpack_floats(file, spec.name, spec));
  CommonWords::Counts counts;
  for (int context = 0; context < kCommonContexts; ++context) {
    counts[context] = elements_of<KeyedFollower>(tensor_named(file, absl::StrCat("common.followers", context)));
    const auto is_wrong = [](const KeyedFollower& entry) {
      return entry.follower.is_type() &&
             (entry.follower.type() >= TokenType::End || entry.follower.word >> 8 >= kGapCount);
    };
    const auto order = [](const KeyedFollower& entry) { return pack_sighting(entry.key, entry.follower.word); };
    if (std::ranges::any_of(counts[context], is_wrong) || !std::ranges::is_sorted(counts[context], {}, order))
      throw ModelFormatError("its common words are damaged");
  }
  model.common = std::make_shared<CommonWords>(tensor_named(file, "common.spellings").bytes, std::move(counts));
  return model;
}

Model load_model(const std::filesystem::path& path) try {
  return unpack_model(read_safetensors(path));
} catch (const ModelFormatError& error) {
  throw ModelFormatError("cannot use the model " + path.string() + ": " + error.what());
}

void save_model(const Model& model, const std::filesystem::path& path) {
  write_safetensors(pack_model(model, false), path);
}

}  // namespace foresee
