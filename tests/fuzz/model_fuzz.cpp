// A model file opens or gets a ModelFormatError, and nothing else.
#include <cstring>

#include "model/model.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  using namespace foresee;
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  // Few inputs get past the checksum, so the common words, the one part with a structure, are also tried alone.
  CommonWords::Counts counts;
  counts[0].resize(std::min<size_t>(size / sizeof(KeyedFollower), 64));
  if (!counts[0].empty()) std::memcpy(counts[0].data(), data, counts[0].size() * sizeof(KeyedFollower));
  CommonWords(bytes.substr(0, 2048), counts).followers(0).find(static_cast<uint32_t>(size));
  unpack_model(parse_safetensors(bytes));
  return 0;
} catch (const foresee::ModelFormatError&) {
  return 0;
}
