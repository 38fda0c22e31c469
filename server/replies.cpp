#include "server/replies.hpp"

#include "server/json_writer.hpp"

namespace foresee {

std::string completion_json(const Completion& completion) {
  JsonWriter json;
  json.begin_object().key("types").begin_array();
  for (const RankedType& ranked : completion.types) {
    json.begin_object().field("type", ranked.type).field("probability", ranked.probability).end_object();
  }
  json.end_array().key("suggestions").begin_array();
  for (const Suggestion& suggestion : completion.suggestions) {
    json.begin_object().field("text", suggestion.text).field("typed", suggestion.typed).field("type", suggestion.type);
    json.key("role").text_or_null(suggestion.role).key("detail").text_or_null(suggestion.detail);
    json.field("probability", suggestion.probability).end_object();
  }
  json.end_array().key("line");
  if (const auto& line = completion.line) {
    json.begin_object().field("text", line->text).field("ghost", line->ghost);
    json.field("probability", line->probability).end_object();
  } else {
    json.raw("null");
  }
  if (const auto& ghost = completion.ghost)
    json.key("ghost").begin_object().field("text", ghost->text).field("probability", ghost->probability).end_object();
  return json.end_object().take();
}

std::string tokens_json(std::span<const ClassifiedToken> tokens) {
  JsonWriter json;
  json.begin_object().key("tokens").begin_array();
  for (const ClassifiedToken& token : tokens) {
    json.begin_object().field("type", token.type).field("text", token.text).key("role").text_or_null(token.role);
    json.field("line", token.line).field("column", token.column).end_object();
  }
  return json.end_array().end_object().take();
}

std::string health_json(const IndexStatus& status) {
  JsonWriter json;
  json.begin_object().field("status", status.problem.empty() ? "ok" : status.problem).field("version", FORESEE_VERSION);
  json.field("model", status.model).field("indexing", status.indexing).field("projects", status.projects);
  json.field("files_indexed", status.files_indexed).field("files_found", status.files_found);
  return json.end_object().take();
}

std::string error_json(std::string_view message) {
  JsonWriter json;
  return json.begin_object().key("error").begin_object().field("message", message).end_object().end_object().take();
}

}  // namespace foresee
