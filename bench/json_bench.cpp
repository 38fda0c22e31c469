// Times the server's own JSON against nlohmann's, which the rest of the program uses: json_bench FILE.c
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>

#include "project/codebase.hpp"
#include "server/json_reader.hpp"
#include "server/replies.hpp"

namespace foresee {
namespace {

using nlohmann::json;

// `job` gives a size, so that its work is not optimised away.
void report(const char* name, const auto& job) {
  auto best = std::chrono::steady_clock::duration::max();
  size_t bytes = 0;
  for (int round = 0; round < 500; ++round) {
    const auto start = std::chrono::steady_clock::now();
    bytes = job();
    best = std::min(best, std::chrono::steady_clock::now() - start);
  }
  std::cout << name << ": " << std::chrono::duration<double, std::micro>(best).count() << " us, " << bytes
            << " bytes\n";
}

void compare(const std::string& source) {
  std::string request = json{{"prefix", source}}.dump(-1, ' ', false, json::error_handler_t::replace);
  JsonReader reader;
  report("request, JsonReader", [&] { return reader.parse(request)["prefix"].text().size(); });
  report("request, nlohmann", [&] { return json::parse(request)["prefix"].get_ref<std::string&>().size(); });

  Completion completion;
  completion.types.assign(30, {"@ident", 0.123456789});
  completion.suggestions.assign(30, {"next_entry", "ne", "@ident", "member", "struct node *", 0.123456789});
  report("reply, JsonWriter", [&] { return completion_json(completion).size(); });
  report("reply, nlohmann", [&] {
    json reply;
    for (const RankedType& each : completion.types)
      reply["types"].push_back({{"type", each.type}, {"probability", each.probability}});
    for (const Suggestion& each : completion.suggestions) {
      reply["suggestions"].push_back({{"text", each.text},
                                      {"typed", each.typed},
                                      {"type", each.type},
                                      {"role", each.role},
                                      {"detail", each.detail},
                                      {"probability", each.probability}});
    }
    return reply.dump().size();
  });
}

}  // namespace
}  // namespace foresee

int main(int argc, char** argv) try {
  foresee::compare(foresee::disk_storage()->read(argc > 1 ? argv[1] : ""));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
