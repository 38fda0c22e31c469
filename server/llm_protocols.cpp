#include "server/llm_protocols.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <chrono>
#include <ctime>

#include "lexer/lexer.hpp"
#include "lexer/text_window.hpp"
#include "server/json_reader.hpp"
#include "server/json_writer.hpp"
#include "server/language_guess.hpp"

namespace foresee {
namespace {

constexpr std::string_view kModelName = "foresee";

// A prompt that is written `open` P `middle` S `close`, or with S first.
struct FimFormat {
  std::string_view open;
  std::string_view middle;
  std::string_view close;
  bool suffix_first = false;
};

constexpr FimFormat kFimFormats[] = {
    {"<fim_prefix>", "<fim_suffix>", "<fim_middle>"},        // StarCoder
    {"<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>"},  // Qwen, CodeGemma
    {"<PRE> ", " <SUF>", " <MID>"},                          // Code Llama
    {"<｜fim▁begin｜>", "<｜fim▁hole｜>", "<｜fim▁end｜>"},  // DeepSeek
    {"[SUFFIX]", "[PREFIX]", "", true},                      // Codestral
};

CompletionRequest split_prompt(std::string_view prompt) {
  for (const FimFormat& format : kFimFormats) {
    std::string_view marked = format.suffix_first ? prompt : absl::StripTrailingAsciiWhitespace(prompt);
    if (!marked.ends_with(format.close)) continue;
    marked.remove_suffix(format.close.size());
    // `table[SUFFIX]` is good C, so that marker counts only at the start.
    if (format.suffix_first && !marked.starts_with(format.open)) continue;
    const size_t open = marked.find(format.open);
    if (open == std::string_view::npos) continue;
    marked.remove_prefix(open + format.open.size());
    const size_t middle = marked.find(format.middle);
    if (middle == std::string_view::npos) continue;
    const std::string_view first = marked.substr(0, middle);
    const std::string_view second = marked.substr(middle + format.middle.size());
    return format.suffix_first ? CompletionRequest{second, first} : CompletionRequest{first, second};
  }
  return {.prefix = prompt};
}

// These plugins ask in every kind of file, and name neither the file nor its language.
std::string insertion_for(Completer& completer, const CompletionRequest& request, const JsonValue& stops) {
  if (is_plainly_not_c(request.prefix, request.suffix)) return "";
  std::string text = ghost_at(completer, request);
  for (const JsonValue& stop : stops.items()) {
    if (!stop.text().empty()) text.resize(std::min(text.size(), text.find(stop.text())));
  }
  return text;
}

// The text up to its first later line that starts with fewer blanks, counting a tab as one.
std::string_view within_indentation(std::string_view text, int64_t blank_count) {
  for (size_t line_end = text.find_first_of("\r\n"); line_end != std::string_view::npos;) {
    const size_t start = text.find_first_not_of(" \t\r\n", line_end);
    if (start == std::string_view::npos) break;
    if (std::ssize(last_line(text.substr(0, start))) < blank_count) return text.substr(0, line_end);
    line_end = text.find_first_of("\r\n", start);
  }
  return text;
}

// The plugins show these in a status line. The prompt has no pass of its own to time.
void write_timings(JsonWriter& json, std::string_view key_prefix, size_t tokens, double elapsed_ms) {
  const auto key = [&](std::string_view name) { return absl::StrCat(key_prefix, name); };
  json.field(key("prompt_n"), 0).field(key("prompt_ms"), 0).field(key("prompt_per_second"), 0);
  json.field(key("predicted_n"), tokens).field(key("predicted_ms"), elapsed_ms);
  json.field(key("predicted_per_second"), 1000 * static_cast<double>(tokens) / elapsed_ms);
}

}  // namespace

RouteReply answer_infill(const RouteCall& call) {
  const auto start = std::chrono::steady_clock::now();
  const JsonValue request = call.json.parse(call.body);
  std::string content;
  const bool is_warm_up = request["n_predict"].integer_or(-1) == 0;
  if (!is_warm_up) {
    const std::string prefix = absl::StrCat(request["input_prefix"].text_or(""), request["prompt"].text_or(""));
    content = insertion_for(call.completer, {prefix, request["input_suffix"].text_or("")}, request["stop"]);
    content.resize(within_indentation(content, request["n_indent"].integer_or(0)).size());
  }
  const size_t tokens = lex(content).size();
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;

  JsonWriter json;
  json.begin_object().field("content", content).field("model", kModelName).field("stop", true);
  json.field("truncated", false).field("tokens_cached", 0).field("tokens_predicted", tokens);
  json.key("generation_settings").begin_object().field("n_ctx", 0).end_object();
  if (request["response_fields"].present()) {
    write_timings(json, "timings/", tokens, elapsed.count());
  } else {
    write_timings(json.key("timings").begin_object(), "", tokens, elapsed.count());
    json.end_object();
  }
  return {json.end_object().take()};
}

RouteReply answer_openai_completions(const RouteCall& call) {
  const JsonValue request = call.json.parse(call.body);
  const std::vector<JsonValue> prompts = request["prompt"].items();
  if (prompts.size() != 1) throw BadRequest("`prompt` must be one string");
  CompletionRequest cursor{.prefix = prompts[0].text(), .suffix = request["suffix"].text_or("")};
  if (cursor.suffix.empty()) cursor = split_prompt(cursor.prefix);
  const bool wants_text = request["max_tokens"].integer_or(-1) != 0;
  const std::string text = wants_text ? insertion_for(call.completer, cursor, request["stop"]) : "";
  const size_t tokens = lex(text).size();

  JsonWriter json;
  json.begin_object().field("id", "cmpl-foresee").field("object", "text_completion");
  json.field("created", std::time(nullptr)).field("model", kModelName).key("choices").begin_array().begin_object();
  json.field("text", text).field("index", 0).field("finish_reason", "stop").end_object().end_array();
  json.key("usage").begin_object().field("prompt_tokens", 0).field("completion_tokens", tokens);
  json.field("total_tokens", tokens).end_object().end_object();
  if (!request["stream"].flag_or(false)) return {json.take()};
  // The whole text is ready at once, so one event carries it.
  return {absl::StrCat("data: ", json.take(), "\n\ndata: [DONE]\n\n"), "text/event-stream"};
}

RouteReply answer_openai_models(const RouteCall&) {
  JsonWriter json;
  json.begin_object().field("object", "list").key("data").begin_array().begin_object().field("id", kModelName);
  json.field("object", "model").field("created", 0).field("owned_by", kModelName);
  return {json.end_object().end_array().end_object().take()};
}

}  // namespace foresee
