// The calls that differ from one system to the next. Where a system lacks one, it does nothing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace foresee {

// For the calling thread and those that it starts.
void lower_thread_priority();

// Hands freed memory back to the system.
void release_free_memory();

// Keeps freed memory for reuse, so that a training step does not fault its tensors in anew.
void retain_free_memory();

// Keeps the heap small: big blocks go back to the system as soon as they are freed.
void prefer_small_heap();

// Whether an exception means that memory ran out. A thread that cannot start has found no room for its stack.
bool is_out_of_memory(const std::exception& error);

// Elsewhere bfloat16 is emulated, and slower than float.
bool has_fast_bfloat16();

std::filesystem::path executable_path();

// A number that changes when the file at a path is written or replaced, even by one with the same size and date; for a
// folder, only when it is replaced. It is 0 where there is neither.
uint64_t file_version(const std::string& path);

// Loopback is open to every user of a machine, but Linux can tell whose socket is at the other end of a connection.
// There it is false when in doubt; on other systems it is always true.
bool peer_is_same_user(int socket);

}  // namespace foresee
