// The include folders and defines of a project's build, and the system's include folders. No compiler is run.
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <glob.h>
#include <simdjson.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "project/codebase.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;

void add_folder(const fs::path& folder, std::vector<std::string>& folders) {
  std::error_code error;
  const std::string canonical = fs::canonical(folder, error);
  if (!error && fs::is_directory(canonical, error) && std::ranges::find(folders, canonical) == folders.end()) {
    folders.push_back(canonical);
  }
}

// Splits a command as a shell would, but expands nothing.
std::vector<std::string> split_command(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = '\0';
  for (size_t i = 0; i < command.size(); ++i) {
    const char here = command[i];
    if (here == '\\' && quote != '\'' && i + 1 < command.size()) {
      words.back() += command[++i];
    } else if (quote == '\0' ? here == '"' || here == '\'' : here == quote) {
      quote = quote == '\0' ? here : '\0';
    } else if (quote != '\0' || here != ' ') {
      words.back() += here;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

class FlagReader {
 public:
  explicit FlagReader(const Storage& storage) : storage_(storage) {}

  void add_include_folder(const fs::path& folder) {
    // It may be made, or linked elsewhere, later.
    storage_.locate((fs::absolute(folder) / "").lexically_normal().parent_path());
    add_folder(folder, flags.include_folders);
  }

  void read(const std::vector<std::string>& arguments, const fs::path& directory) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      for (const std::string_view flag : {"-I", "-iquote", "-isystem", "-idirafter", "-D", "--sysroot", "-isysroot"}) {
        if (!arguments[i].starts_with(flag)) continue;
        std::string value = arguments[i].substr(flag.size() + (arguments[i][flag.size()] == '=' ? 1 : 0));
        if (value.empty() && i + 1 < arguments.size()) value = arguments[++i];
        apply(flag, value, directory);
        break;
      }
    }
  }

  void read_compile_commands(const fs::path& file) {
    simdjson::dom::parser parser;
    for (const simdjson::dom::element unit : parser.load(file.string()).get_array()) {
      std::vector<std::string> arguments;
      if (std::string_view command; unit["command"].get(command) == simdjson::SUCCESS) {
        arguments = split_command(command);
      } else {
        for (const simdjson::dom::element argument : unit["arguments"].get_array())
          arguments.emplace_back(argument.get_string().value());
      }
      read(arguments, file.parent_path() / unit["directory"].get_string().value());
    }
  }

  BuildFlags flags;
  std::string sysroot;

 private:
  void apply(std::string_view flag, const std::string& value, const fs::path& directory) {
    if (flag == "-D") {
      // Files that are built with different values share the first.
      const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(value, absl::MaxSplits('=', 1));
      if (value.find('\n') == std::string::npos && seen_.emplace(parts.first).second) {
        absl::StrAppend(&flags.defines, "#define ", parts.first, " ",
                        value.size() > parts.first.size() ? parts.second : "1", "\n");
      }
    } else if (flag.ends_with("sysroot")) {
      sysroot = directory / value;
    } else if (seen_.insert(directory / value).second) {
      add_include_folder(directory / value);
    }
  }

  const Storage& storage_;
  absl::flat_hash_set<std::string> seen_;
};

std::vector<std::string> system_folders(const std::string& sysroot) {
  std::vector<std::string> folders;
  for (const char* pattern : {"/usr/local/include", "/usr/include", "/usr/include/*-linux-*", "/include",
                              "/usr/lib/gcc/*/*/include", "/usr/lib/clang/*/include", "/opt/homebrew/include",
                              "/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include",
                              "/Library/Developer/CommandLineTools/usr/lib/clang/*/include"}) {
    glob_t matches{};
    glob((sysroot + pattern).c_str(), 0, nullptr, &matches);
    for (size_t i = matches.gl_pathc; i > 0; --i) add_folder(matches.gl_pathv[i - 1], folders);
    globfree(&matches);
  }
  return folders;
}

}  // namespace

BuildFlags read_build_flags(const std::string& root, const std::vector<std::string>& extra_include_folders,
                            const Storage& storage) {
  FlagReader reader(storage);
  for (const std::string& folder : extra_include_folders) reader.add_include_folder(folder);
  for (const char* name : {"/compile_commands.json", "/build/compile_commands.json", "/compile_flags.txt"}) {
    const std::optional<SourceFile> file = root.empty() ? std::nullopt : storage.locate(root + name);
    if (!file) continue;
    try {
      if (std::string_view(name).ends_with(".json")) {
        reader.read_compile_commands(file->path);
      } else {
        reader.read(absl::StrSplit(storage.read(file->path), absl::ByAnyChar("\r\n"), absl::SkipEmpty()), root);
      }
      break;
    } catch (const simdjson::simdjson_error& error) {
      spdlog::warn("{} is not a compilation database: {}", file->path, error.what());
    }
  }
  reader.flags.system_folders = system_folders(reader.sysroot);
  return std::move(reader.flags);
}

}  // namespace foresee
