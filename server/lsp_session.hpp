// One editor's conversation with the language server: bytes in, bytes out, and no input or output of its own.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "engine/completer.hpp"
#include "server/json_reader.hpp"
#include "server/lsp_completion.hpp"
#include "server/lsp_framing.hpp"
#include "server/original_text.hpp"

namespace foresee {

class LspSession {
 public:
  LspSession(Completer& completer, std::function<void(std::string_view)> write)
      : completer_(completer), write_(std::move(write)) {}

  // Takes any bytes, cut anywhere, and answers the messages that they finish.
  void receive(std::string_view bytes);
  // Call it now and then while shows_progress().
  void report_progress();

  bool shows_progress() const { return progress_ == Progress::Shown; }
  bool finished() const { return finished_; }
  int exit_status() const { return stage_ == Stage::ShutDown ? 0 : 1; }
  int64_t client_process() const { return client_process_; }  // 0 when unknown.

 private:
  enum class Stage { New, Running, ShutDown };
  enum class Progress { Off, Requested, Shown };

  void note_cancellation(std::string& message);
  void handle(std::string& message);
  std::string answer(std::string_view method, const JsonValue& params);
  void notice(std::string_view method, const JsonValue& params);

  std::string initialize(const JsonValue& params);
  void open_project(const std::string& folder);
  void change_document(const JsonValue& params);
  DocumentCursor cursor_in(const JsonValue& params) const;
  void follow_indexing();
  void start_progress(std::string_view reply_id, bool refused);

  // The id and the params are JSON; an empty id makes it a notification.
  void send(std::string_view method, std::string_view params, std::string_view id = "");
  void send_reply(std::string_view id, std::string_view key, std::string_view json);
  void send_error(std::string_view id, int code, std::string_view message);
  void show_error(std::string_view method, std::string_view message);
  void send_progress(std::string_view kind, const IndexStatus& status);

  Completer& completer_;
  const std::function<void(std::string_view)> write_;
  FrameReader frames_;
  JsonReader json_;
  Stage stage_ = Stage::New;
  bool finished_ = false;
  int64_t client_process_ = 0;
  Encoding encoding_ = Encoding::Utf16;
  std::set<std::string> cancelled_ids_;

  struct OpenDocument {
    std::string path;
    Document document;
    OriginalText original;
  };
  std::map<std::string, OpenDocument> documents_;  // By path, or by decoded URI if it is no file.

  bool client_shows_progress_ = false;
  Progress progress_ = Progress::Off;
  std::string progress_token_;  // As JSON. It is also the id of the request that creates it.
  int progress_count_ = 0;
};

}  // namespace foresee
