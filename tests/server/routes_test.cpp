#include "server/replies.hpp"
#include "tests/server/http_fixture.hpp"

namespace foresee {
namespace {

using nlohmann::json;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;
using Routes = HttpFixture;

std::string labelled(const std::string& type) { return kLocalHost + ("Content-Type: " + type + "\r\n"); }

TEST_F(Routes, CompletePassesEveryField) {
  const HttpReply reply =
      post("/complete", R"({"prefix":"a\n->ne","suffix":";","path":"/p/a.c","limit":30,"partial":false,"line":true,)"
                        R"("ghost":true,"x":[1]})");
  EXPECT_EQ(reply.body, completion_json(completer.answer));
  EXPECT_THAT(reply.head, HasSubstr("Content-Type: application/json"));
  EXPECT_THAT(completer.last(), FieldsAre("a\n->ne", ";", "/p/a.c", 30, false, true));
}

TEST_F(Routes, MissingAndNullFieldsTakeDefaults) {
  EXPECT_EQ(post("/complete", " {\n \"prefix\": \"a\", \"path\": null}").status, 200);
  EXPECT_THAT(completer.last(), FieldsAre("a", "", "", 10, true, false));
}

TEST_F(Routes, AnyOtherBodyIsThePrefix) {
  const std::string source = "{ /* \xe9 */" + std::string(20000, ' ') + '\0';
  for (const char* type : {"text/plain", "application/x-www-form-urlencoded", "multipart/form-data; boundary=x"}) {
    EXPECT_EQ(post("/complete", source, labelled(type)).status, 200) << type;
    EXPECT_EQ(completer.last().prefix, source);
  }
  EXPECT_EQ(post("/complete", "").status, 200);
  EXPECT_EQ(post("/complete", std::string("\xff\xfei\0f\0", 6)).status, 200);
  EXPECT_EQ(completer.last().prefix, "if");
}

TEST_F(Routes, ChunkedBody) {
  const std::string head = std::string("POST /complete HTTP/1.1\r\nTransfer-Encoding: chunked\r\n") + kLocalHost;
  EXPECT_EQ(ask(head + "\r\n2\r\nin\r\n1\r\nt\r\n0\r\n\r\n").status, 200);
  EXPECT_EQ(completer.last().prefix, "int");
}

TEST_F(Routes, BadRequestsNameTheCauseAndQuoteNothing) {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"prefix": "secret)", "not valid JSON"},
      {R"({"prefix": "secret"} secret)", "not valid JSON"},
      {"", "not valid JSON"},
      {R"(["secret"])", "object"},
      {R"({"suffix": "secret"})", "`prefix` is required"},
      {R"({"prefix": 1})", "`prefix` must be a string"},
      {R"({"prefix": "", "limit": 0})", "`limit` must be from 1 to 100"},
      {R"({"prefix": "", "limit": 4294967297})", "`limit` must be from 1 to 100"},
      {R"({"prefix": "", "limit": 1.5})", "`limit` must be an integer"},
      {R"({"prefix": "", "line": "secret"})", "`line` must be true or false"},
      {R"({"prefix": "", "x": )" + std::string(100000, '[') + std::string(100000, ']') + "}", "too deep"},
  };
  for (const auto& [body, cause] : cases) {
    const HttpReply reply = post("/complete", body, labelled("application/json; charset=utf-8"));
    EXPECT_EQ(reply.status, 400);
    EXPECT_THAT(reply.message(), AllOf(HasSubstr(cause), Not(HasSubstr("secret"))));
  }
  EXPECT_EQ(completer.calls, 0);
}

TEST_F(Routes, BrokenCharactersAreMended) {
  EXPECT_EQ(post("/complete", R"({"prefix": "\\ud83d \ud83d\ude42 \ud83d", "suffix": "\ude42"})").status, 200);
  EXPECT_THAT(completer.last(), FieldsAre("\\ud83d 🙂 �", "�", "", 10, true, false));
  EXPECT_EQ(post("/complete", "{\"prefix\": \"/* \xe9 */ a\"}").status, 200);
  EXPECT_EQ(completer.last().prefix, "/* ? */ a");
}

TEST_F(Routes, Lex) { EXPECT_EQ(post("/lex", "\xef\xbb\xbfname").json()["tokens"][0]["text"], "name"); }

TEST_F(Routes, Health) {
  completer.indexing = true;
  const json health = get("/health").json();
  EXPECT_EQ(health["status"], "ok");
  EXPECT_EQ(health["indexing"], true);
  EXPECT_EQ(health["files_indexed"], 3);
  EXPECT_EQ(get("/v1/health").json(), health);
}

TEST_F(Routes, PlaygroundMayRunOnlyItself) {
  const HttpReply page = get("/");
  EXPECT_THAT(page.body, HasSubstr("</script>"));
  EXPECT_THAT(page.head, AllOf(HasSubstr("text/html"), HasSubstr("default-src 'none'; script-src 'sha256-"),
                               Not(HasSubstr("unsafe"))));
}

TEST_F(Routes, WrongRouteMethodOrProtocol) {
  EXPECT_EQ(get("/nothing").status, 404);
  const HttpReply wrong_method = get("/complete");
  EXPECT_EQ(wrong_method.status, 405);
  EXPECT_THAT(wrong_method.head, HasSubstr("Allow: POST"));
  EXPECT_THAT(ask("hello\r\n\r\n").message(), HasSubstr("not a usable HTTP request"));
  EXPECT_EQ(post("/complete", "a", std::string(kLocalHost) + "Content-Encoding: gzip\r\n").status, 415);
}

TEST_F(Routes, InfillAsLlamaVimAsks) {
  const HttpReply reply = post("/infill", R"({"input_prefix": "int a;\n", "prompt": "p->ne", "input_suffix": "\n}\n",
      "input_extra": [{"filename": "b.c", "text": "", "time": [1, 2]}], "n_predict": 128, "stop": [],
      "response_fields": ["content", "timings/prompt_n"]})",
                               std::string(kLocalHost) + "Authorization: Bearer\r\n");
  EXPECT_THAT(reply.body, HasSubstr(R"("content":"xt = ")"));
  EXPECT_TRUE(reply.json()["timings/predicted_ms"].is_number());
  EXPECT_THAT(completer.last(), FieldsAre("int a;\np->ne", "\n}\n", "", 1, true, false));
}

TEST_F(Routes, InfillAsLlamaVscodeAsks) {
  completer.answer.ghost.reset();
  const json reply = post("/infill", R"({"input_prefix": "", "prompt": "a;", "input_suffix": ""})").json();
  EXPECT_EQ(reply["content"], "");
  EXPECT_TRUE(reply["generation_settings"]["n_ctx"].is_number());
  EXPECT_TRUE(reply["timings"]["predicted_per_second"].is_number());
}

TEST_F(Routes, WarmUpsAndOtherLanguagesNeverReachTheEngine) {
  EXPECT_EQ(post("/infill", R"({"prompt": "", "n_predict": 0, "response_fields": [""]})").json()["content"], "");
  EXPECT_EQ(post("/infill", R"({"input_prefix": "import os\n", "prompt": "os."})").json()["content"], "");
  EXPECT_EQ(post("/v1/completions", R"({"prompt": "-- language: lua\nx"})").json()["choices"][0]["text"], "");
  EXPECT_EQ(completer.calls, 0);
}

TEST_F(Routes, OpenAiReplyHasWhatZedNeeds) {
  const json reply = post("/v1/completions", R"({"model": "any", "prompt": ["p->ne"], "suffix": ";"})").json();
  for (const char* name : {"id", "object", "model"}) EXPECT_TRUE(reply.at(name).is_string());
  EXPECT_TRUE(reply.at("created").is_number_integer());
  EXPECT_EQ(reply.at("choices").at(0).at("text"), "xt = ");
  EXPECT_EQ(reply.at("usage"), json({{"prompt_tokens", 0}, {"completion_tokens", 2}, {"total_tokens", 2}}));
  EXPECT_EQ(completer.last().suffix, ";");
  EXPECT_EQ(get("/v1/models").json()["data"][0]["id"], "foresee");
}

TEST_F(Routes, OpenAiStreamsAndStops) {
  const HttpReply reply =
      post("/v1/completions", R"({"prompt": "p->ne", "stream": true, "stop": ["", "/src/", " ="]})");
  EXPECT_THAT(reply.head, HasSubstr("text/event-stream"));
  EXPECT_THAT(reply.body, AllOf(testing::StartsWith("data: {"), HasSubstr(R"("text":"xt")"),
                                testing::EndsWith("}\n\ndata: [DONE]\n\n")));
}

TEST_F(Routes, FimMarkersSplitThePrompt) {
  for (const char* prompt : {"<fim_prefix>f(<fim_suffix>);\n<fim_middle>", "<PRE> f( <SUF>);\n <MID>",
                             "<|repo_name|>x\n<|fim_prefix|>f(<|fim_suffix|>);\n<|fim_middle|>",
                             "[SUFFIX]);\n[PREFIX]f(", "<｜fim▁begin｜>f(<｜fim▁hole｜>);\n<｜fim▁end｜>"}) {
    EXPECT_EQ(post("/v1/completions", json{{"prompt", prompt}}.dump()).status, 200);
    EXPECT_THAT(completer.last(), FieldsAre("f(", ");\n", "", 1, true, false)) << prompt;
  }
  post("/v1/completions", R"({"prompt": "a[SUFFIX] = a[PREFIX] + "})");
  EXPECT_EQ(completer.last().prefix, "a[SUFFIX] = a[PREFIX] + ");
}

}  // namespace
}  // namespace foresee
