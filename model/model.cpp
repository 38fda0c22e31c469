#include "model/model.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <c10/util/Half.h>

#include <cmath>
#include <cstring>
#include <set>

#include "model/first_format.hpp"

namespace foresee {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::array<std::pair<std::string_view, int Shape::*>, 7> kDimensions = {{{"word", &Shape::word},
                                                                                   {"input", &Shape::input},
                                                                                   {"trunk", &Shape::trunk},
                                                                                   {"layers", &Shape::layers},
                                                                                   {"head", &Shape::type_head},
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

// One part of a weight, as a weight of its own.
WeightSpec spec_of_part(const WeightSpec& whole, const std::string& name, size_t width) {
  const auto extent = static_cast<int64_t>(width);
  return {whole.name + ":" + name, whole.parts_are_rows ? extent : whole.rows,
          whole.parts_are_rows ? whole.columns : extent, whole.kind};
}

void store(const WeightSpec& spec, std::vector<float> values, bool full_precision, TensorFile& file) {
  if (spec.parts.empty()) file.tensors[spec.name] = pack_floats(values, spec, full_precision);
  for (const Slice& slice : slices_of(spec)) {
    std::vector<float> own;
    for (size_t run = 0; run < slice.count; ++run) std::ranges::copy(slice.run(values, run), std::back_inserter(own));
    const WeightSpec part = spec_of_part(spec, slice.part->name, slice.part->width);
    file.tensors[part.name] = pack_floats(own, part, full_precision);
  }
}

std::vector<float> assemble(const TensorFile& file, const WeightSpec& spec) {
  std::vector<float> values(spec.size());
  for (const Slice& slice : slices_of(spec)) {
    const auto found = file.tensors.find(spec_of_part(spec, slice.part->name, 0).name);
    if (found == file.tensors.end() || found->second.shape.empty()) continue;
    const std::vector<uint64_t>& extents = found->second.shape;
    const size_t width = std::min<size_t>(slice.part->width, spec.parts_are_rows ? extents.front() : extents.back());
    const std::vector<float> own = unpack_floats(file, found->first, spec_of_part(spec, slice.part->name, width));
    const size_t length = own.size() / slice.count;
    for (size_t run = 0; run < slice.count; ++run)
      std::ranges::copy(std::span(own).subspan(run * length, length), slice.run(values, run).begin());
  }
  return values;
}

std::vector<float> read_weight(const TensorFile& file, const WeightSpec& spec, const Shape& shape,
                               bool is_first_format) {
  const auto first = file.tensors.lower_bound(spec.name);
  if (spec.is_optional && (first == file.tensors.end() || !first->first.starts_with(spec.name)))
    return initial_values(spec, shape, 0);
  if (spec.parts.empty()) return unpack_floats(file, spec.name, spec);
  if (!is_first_format) return assemble(file, spec);
  const WeightSpec old = in_first_format(spec, shape);
  TensorFile parts;
  store(old, unpack_floats(file, old.name, old), true, parts);
  return assemble(parts, spec);
}

void store_all(std::span<const WeightSpec> specs, const Weights& weights, bool full_precision, TensorFile& file) {
  for (size_t i = 0; i < weights.size(); ++i) store(specs[i], weights[i], full_precision, file);
}

Weights read_all(const TensorFile& file, std::span<const WeightSpec> specs, const Shape& shape, bool is_first_format) {
  Weights weights;
  for (const WeightSpec& spec : specs) weights.push_back(read_weight(file, spec, shape, is_first_format));
  return weights;
}

// Dropping a feature's weights would change the answers with no word said.
void refuse_unknown_features(const TensorFile& file, const Shape& shape) {
  std::set<std::string> known;
  for (const std::vector<WeightSpec>& specs : {weights_of(shape), speller_weights_of(shape)}) {
    for (const WeightSpec& spec : specs) {
      for (const Feature& part : spec.parts) known.insert(spec_of_part(spec, part.name, 0).name);
    }
  }
  for (const auto& [name, tensor] : file.tensors) {
    if (name.find(':') != std::string::npos && !known.contains(name))
      throw ModelFormatError("it is from a later release, with the feature " + absl::CEscape(name.substr(0, 80)));
  }
}

}  // namespace

Model random_model(const Shape& shape, uint64_t seed) {
  Model model{shape};
  for (const WeightSpec& spec : weights_of(shape)) model.weights.push_back(initial_values(spec, shape, seed));
  return model;
}

void borrow_speller(Model& model, const Model& lender) {
  if (lender.speller.empty()) return;
  TensorFile file;
  store_all(speller_weights_of(lender.shape), lender.speller, true, file);
  file.tensors.erase("speller.first.weight:state");
  model.speller = read_all(file, speller_weights_of(model.shape), model.shape, false);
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
  store_all(weights_of(model.shape), model.weights, full_precision, file);
  store_all(speller_weights_of(model.shape), model.speller, full_precision, file);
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
  const bool is_first_format = format == "1";
  if (!is_first_format && format != std::to_string(kModelFormat)) {
    throw ModelFormatError(absl::StrCat("it has format ", absl::CEscape(format.substr(0, 20)),
                                        ", and this foresee reads formats 1 to ", kModelFormat));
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
  refuse_unknown_features(file, model.shape);
  model.weights = read_all(file, weights_of(model.shape), model.shape, is_first_format);
  if (file.tensors.contains("speller.rows"))
    model.speller = read_all(file, speller_weights_of(model.shape), model.shape, false);
  if (is_first_format && !model.shape.parsed) hide_parser_as_first_format_did(model);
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
