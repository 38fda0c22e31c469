#include "model/safetensors.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "project/safe_file.hpp"

namespace foresee {
namespace {

using nlohmann::json;

constexpr uint64_t kLargestFileBytes = 512 << 20;
constexpr uint64_t kLargestHeaderBytes = 1 << 20;

uint64_t size_of(const StoredTensor& tensor) {
  const std::map<std::string, uint64_t> element_sizes = {{"F16", 2}, {"F32", 4}, {"U32", 4}, {"U8", 1}};
  if (!element_sizes.contains(tensor.dtype)) throw ModelFormatError("a tensor has an unknown type of number");
  uint64_t size = element_sizes.at(tensor.dtype);
  for (const uint64_t extent : tensor.shape) {
    if (extent > kLargestFileBytes || size * extent > kLargestFileBytes)
      throw ModelFormatError("a tensor is too large");
    size *= extent;
  }
  return size;
}

}  // namespace

TensorFile parse_safetensors(std::string_view bytes) try {
  if (bytes.size() < 9 || bytes[8] != '{') throw ModelFormatError("it is not a safetensors file");
  const uint64_t header_size = read_little_endian(bytes);
  if (header_size > kLargestHeaderBytes) throw ModelFormatError("its header is larger than 1 MiB");
  if (header_size > bytes.size() - 8) throw ModelFormatError("it is cut short");
  const auto limit_depth = [](int depth, json::parse_event_t, json&) {
    return depth < 8 ? true : throw ModelFormatError("its header is damaged");
  };
  const json header = json::parse(bytes.substr(8, header_size), limit_depth);
  const std::string_view data = bytes.substr(8 + header_size);
  TensorFile file;
  std::vector<std::tuple<uint64_t, uint64_t, StoredTensor*>> ranges;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(file.metadata);
      continue;
    }
    const auto whole = [](const json& number) {
      return number.is_number_unsigned() ? number.get<uint64_t>() : throw ModelFormatError("its header is damaged");
    };
    StoredTensor& tensor = file.tensors[name];
    entry.at("dtype").get_to(tensor.dtype);
    for (const json& extent : entry.at("shape")) tensor.shape.push_back(whole(extent));
    ranges.emplace_back(whole(entry.at("data_offsets").at(0)), whole(entry.at("data_offsets").at(1)), &tensor);
  }
  std::ranges::sort(ranges);
  uint64_t covered = 0;
  for (const auto& [begin, end, tensor] : ranges) {
    if (begin != covered || end - begin != size_of(*tensor))
      throw ModelFormatError("its tensors overlap or leave gaps");
    if (end > data.size()) throw ModelFormatError("it is cut short");
    tensor->bytes = data.substr(begin, end - begin);
    covered = end;
  }
  if (covered != data.size()) throw ModelFormatError("it has bytes after its last tensor");
  return file;
} catch (const json::exception&) {
  throw ModelFormatError("its header is damaged");
}

TensorFile read_safetensors(const std::filesystem::path& path) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  if (error) throw ModelFormatError(error.message());
  if (size > kLargestFileBytes) throw ModelFormatError("it is larger than 512 MiB");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    throw ModelFormatError("it cannot be read");
  return parse_safetensors(bytes);
}

void write_safetensors(const TensorFile& file, const std::filesystem::path& path,
                       const std::optional<Permissions>& limit) {
  json header = {{"__metadata__", file.metadata}};
  uint64_t offset = 0;
  for (const auto& [name, tensor] : file.tensors) {
    header[name] = {
        {"dtype", tensor.dtype}, {"shape", tensor.shape}, {"data_offsets", {offset, offset + tensor.bytes.size()}}};
    offset += tensor.bytes.size();
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  SafeFile out = limit ? SafeFile(path, *limit) : SafeFile(path);
  out.write(little_endian(text.size()) + text);
  for (const auto& [name, tensor] : file.tensors) out.write(tensor.bytes);
  out.commit();
}

}  // namespace foresee
