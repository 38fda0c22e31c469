#include "server/lsp_session.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "platform/platform.hpp"
#include "server/json_writer.hpp"
#include "server/replies.hpp"

namespace foresee {
namespace {

enum ErrorCode {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kServerNotInitialized = -32002,
  kRequestCancelled = -32800,
};

struct RpcError : std::runtime_error {
  RpcError(ErrorCode code, const char* message) : std::runtime_error(message), code(code) {}
  ErrorCode code;
};

// In order of preference. Every client knows UTF-16.
constexpr std::pair<std::string_view, Encoding> kEncodings[] = {
    {"utf-8", Encoding::Utf8}, {"utf-32", Encoding::Utf32}, {"utf-16", Encoding::Utf16}};

std::pair<std::string_view, Encoding> choose_encoding(const std::vector<JsonValue>& offered) {
  for (const auto& encoding : kEncodings) {
    if (std::ranges::count(offered, encoding.first, &JsonValue::text) > 0) return encoding;
  }
  return *std::rbegin(kEncodings);
}

// Clients differ in what they escape, and in the case of the digits.
std::string percent_decoded(std::string_view uri) {
  std::string decoded;
  for (std::string byte; !uri.empty();) {
    const bool escaped = uri.size() >= 3 && uri[0] == '%' && absl::HexStringToBytes(uri.substr(1, 2), &byte);
    decoded += escaped ? byte[0] : uri[0];
    uri.remove_prefix(escaped ? 3 : 1);
  }
  return decoded;
}

// Empty for what is not a file, such as `untitled:1`.
std::string path_of(const JsonValue& uri) {
  std::string_view rest = uri.text_or("");
  if (!absl::StartsWithIgnoreCase(rest, "file:")) return "";
  rest.remove_prefix(std::string_view("file:").size());
  if (rest.starts_with("//")) rest.remove_prefix(std::min(rest.size(), rest.find('/', 2)));
  return percent_decoded(rest);
}

// Outside a checkout Helix names its working folder, which may be the home folder or one above it: no project.
std::string project_of_root_path(std::string_view root_path) {
  const char* const home = std::getenv("HOME");
  std::error_code error;
  std::filesystem::path folder = std::filesystem::weakly_canonical(home != nullptr ? home : "/", error);
  for (; !std::filesystem::equivalent(folder, root_path, error); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return std::string(root_path);
  }
  return "";
}

std::string document_key(const JsonValue& params) {
  const JsonValue uri = params["textDocument"]["uri"];
  const std::string path = path_of(uri);
  return path.empty() ? percent_decoded(uri.text()) : path;
}

LspPosition read_position(const JsonValue& json) { return {json["line"].integer(), json["character"].integer()}; }

// As JSON, to compare and to echo. Empty when the message has none.
std::string id_of(const JsonValue& message) {
  const JsonValue id = message["id"];
  if (!id.present()) return "";
  if (!id.is_text() && !id.is_integer()) throw RpcError(kInvalidRequest, "`id` must be an integer or a string");
  return id.is_text() ? JsonWriter().value(id.text()).take() : std::to_string(id.integer());
}

std::string capabilities_json(std::string_view encoding) {
  constexpr int kIncrementalSync = 2;
  JsonWriter json;
  json.begin_object().key("capabilities").begin_object().field("positionEncoding", encoding);
  json.key("textDocumentSync").begin_object().field("openClose", true).field("change", kIncrementalSync);
  json.field("save", true).end_object();
  json.key("completionProvider").begin_object().key("triggerCharacters").begin_array();
  for (const char& trigger : kTriggerCharacters) json.value(std::string_view(&trigger, 1));
  json.end_array().end_object().field("inlineCompletionProvider", true);
  json.key("workspace").raw(R"({"workspaceFolders":{"supported":true,"changeNotifications":true}})").end_object();
  json.key("serverInfo").begin_object().field("name", "foresee").field("version", FORESEE_VERSION).end_object();
  return json.end_object().take();
}

}  // namespace

void LspSession::receive(std::string_view bytes) {
  frames_.append(bytes);
  std::vector<std::string> messages;
  std::string framing_error;
  try {
    while (auto message = frames_.next()) messages.push_back(std::move(*message));
  } catch (const FramingError& error) {
    framing_error = error.what();
  }
  // When typing outruns the engine, a request and its cancellation arrive together, and the work can be saved.
  cancelled_ids_.clear();
  for (std::string& message : messages) note_cancellation(message);
  for (std::string& message : messages) {
    if (!finished_) handle(message);
    json_.trim();
  }
  if (!framing_error.empty() && !finished_) {
    send_error("null", kParseError, framing_error);
    finished_ = true;
  }
}

void LspSession::note_cancellation(std::string& message) try {
  constexpr size_t kLongestCancellation = 256;
  if (message.size() > kLongestCancellation || !absl::StrContains(message, "cancelRequest")) return;
  const JsonValue json = json_.parse(message);
  if (json["method"].text() == "$/cancelRequest") cancelled_ids_.insert(id_of(json["params"]));
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): handle() reports it when its turn comes.
}

void LspSession::handle(std::string& message) {
  std::string id = "null";
  ErrorCode code_if_malformed = kParseError;
  const auto fail = [&](ErrorCode code, std::string_view cause) {
    id.empty() ? show_error("window/logMessage", cause) : send_error(id, code, cause);
  };
  try {
    const JsonValue json = json_.parse(message);
    code_if_malformed = kInvalidRequest;
    id = id_of(json);
    // A message with no method is a reply, and the server makes only one kind of request.
    if (!json["method"].present()) return start_progress(id, json["error"].present());
    const std::string_view method = json["method"].text();
    code_if_malformed = kInvalidParams;
    if (id.empty()) return notice(method, json["params"]);
    if (cancelled_ids_.contains(id)) throw RpcError(kRequestCancelled, "the request was cancelled");
    send_reply(id, "result", answer(method, json["params"]));
  } catch (const RpcError& error) {
    fail(error.code, error.what());
  } catch (const BadRequest& error) {
    fail(code_if_malformed, error.what());
  } catch (const std::exception& error) {
    if (is_out_of_memory(error)) return fail(kInternalError, "the server is out of memory");
    // Editors log errors, and this one's message might quote the buffer.
    fail(kInternalError, absl::StrCat("the engine failed with an exception of type ", typeid(error).name()));
  }
}

std::string LspSession::answer(std::string_view method, const JsonValue& params) {
  if (stage_ == Stage::ShutDown) throw RpcError(kInvalidRequest, "the server has been shut down");
  if (method == "initialize") return initialize(params);
  if (stage_ == Stage::New) throw RpcError(kServerNotInitialized, "`initialize` must come first");
  if (method == "textDocument/inlineCompletion") return inline_completion_json(completer_, cursor_in(params));
  if (method == "textDocument/completion") {
    constexpr int kInvoked = 1;
    const bool invoked = params["context"]["triggerKind"].integer_or(kInvoked) == kInvoked;
    return completion_list_json(completer_, cursor_in(params), invoked);
  }
  if (method == "foresee/status") {
    IndexStatus status = completer_.status();
    if (params["textDocument"].present())
      status.model = completer_.model_origin(path_of(params["textDocument"]["uri"]));
    return health_json(status);
  }
  if (method != "shutdown") throw RpcError(kMethodNotFound, "foresee only completes");
  stage_ = Stage::ShutDown;
  progress_ = Progress::Off;
  return "null";
}

void LspSession::notice(std::string_view method, const JsonValue& params) {
  if (method == "exit") finished_ = true;
  if (stage_ != Stage::Running) return;
  const JsonValue document = params["textDocument"];
  if (method == "textDocument/didChange") {
    change_document(params);
  } else if (method == "textDocument/didOpen") {
    const std::string_view text = document["text"].text();
    documents_.insert_or_assign(
        document_key(params),
        OpenDocument{path_of(document["uri"]), Document(text), {text, OriginalText::Clock::now()}});
  } else if (method == "textDocument/didClose") {
    documents_.erase(document_key(params));
  } else if (method == "textDocument/didSave") {
    if (const std::string path = path_of(document["uri"]); !path.empty()) completer_.file_saved(path);
  } else if (method == "workspace/didChangeWorkspaceFolders") {
    for (const JsonValue& folder : params["event"]["removed"].items()) {
      if (const std::string path = path_of(folder["uri"]); !path.empty()) completer_.remove_project(path);
    }
    for (const JsonValue& folder : params["event"]["added"].items()) open_project(path_of(folder["uri"]));
    follow_indexing();
  } else if (method == "initialized") {
    follow_indexing();
  }
}

std::string LspSession::initialize(const JsonValue& params) {
  if (stage_ != Stage::New) throw RpcError(kInvalidRequest, "the server is already initialized");
  const JsonValue capabilities = params["capabilities"];
  const auto [encoding_name, encoding] = choose_encoding(capabilities["general"]["positionEncodings"].items());
  encoding_ = encoding;
  client_shows_progress_ = capabilities["window"]["workDoneProgress"].flag_or(false);
  client_process_ = params["processId"].integer_or(0);
  const std::vector<JsonValue> folders = params["workspaceFolders"].items();
  for (const JsonValue& folder : folders) open_project(path_of(folder["uri"]));
  if (folders.empty()) {
    const JsonValue uri = params["rootUri"];
    open_project(uri.present() ? path_of(uri) : project_of_root_path(params["rootPath"].text_or("")));
  }
  stage_ = Stage::Running;
  return capabilities_json(encoding_name);
}

void LspSession::open_project(const std::string& folder) try {
  if (!folder.empty()) completer_.add_project(folder);
} catch (const std::runtime_error& error) {
  show_error("window/showMessage", error.what());
}

void LspSession::change_document(const JsonValue& params) {
  const auto found = documents_.find(document_key(params));
  if (found == documents_.end()) return;
  auto& [path, document, original] = found->second;
  for (const JsonValue& change : params["contentChanges"].items()) {
    const JsonValue range = change["range"];
    const size_t begin = range.present() ? document.offset_of(read_position(range["start"]), encoding_) : 0;
    const size_t end =
        range.present() ? document.offset_of(read_position(range["end"]), encoding_) : document.text().size();
    const std::string_view text = change["text"].text();
    // A client that sends the whole text does not say where it changed.
    const size_t changed = range.present() ? begin : std::ranges::mismatch(text, document.text()).in1 - text.begin();
    original.note_edit(document.text(), document.position_of(changed, encoding_).line, OriginalText::Clock::now());
    document.replace(std::min(begin, end), std::max(begin, end), text);
  }
}

DocumentCursor LspSession::cursor_in(const JsonValue& params) const {
  const auto found = documents_.find(document_key(params));
  if (found == documents_.end()) throw BadRequest("the document is not open");
  const auto& [path, document, original] = found->second;
  return {document, original.text(), path, document.offset_of(read_position(params["position"]), encoding_), encoding_};
}

void LspSession::follow_indexing() {
  if (!client_shows_progress_ || progress_ != Progress::Off || !completer_.status().indexing) return;
  progress_ = Progress::Requested;
  progress_token_ = absl::StrCat("\"foresee/indexing/", ++progress_count_, "\"");
  send("window/workDoneProgress/create", absl::StrCat("{\"token\":", progress_token_, "}"), progress_token_);
}

void LspSession::start_progress(std::string_view reply_id, bool refused) {
  if (progress_ != Progress::Requested || reply_id != progress_token_) return;
  progress_ = refused ? Progress::Off : Progress::Shown;
  if (!refused) send_progress("begin", completer_.status());
}

void LspSession::report_progress() {
  if (!shows_progress()) return;
  const IndexStatus status = completer_.status();
  send_progress(status.indexing ? "report" : "end", status);
  if (!status.indexing) progress_ = Progress::Off;
}

void LspSession::send_progress(std::string_view kind, const IndexStatus& status) {
  JsonWriter json;
  json.begin_object().key("token").raw(progress_token_).key("value").begin_object().field("kind", kind);
  if (kind == "begin") json.field("title", "Indexing");
  if (kind != "end")
    json.field("percentage",
               100 * status.files_indexed / std::max({status.files_found, status.files_indexed, size_t{1}}));
  json.field("message", absl::StrCat(status.files_indexed, "/", status.files_found, " files"));
  send("$/progress", json.end_object().end_object().take());
}

void LspSession::send(std::string_view method, std::string_view params, std::string_view id) {
  JsonWriter json;
  json.begin_object().field("jsonrpc", "2.0");
  if (!id.empty()) json.key("id").raw(id);
  write_(framed(json.field("method", method).key("params").raw(params).end_object().take()));
}

void LspSession::send_reply(std::string_view id, std::string_view key, std::string_view json) {
  write_(framed(
      JsonWriter().begin_object().field("jsonrpc", "2.0").key("id").raw(id).key(key).raw(json).end_object().take()));
}

void LspSession::send_error(std::string_view id, int code, std::string_view message) {
  send_reply(id, "error",
             JsonWriter().begin_object().field("code", code).field("message", message).end_object().take());
}

void LspSession::show_error(std::string_view method, std::string_view message) {
  constexpr int kError = 1;
  send(method, JsonWriter().begin_object().field("type", kError).field("message", message).end_object().take());
}

}  // namespace foresee
