// The safetensors file format, which holds numbers and strings and nothing that can run.
#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "project/permissions.hpp"

namespace foresee {

// A model file cannot be used. The message says what was found and what was wanted.
class ModelFormatError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct StoredTensor {
  std::string dtype;  // F16, F32, U32 or U8.
  std::vector<uint64_t> shape;
  std::string bytes;
};

struct TensorFile {
  std::map<std::string, std::string> metadata;
  std::map<std::string, StoredTensor> tensors;
};

TensorFile parse_safetensors(std::string_view bytes);
TensorFile read_safetensors(const std::filesystem::path& path);
// A crash or a full disk leaves the old file whole.
// With no `limit`, a new file is its owner's alone.
void write_safetensors(const TensorFile& file, const std::filesystem::path& path,
                       const std::optional<Permissions>& limit = {});

}  // namespace foresee
