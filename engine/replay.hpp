// Makes a checkout's latest ordinary commits again, key by key, with the project as it stood at each one's parent.
#pragma once

#include "engine/typist.hpp"
#include "project/index.hpp"

namespace foresee {

struct ReplayOptions {
  size_t commits = 40;
  size_t skip = 0;       // Of the newest commits, ordinary or not.
  KeyObserver observer;  // Called from several threads at once.
};

struct ReplayReport {
  size_t commits = 0;
  TypingReport typing;
};

// Gives what answers for one buffer. Called from several threads at once, and each result is used by one.
using OpenBuffer = std::function<Ask(std::shared_ptr<const Index> index, const std::string& path)>;

ReplayReport replay(const History& history, const OpenBuffer& open_buffer, const ReplayOptions& options);

}  // namespace foresee
