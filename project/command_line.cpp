#include "project/command_line.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace foresee {
namespace {

enum class Flag : uint8_t { Folder, QuoteFolder, LateFolder, Forced, Define, Undefine, Sysroot, Ignored };

// Of two that start alike, the longer comes first.
constexpr std::pair<std::string_view, Flag> kFlags[] = {
    {"-I", Flag::Folder},
    {"-D", Flag::Define},
    {"-U", Flag::Undefine},
    {"-iquote", Flag::QuoteFolder},
    {"-isystem", Flag::LateFolder},
    {"-idirafter", Flag::LateFolder},
    {"-include-pch", Flag::Ignored},
    {"-include", Flag::Forced},
    {"--include-directory", Flag::Folder},
    {"--include", Flag::Forced},
    {"-imacros", Flag::Forced},
    {"--imacros", Flag::Forced},
    {"--preinclude", Flag::Forced},
    {"-FI", Flag::Forced},
    {"--sysroot", Flag::Sysroot},
    {"-isysroot", Flag::Sysroot},
};

// Microsoft's compiler takes `/I` for `-I`. For any other, that is a path.
bool takes_slashes(std::string_view compiler) {
  const std::string name = absl::AsciiStrToLower(compiler.substr(compiler.find_last_of("/\\") + 1));
  return name == "cl" || name == "cl.exe" || name.starts_with("clang-cl");
}

// Opens `@file` and `-Wp,a,b`, and drops what only hands the next argument on.
void flatten(std::span<const std::string> arguments, const ReadResponseFile& read, int& files_left,
             std::vector<std::string>& flat) {
  for (const std::string& argument : arguments) {
    if (argument.starts_with('@')) {
      if (files_left-- > 0) flatten(split_command(read(argument.substr(1))), read, files_left, flat);
    } else if (argument.starts_with("-Wp,")) {
      for (const std::string_view part : absl::StrSplit(argument.substr(4), ',')) flat.emplace_back(part);
    } else if (argument != "-Xclang" && argument != "-Xpreprocessor") {
      flat.push_back(argument);
    }
  }
}

// The last word on a name holds.
class Defines {
 public:
  void define(std::string_view value) {
    if (value.find_first_of("\r\n") != std::string_view::npos) return;
    const size_t sign = value.find('=');
    const std::string_view body = sign == std::string_view::npos ? "1" : value.substr(sign + 1);
    // The blank keeps a last backslash from joining the next line.
    line_of(value) = absl::StrCat("#define ", value.substr(0, sign), " ", body, body.ends_with('\\') ? " \n" : "\n");
  }
  void undefine(std::string_view name) { line_of(name).clear(); }
  std::string text() const {
    std::string text;
    for (const std::string& line : lines_) text += line;
    return text;
  }

 private:
  std::string& line_of(std::string_view value) {
    const auto [entry, is_new] = numbers_.try_emplace(value.substr(0, value.find_first_of("=(")), lines_.size());
    return is_new ? lines_.emplace_back() : lines_[entry->second];
  }

  std::vector<std::string> lines_;
  absl::flat_hash_map<std::string, size_t> numbers_;
};

}  // namespace

std::vector<std::string> split_command(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = '\0';
  for (size_t i = 0; i < command.size(); ++i) {
    const char here = command[i];
    const std::string_view escapable = quote == '"' ? "\"\\" : quote == '\0' ? "\"\\' ()<>&;|" : "";
    if (here == '\\' && i + 1 < command.size() && absl::StrContains(escapable, command[i + 1])) {
      words.back() += command[++i];
    } else if (quote == '\0' ? here == '"' || here == '\'' : here == quote) {
      quote = quote == '\0' ? here : '\0';
    } else if (quote != '\0' || !absl::ascii_isspace(here)) {
      words.back() += here;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

PreprocessorFlags read_command_line(std::span<const std::string> arguments, const ReadResponseFile& read) {
  int files_left = 16;
  std::vector<std::string> flat;
  flatten(arguments, read, files_left, flat);
  const bool has_slashes = !flat.empty() && takes_slashes(flat.front());
  PreprocessorFlags flags;
  Defines defines;
  std::vector<std::string> late_folders;
  for (size_t i = 0; i < flat.size(); ++i) {
    if (has_slashes && flat[i].starts_with('/')) flat[i][0] = '-';
    flags.uses_system_folders &= flat[i] != "-nostdinc" && flat[i] != "-nostdlibinc";
    const auto* const flag =
        std::ranges::find_if(kFlags, [&](const auto& known) { return flat[i].starts_with(known.first); });
    if (flag == std::end(kFlags)) continue;
    // compile_flags.txt has a flag to a line, and people write `-I folder` on one.
    std::string_view value = absl::StripLeadingAsciiWhitespace(std::string_view(flat[i]).substr(flag->first.size()));
    if (value.empty() && i + 1 < flat.size()) {
      value = flat[++i];
    } else if (flag->first.starts_with("--")) {
      absl::ConsumePrefix(&value, "=");
    }
    if (value.empty()) continue;
    switch (flag->second) {
      case Flag::Folder: flags.folders.emplace_back(value); break;
      case Flag::QuoteFolder: flags.quote_folders.emplace_back(value); break;
      case Flag::LateFolder: late_folders.emplace_back(value); break;
      case Flag::Forced: flags.forced.emplace_back(value); break;
      case Flag::Define: defines.define(value); break;
      case Flag::Undefine: defines.undefine(value); break;
      case Flag::Sysroot: flags.sysroot = absl::StripPrefix(value, "="); break;
      case Flag::Ignored: break;
    }
  }
  flags.folders.insert(flags.folders.end(), late_folders.begin(), late_folders.end());
  for (std::string& folder : flags.folders) {
    if (folder.starts_with('=')) folder = flags.sysroot + folder.substr(1);
  }
  flags.defines = defines.text();
  return flags;
}

}  // namespace foresee
