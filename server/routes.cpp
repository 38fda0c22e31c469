#include "server/routes.hpp"

#include <absl/strings/ascii.h>

#include "lexer/lexer.hpp"
#include "server/json_reader.hpp"
#include "server/llm_protocols.hpp"
#include "server/playground.hpp"
#include "server/replies.hpp"

namespace foresee {
namespace {

// curl labels every body as a form, so the label alone cannot tell.
bool opens_like_json(std::string_view body) {
  body = absl::StripLeadingAsciiWhitespace(body);
  return body.starts_with('{') && absl::StripLeadingAsciiWhitespace(body.substr(1)).starts_with('"');
}

const std::string& source_of(const RouteCall& call) { return call.body = decode_source(std::move(call.body)); }

CompletionRequest read_request(const JsonValue& json) {
  constexpr int kMaxLimit = 100;
  const CompletionRequest defaults;
  const int64_t limit = json["limit"].integer_or(defaults.limit);
  if (limit < 1 || limit > kMaxLimit) throw BadRequest("`limit` must be from 1 to " + std::to_string(kMaxLimit));
  return {.prefix = json["prefix"].text(),
          .suffix = json["suffix"].text_or(""),
          .path = json["path"].text_or(""),
          .limit = static_cast<int>(limit),
          .partial = json["partial"].flag_or(defaults.partial),
          .line = json["line"].flag_or(defaults.line),
          .ghost = json["ghost"].flag_or(defaults.ghost),
          .original = json["original"].present() ? std::optional(json["original"].text()) : std::nullopt,
          .comments = json["comments"].flag_or(defaults.comments)};
}

RouteReply answer_complete(const RouteCall& call) {
  const CompletionRequest request = call.labelled_json || opens_like_json(call.body)
                                        ? read_request(call.json.parse(call.body))
                                        : CompletionRequest{.prefix = source_of(call)};
  return {completion_json(call.completer.complete(request))};
}

RouteReply answer_lex(const RouteCall& call) { return {tokens_json(call.completer.classify(source_of(call)))}; }

RouteReply answer_health(const RouteCall& call) { return {health_json(call.completer.status())}; }

RouteReply answer_playground(const RouteCall&) { return {std::string(playground_html()), "text/html; charset=utf-8"}; }

constexpr Route kRoutes[] = {
    {"POST", "/complete", answer_complete, kMaxBodyMib},
    {"POST", "/lex", answer_lex, 1},
    {"POST", "/infill", answer_infill, kMaxBodyMib},
    {"POST", "/v1/completions", answer_openai_completions, kMaxBodyMib},
    {"GET", "/v1/models", answer_openai_models},
    {"GET", "/health", answer_health},
    {"GET", "/v1/health", answer_health},
    {"GET", "/", answer_playground},
};

}  // namespace

std::span<const Route> routes() { return kRoutes; }

}  // namespace foresee
