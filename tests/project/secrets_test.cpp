#include "project/secrets.hpp"

#include <gmock/gmock.h>

#include "lexer/lexer.hpp"
#include "project/view.hpp"
#include "project/walker.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

Statistics index_of_texts(const std::vector<std::string>& texts) {
  std::vector<CountedFile> files;
  files.reserve(texts.size());
  for (const std::string& text : texts) files.emplace_back(text, lex(text));
  return {std::move(files), 1};
}

// Whether the index has any trace of a literal: its spelling, or its id among what follows what.
bool keeps(const std::vector<std::string>& texts, const std::string& literal) {
  const Statistics statistics = index_of_texts(texts);
  const WordId word = lex(literal).at(0).word;
  const std::span words(statistics.stream().words(), statistics.stream().size());
  const bool is_in_prose = literal.size() > 5 && statistics.prose().text().find(literal) != std::string_view::npos;
  return statistics.lexicon().find(word) != nullptr || (is_in_prose && literal[0] == '"') ||
         std::ranges::count(words, word) > 0;
}

std::string with(std::string text, const std::string& literal) { return text.replace(text.find('@'), 1, literal); }

TEST(Secrets, AreKnownByTheirLook) {
  for (const char* text :
       {"q8Zr41LmXv09TbWk73YdHs52", "9f86d081884c7d659a2feaa0c55ad015", "plum-Tiger7", "s3cr3t!word",
        "3f2b8c1e-77aa-4d10-9c55-0e1f2a3b4c5d", "sk_live_madeupmadeup", "postgres://app:walrus@db/main",
        "https://example.com/v1?api_key=walrus&page=2", "host=db password=walrus port=5",
        R"({\"secret\": \"green horse\"})", "Authorization: Basic walrus", R"(Bearer walrus\r\n)", "X-Api-Key: walrus",
        "AUTH walrus", "CREATE USER a IDENTIFIED BY 'walrus'", "-----BEGIN RSA PRIVATE KEY-----",
        R"(\x2b\x7e\x15\x16\x28\xae\xd2\xa6)", "/* the staging password is walrus77 for now */"}) {
    EXPECT_TRUE(looks_secret(text)) << text;
  }
  for (const char* text :
       {"out of memory", "Password: ", R"(invalid password: %s\n)", "wrong password: please try again",
        "unexpected token: expected a name", "password=%s", "Authorization: Bearer %s", "AUTH %s",
        "https://example.com:8080/a@b", "redis://%s:%s@%s", "0123456789abcdef", "application/json",
        "ssl_certificate_key", "SetConsoleCtrlHandler", "sha256", "%Y-%m-%dT%H:%M:%S"}) {
    EXPECT_FALSE(looks_secret(text)) << text;
  }
}

TEST(Secrets, AreKnownByTheirPlace) {
  for (const char* place : {"const char *password = @;",
                            "static const char kApiKey[] PROGMEM = @;",
                            "void f(void) { config->db.passwd = use_old ? old : strdup(@); }",
                            "void f(void) { config->secret.data = (u_char *) @; }",
                            "const char *token = @;",
                            "#define WIFI_PASS @\n",
                            "#define SECRET_FOR_STAGING \\\n  (@)\n",
                            "#define START() sign_in(\"admin\", @)\n",
                            "#if 0\nchar *pwd = \"first half\" @;\n#endif",
                            "struct config c = {.port = 1, .psk = @};",
                            "const char *passwords[] = {\"one\", @};",
                            "struct row { char *user, *pw; }; struct row rows[] = {{\"a\", \"b\"}, {\"c\", @}};",
                            "typedef struct { int id; char *secret; } Row; Row row = {1, @};",
                            "struct pair env[] = {{\"DB_PASSWORD\", @}};",
                            "int f(void) { return !strcmp(user->password, @); }",
                            "int f(void) { return !strcmp(@, password); }",
                            "void f(void) { strcpy(key, @); }",
                            "void f(void) { snprintf(passphrase, 32, \"%s\", @); }",
                            "void f(void) { setenv(\"PGPASSWORD\", @, 1); }",
                            "void f(void) { curl_easy_setopt(curl, CURLOPT_USERPWD, @); }",
                            "void f(void) { db_set_password(db, @); }",
                            "void f(void) { mysql_real_connect(db, \"host\", \"root\", @, NULL); }",
                            "const char *get_api_token(void) { if (ready) { return @; } }",
                            "#define OPEN(name, password) go(name, password)\nvoid f(void) { OPEN(a, @); }",
                            "#define WORD @\nvoid f(void) { c.password = WORD; }"}) {
    EXPECT_FALSE(keeps({with(place, "\"green horse\"")}, "\"green horse\"")) << place;
  }
}

TEST(Secrets, LeaveOrdinaryLiterals) {
  for (const char* place :
       {"void f(void) { if (!password) fail(@); }", "void f(void) { log_auth_error(password, @); }",
        "const char *password_prompt = @;", "void f(void) { password = getenv(@); }",
        "void f(void) { password = 0; name = @; }", "int check_password(char *password) { note(@); }",
        "#define PASSWORD \"x\"\nchar *title = @;", "struct config c = {.password = \"x\", .title = @};",
        "int f(void) { return !strcmp(token, @); }", "int put(const char *key); int f(void) { return put(@); }",
        "#define KEY_UP @\n"}) {
    EXPECT_TRUE(keeps({with(place, "\"green horse\"")}, "\"green horse\"")) << place;
  }
  EXPECT_TRUE(keeps({"int f(void) { return !strcmp(option, \"password\"); }"}, "\"password\""));
}

TEST(Secrets, IncludeNumbersAndTheElementsOfArrays) {
  for (const char* place :
       {"#define DOOR_PIN @\n", "int f(int pin) { return pin == @; }", "int f(int pin) { return @ != pin; }",
        "void enter(int passcode); void f(void) { enter(@); }"}) {
    EXPECT_FALSE(keeps({with(place, "4821")}, "4821")) << place;
  }
  EXPECT_FALSE(keeps({"uint8_t aes_key[] = {0x2b, 0x7e};"}, "0x7e"));
  EXPECT_FALSE(keeps({"char password[] = {'h', 'i', 0};"}, "'h'"));
  EXPECT_TRUE(keeps({"uint8_t key[] = {0x2b, 0x7e};", "int tilde = 0x7e;"}, "0x7e"));
  EXPECT_TRUE(keeps({"#define LED_PIN 13\n"}, "13"));
  EXPECT_TRUE(keeps({"char secret[4821];"}, "4821"));
}

TEST(Secrets, AreJudgedWithTheStringsThatAreJoinedToThem) {
  EXPECT_FALSE(keeps({"char *pem = \"-----BEGIN PRIVATE KEY-----\\n\"\n\"tail==\\n\";"}, R"("tail==\n")"));
  EXPECT_FALSE(keeps({R"(char *url = "ftp://bob:" "walrus" "@host";)"}, "\"walrus\""));
}

TEST(Secrets, AreJudgedByWhatOtherFilesShow) {
  const std::string prototype = "int attach(const char *name, const char *passphrase);";
  const std::string call = R"(void f(void) { attach("attic", "green horse"); })";
  EXPECT_TRUE(keeps({call}, "\"green horse\""));
  EXPECT_FALSE(keeps({call, prototype}, "\"green horse\""));
  EXPECT_TRUE(keeps({call, prototype}, "\"attic\""));
  EXPECT_FALSE(keeps({"#define WORD \"walrus\"\n", "void f(void) { attach(0, WORD); }", prototype}, "\"walrus\""));
  EXPECT_FALSE(keeps({"void f(void) { show(\"walrus\"); }", "char *password = \"walrus\";"}, "\"walrus\""));
}

TEST(Secrets, OfOneShardAreHiddenInAnother) {
  const ScratchFolder folder;
  folder.write("a.c", R"(void f(void) { show("walrus", "narwhal"); })");
  folder.write("b.c", R"(char *password = "walrus";)");
  Index index{std::make_shared<const Catalog>(open_codebase(folder.path(), {}))};
  for (const auto files : partition_files(index.catalog->codebase().files, 1))
    index.shards.push_back(std::make_shared<const Shard>(build_shard(*index.catalog, files, true, 1)));
  const ProjectView view(std::make_shared<const Index>(index), folder.path("c.c"));
  EXPECT_EQ(view.count_of(lex("\"narwhal\"")[0].word).second, "\"narwhal\"");
  EXPECT_EQ(view.count_of(lex("\"walrus\"")[0].word).second, "");
}

TEST(Secrets, AreFoundAfterAnyBrokenText) {
  std::mt19937 random(5);
  const std::array pieces = {"(", ")",          "{",  "}",     "[",        "]",     ",",
                             "=", "\n#define ", "\n", " key ", " struct ", "\"a\"", " strcmp"};
  for (int round = 0; round < 200; ++round) {
    std::string text;
    for (auto count = random() % 2000; count > 0; --count) text += pieces[random() % pieces.size()];
    EXPECT_FALSE(keeps({text + "\n; char *password = \"walrus\";"}, "\"walrus\"")) << text;
  }
}

}  // namespace
}  // namespace foresee
