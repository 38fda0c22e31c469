#include "project/corpus.hpp"

#include <absl/strings/escaping.h>
#include <zstd.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "lexer/lexer.hpp"
#include "project/include_crawler.hpp"
#include "project/parallel.hpp"
#include "project/redaction.hpp"
#include "project/safe_file.hpp"
#include "project/walker.hpp"

namespace foresee {
namespace {

using nlohmann::json;

constexpr std::string_view kMagic = "foresee corpus ";
constexpr std::string_view kVersion = "2";
constexpr uint64_t kLargestContentsBytes = 256 << 20;

// JSON holds only UTF-8, and a path may hold any bytes.
std::string escaped(std::string_view text) { return absl::CEscape(text); }

std::string unescaped(const std::string& text) {
  std::string bytes;
  if (!absl::CUnescape(text, &bytes)) throw InputError("a path is malformed");
  return bytes;
}

json escaped_all(const std::vector<std::string>& texts) {
  json list = json::array();
  for (const std::string& text : texts) list.push_back(escaped(text));
  return list;
}

std::vector<std::string> unescaped_all(const json& list) {
  std::vector<std::string> texts;
  for (const json& text : list) texts.push_back(unescaped(text.get<std::string>()));
  return texts;
}

// The library would convert any other number, even one that is out of range.
uint64_t whole_number(const json& number) {
  if (!number.is_number_unsigned()) throw InputError("its list of files is damaged");
  return number.get<uint64_t>();
}

std::string compress(std::string_view text) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  frame.resize(ZSTD_compress2(context.get(), frame.data(), frame.size(), text.data(), text.size()));
  return frame;
}

json build_to_json(const BuildUnits& build, const NameSet& names) {
  json all = {{"units", json::array()}, {"include_flags", json::array()}};
  for (const BuildUnit& unit : build.units)
    all["units"].push_back({escaped(unit.path), unit.include_flags, escaped(redact(unit.defines, names))});
  for (const IncludeFlags& flags : build.include_flags) {
    all["include_flags"].push_back({{"folders", escaped_all(flags.folders)},
                                    {"quoted_only", flags.quoted_only},
                                    {"system_folders", escaped_all(flags.system_folders)},
                                    {"forced", escaped_all(flags.forced)},
                                    {"is_from_build", flags.is_from_build},
                                    {"lacks_sysroot", flags.lacks_sysroot}});
  }
  return all;
}

BuildUnits build_from_json(const json& all) {
  BuildUnits build;
  for (const json& flags : all.at("include_flags")) {
    const IncludeFlags& added =
        build.include_flags.emplace_back(unescaped_all(flags.at("folders")), whole_number(flags.at("quoted_only")),
                                         unescaped_all(flags.at("system_folders")), unescaped_all(flags.at("forced")),
                                         flags.at("is_from_build").get<bool>(), flags.at("lacks_sysroot").get<bool>());
    if (added.quoted_only > added.folders.size()) throw InputError("its build flags are damaged");
  }
  for (const json& unit : all.at("units")) {
    const BuildUnit& added = build.units.emplace_back(
        unescaped(unit.at(0).get<std::string>()), whole_number(unit.at(1)), unescaped(unit.at(2).get<std::string>()));
    if (added.include_flags >= build.include_flags.size()) throw InputError("its build flags are damaged");
  }
  std::ranges::sort(build.units, {}, &BuildUnit::path);
  return build;
}

// Format 1's defines hold for the whole root, and its include folders for no file in particular.
Codebase codebase_from_json(const json& entry) {
  Codebase codebase{.root = unescaped(entry.at("root").get<std::string>()),
                    .ignored_folders = unescaped_all(entry.at("ignored_folders")),
                    .flags = {unescaped_all(entry.at("include_folders")), unescaped_all(entry.at("system_folders"))}};
  if (entry.contains("defines")) {
    codebase.flags.build = std::make_shared<const BuildUnits>(
        BuildUnits{{{codebase.root + "/", 0, unescaped(entry.at("defines").get<std::string>())}},
                   {{.system_folders = codebase.flags.system_folders}}});
  } else {
    codebase.flags.build = std::make_shared<const BuildUnits>(build_from_json(entry.at("build")));
    codebase.large_headers = unescaped_all(entry.at("large_headers"));
    codebase.ignored_headers = unescaped_all(entry.at("ignored_headers"));
  }
  return codebase;
}

// Notes which files the resolving of includes finds.
class Recorder : public Storage {
 public:
  explicit Recorder(std::shared_ptr<const Storage> storage) : storage_(std::move(storage)) {}

  std::optional<SourceFile> locate(const std::string& path) const override {
    std::optional<SourceFile> file = storage_->locate(path);
    const std::scoped_lock lock(mutex_);
    if (file) found[path] = *file;
    return file;
  }
  std::string read(const std::string& path) const override { return storage_->read(path); }

  mutable std::map<std::string, SourceFile> found;

 private:
  std::shared_ptr<const Storage> storage_;
  mutable std::mutex mutex_;
};

class CorpusStorage : public Storage {
 public:
  struct Blob {
    uint64_t source_size, offset, length;
  };

  explicit CorpusStorage(const std::filesystem::path& path) : path_(path), stream_(path, std::ios::binary) {
    if (!stream_) throw InputError("it cannot be read");
    size_ = std::filesystem::file_size(path);
  }

  std::optional<SourceFile> locate(const std::string& path) const override {
    const auto link = links.find(path);
    const auto blob = blobs.find(link == links.end() ? path : link->second);
    return blob == blobs.end() ? std::nullopt : std::optional(SourceFile{blob->first, blob->second.source_size});
  }

  std::string read(const std::string& path) const override {
    const auto blob = blobs.find(path);
    // UTF-16 grows by up to a half when it is decoded.
    return blob == blobs.end() ? "" : decompress(blob->second.offset, blob->second.length, 2 * kLargestHeaderBytes);
  }

  std::string bytes_at(uint64_t offset, uint64_t length) const {
    if (offset > size_ || length > size_ - offset) throw InputError(path_.string() + " is cut short");
    std::string bytes(length, '\0');
    const std::scoped_lock lock(mutex_);
    stream_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(length));
    return bytes;
  }

  std::string decompress(uint64_t offset, uint64_t length, uint64_t largest) const {
    const std::string frame = bytes_at(offset, length);
    const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    std::string text(size <= largest ? size : 0, '\0');
    if (size > largest || ZSTD_decompress(text.data(), text.size(), frame.data(), frame.size()) != size) {
      throw InputError(path_.string() + " is damaged at byte " + std::to_string(offset));
    }
    return text;
  }

  uint64_t size() const { return size_; }

  absl::flat_hash_map<std::string, Blob> blobs;
  absl::flat_hash_map<std::string, std::string> links;

 private:
  std::filesystem::path path_;
  mutable std::ifstream stream_;
  mutable std::mutex mutex_;
  uint64_t size_ = 0;
};

json read_contents(const CorpusStorage& storage) {
  const std::string start = storage.bytes_at(0, std::min<uint64_t>(storage.size(), 24));
  if (!start.starts_with(kMagic)) throw InputError("it is not a corpus file");
  const std::string version = start.substr(kMagic.size(), start.find('\n') - kMagic.size());
  if (version != "1" && version != kVersion) {
    throw InputError("it has format " + escaped(version) + ", and this foresee reads formats 1 to " +
                     std::string(kVersion));
  }
  const uint64_t offset = read_little_endian(storage.bytes_at(storage.size() - 8, 8));
  return json::parse(storage.decompress(offset, storage.size() - 8 - offset, kLargestContentsBytes));
}

class CorpusWriter {
 public:
  CorpusWriter(std::span<const Codebase> codebases, const std::filesystem::path& file)
      : codebases_(codebases), out_(file) {}

  CorpusSummary write() {
    out_.write(std::string(kMagic) + std::string(kVersion) + "\n");
    for (const Codebase& codebase : codebases_) add(codebase);
    const uint64_t offset = out_.size();
    out_.write(compress(contents_.dump()));
    out_.write(little_endian(offset));
    out_.commit();
    return summary_;
  }

 private:
  void add(const Codebase& codebase) {
    const auto recorder = std::make_shared<Recorder>(codebase.storage);
    Codebase recorded = codebase;
    recorded.storage = recorder;
    IncludeCrawler crawler(std::move(recorded));
    summary_.tokens += store_whole(codebase.files, *codebase.storage, &crawler);
    summary_.files += codebase.files.size();

    std::map<std::string, SourceFile> headers;
    for (const auto& [asked, found] : recorder->found) {
      if (asked != found.path) contents_["links"][escaped(asked)] = escaped(found.path);
      if (!contents_["files"].contains(escaped(found.path))) headers[found.path] = found;
    }
    summary_.headers += headers.size();
    std::vector<SourceFile> open_headers;
    std::vector<SourceFile> private_headers;
    for (const auto& [path, header] : headers)
      (is_private(path, codebase) ? private_headers : open_headers).push_back(header);
    store_whole(open_headers, *codebase.storage, nullptr);
    for (const BuildUnit& unit : codebase.flags.build->units) add_declared_names(unit.defines, names_);
    store_redacted(private_headers, *codebase.storage);

    std::vector<std::string> paths;
    paths.reserve(codebase.files.size());
    for (const SourceFile& source : codebase.files) paths.push_back(source.path);
    const auto packed = [&](std::vector<std::string> candidates) {
      std::erase_if(candidates, [&](const std::string& path) { return !recorder->found.contains(path); });
      return escaped_all(candidates);
    };
    contents_["codebases"].push_back({{"root", escaped(codebase.root)},
                                      {"files", escaped_all(paths)},
                                      {"ignored_folders", escaped_all(codebase.ignored_folders)},
                                      {"include_folders", escaped_all(codebase.flags.include_folders)},
                                      {"system_folders", escaped_all(codebase.flags.system_folders)},
                                      {"large_headers", packed(codebase.large_headers)},
                                      {"ignored_headers", packed(codebase.ignored_headers)},
                                      {"build", build_to_json(*codebase.flags.build, names_)}});
  }

  // A header that a codebase does not list as its own, or one that is excluded where an include folder leads.
  bool is_private(const std::string& path, const Codebase& includer) const {
    const auto leaves_out = [&](const Codebase& codebase) {
      return is_within(path, codebase.root) && !std::ranges::binary_search(codebase.files, path, {}, &SourceFile::path);
    };
    const auto excludes = [&](const std::string& folder) {
      return is_within(path, folder) && IgnoreRules::exclude_file(path, folder);
    };
    return std::ranges::any_of(codebases_, leaves_out) || std::ranges::any_of(includer.flags.include_folders, excludes);
  }

  // Gives the number of tokens. With a crawler, the files' includes are followed.
  size_t store_whole(std::span<const SourceFile> files, const Storage& storage, IncludeCrawler* crawler) {
    constexpr size_t kBatch = 256;
    std::mutex mutex;
    size_t token_count = 0;
    for (size_t start = 0; start < files.size(); start += kBatch) {
      std::vector<std::string> frames(std::min(kBatch, files.size() - start));
      parallel_for(frames.size(), core_count(), [&](size_t i) {
        const std::string& path = files[start + i].path;
        const std::string text = storage.read(path);
        frames[i] = compress(text);
        const std::vector<Token> tokens = lex(text);
        NameSet names;
        for (const Token& token : tokens) {
          if (is_name(token.word)) names.insert(token.word);
        }
        if (crawler != nullptr) crawler->crawl(path, {text, tokens});
        const std::scoped_lock lock(mutex);
        names_.merge(names);
        token_count += tokens.size();
      });
      for (size_t i = 0; i < frames.size(); ++i) store(files[start + i], frames[i]);
    }
    return token_count;
  }

  void store_redacted(std::span<const SourceFile> files, const Storage& storage) {
    for (const SourceFile& file : files) add_declared_names(storage.read(file.path), names_);
    for (const SourceFile& file : files) store(file, compress(redact(storage.read(file.path), names_)));
  }

  void store(const SourceFile& file, std::string_view frame) {
    contents_["files"][escaped(file.path)] = {file.size, out_.size(), frame.size()};
    out_.write(frame);
  }

  std::span<const Codebase> codebases_;
  SafeFile out_;
  json contents_ = {{"codebases", json::array()}, {"files", json::object()}, {"links", json::object()}};
  CorpusSummary summary_;
  NameSet names_;  // Those that the corpus shows anyway.
};

}  // namespace

CorpusSummary write_corpus(std::span<const Codebase> codebases, const std::filesystem::path& file) {
  return CorpusWriter(codebases, file).write();
}

std::vector<Codebase> read_corpus(const std::filesystem::path& file) try {
  const auto storage = std::make_shared<CorpusStorage>(file);
  const json contents = read_contents(*storage);
  for (const auto& [path, blob] : contents.at("files").items()) {
    storage->blobs[unescaped(path)] = {whole_number(blob.at(0)), whole_number(blob.at(1)), whole_number(blob.at(2))};
  }
  for (const auto& [asked, found] : contents.at("links").items())
    storage->links[unescaped(asked)] = unescaped(found.get<std::string>());
  std::vector<Codebase> codebases;
  for (const json& entry : contents.at("codebases")) {
    Codebase codebase = codebase_from_json(entry);
    codebase.storage = storage;
    for (const std::string& path : unescaped_all(entry.at("files"))) {
      const std::optional<SourceFile> source = storage->locate(path);
      const bool in_order = codebase.files.empty() || codebase.files.back().path < path;
      if (!source || source->path != path || source->size > kLargestIndexedBytes || !in_order ||
          !is_within(path, codebase.root)) {
        throw InputError("its list of files is damaged");
      }
      codebase.files.push_back(*source);
    }
    codebases.push_back(std::move(codebase));
  }
  return codebases;
} catch (const json::exception&) {
  throw InputError("cannot use " + file.string() + ": its table of contents is damaged");
} catch (const std::runtime_error& error) {
  throw InputError("cannot use " + file.string() + ": " + error.what());
}

std::vector<Codebase> open_inputs(std::span<const std::string> inputs, const std::vector<std::string>& include_folders,
                                  const std::string& compile_commands) {
  std::vector<Codebase> codebases;
  for (const std::string& input : inputs) {
    if (std::filesystem::is_regular_file(input)) {
      std::ranges::move(read_corpus(input), std::back_inserter(codebases));
    } else {
      codebases.push_back(open_codebase(input, include_folders, compile_commands));
    }
  }
  return codebases;
}

}  // namespace foresee
