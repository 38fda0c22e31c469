// What each URL answers, apart from sockets and headers. Handlers throw BadRequest.
#pragma once

#include <span>
#include <string>

#include "engine/completer.hpp"

namespace foresee {

class JsonReader;

struct RouteCall {
  Completer& completer;
  JsonReader& json;
  std::string& body;  // The handler may change it.
  bool labelled_json = false;
};

struct RouteReply {
  std::string body;
  const char* content_type = "application/json";
};

struct Route {
  std::string_view method;
  std::string_view path;
  RouteReply (*answer)(const RouteCall&);
  size_t max_body_mib = 0;  // Only the routes that take a body show code, and so need the token.
};

constexpr size_t kMaxBodyMib = 16;

std::span<const Route> routes();

}  // namespace foresee
