#include "platform/platform.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_format.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>
#include <fstream>
#include <optional>
#include <sstream>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <pthread.h>
#endif

namespace foresee {

void lower_thread_priority() {
#ifdef __linux__
  setpriority(PRIO_PROCESS, gettid(), 10);
#elif defined(__APPLE__)
  pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
#endif
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void retain_free_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_TOP_PAD, 64 << 20);
#endif
}

void prefer_small_heap() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
}

bool is_out_of_memory(const std::exception& error) {
  const auto* const refusal = dynamic_cast<const std::system_error*>(&error);
  if (refusal != nullptr) {
    return refusal->code() == std::errc::not_enough_memory ||
           refusal->code() == std::errc::resource_unavailable_try_again;
  }
  // LibTorch's allocator throws the library's one type of error.
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
         std::string_view(error.what()).find("can't allocate memory") != std::string_view::npos;
}

bool has_fast_bfloat16() {
#if defined(__x86_64__) && defined(__linux__)
  return __builtin_cpu_supports("avx512bf16") != 0;
#else
  return false;
#endif
}

std::filesystem::path executable_path() {
#ifdef __APPLE__
  char path[4096];
  uint32_t size = sizeof path;
  _NSGetExecutablePath(path, &size);
  return std::filesystem::canonical(path);
#else
  return std::filesystem::canonical("/proc/self/exe");
#endif
}

uint64_t file_version(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return 0;
#ifdef __APPLE__
  const timespec changed = status.st_ctimespec;
#else
  const timespec changed = status.st_ctim;
#endif
  uint64_t version = 1;
  const auto mix = [&](auto part) { version = (version + static_cast<uint64_t>(part)) * 0x9e3779b97f4a7c15; };
  mix(status.st_dev);
  mix(status.st_ino);
  if (S_ISDIR(status.st_mode)) return version;
  mix(status.st_size);
  mix(changed.tv_sec);
  mix(changed.tv_nsec);
  return version;
}

#ifdef __linux__
namespace {

// The port and the address are in network order.
struct Endpoint {
  uint8_t family = AF_UNSPEC;
  uint16_t port = 0;
  uint32_t address[4] = {};
};

Endpoint endpoint_of(int socket, decltype(getpeername) get_name) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  if (get_name(socket, reinterpret_cast<sockaddr*>(&storage), &size) != 0) return {};
  if (storage.ss_family == AF_INET) {
    sockaddr_in name;
    std::memcpy(&name, &storage, sizeof name);
    return {AF_INET, name.sin_port, {name.sin_addr.s_addr}};
  }
  sockaddr_in6 name;
  std::memcpy(&name, &storage, sizeof name);
  Endpoint endpoint{AF_INET6, name.sin6_port};
  std::memcpy(endpoint.address, &name.sin6_addr, sizeof endpoint.address);
  return endpoint;
}

// A socket that its process has closed has no inode, and is listed as root's.
std::optional<uid_t> owner_if_open(uid_t user, uint64_t inode) { return inode ? std::optional(user) : std::nullopt; }

// One lookup in the kernel's table of connections.
std::optional<uid_t> ask_netlink(const Endpoint& peer, const Endpoint& own) {
  const int link = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (link < 0) return std::nullopt;
  const absl::Cleanup closer = [link] { close(link); };
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } query{{.nlmsg_len = sizeof query, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
          {.sdiag_family = peer.family, .sdiag_protocol = IPPROTO_TCP, .idiag_states = ~0U}};
  query.body.id = {peer.port, own.port, {}, {}, 0, {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
  std::memcpy(query.body.id.idiag_src, peer.address, sizeof peer.address);
  std::memcpy(query.body.id.idiag_dst, own.address, sizeof own.address);
  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } reply{};
  const bool answered = send(link, &query, sizeof query, 0) > 0 &&
                        recv(link, &reply, sizeof reply, MSG_DONTWAIT) == sizeof reply &&
                        reply.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
  // With no such connection, the kernel answers with whatever listens on the peer's port.
  if (!answered || reply.body.id.idiag_dport != own.port) return std::nullopt;
  return owner_if_open(reply.body.idiag_uid, reply.body.idiag_inode);
}

std::string proc_name(const Endpoint& endpoint) {
  std::string name;
  for (int i = 0; i < (endpoint.family == AF_INET ? 1 : 4); ++i) name += absl::StrFormat("%08X", endpoint.address[i]);
  return name + absl::StrFormat(":%04X", ntohs(endpoint.port));
}

// Reads the whole table, which takes milliseconds. Sandboxes and small kernels have only this.
std::optional<uid_t> ask_proc(const Endpoint& peer, const Endpoint& own) {
  const std::string ends = " " + proc_name(peer) + " " + proc_name(own) + " ";
  std::ifstream table(peer.family == AF_INET ? "/proc/net/tcp" : "/proc/net/tcp6");
  for (std::string row; std::getline(table, row);) {
    const size_t found = row.find(ends);
    if (found == std::string::npos) continue;
    std::istringstream columns(row.substr(found + ends.size()));
    std::string skipped;
    uid_t user = 0;
    uint64_t inode = 0;
    columns >> skipped >> skipped >> skipped >> skipped >> user >> skipped >> inode;
    if (const auto owner = owner_if_open(user, inode)) return owner;
  }
  return std::nullopt;
}

}  // namespace

bool peer_is_same_user(int socket) {
  const Endpoint peer = endpoint_of(socket, getpeername);
  const Endpoint own = endpoint_of(socket, getsockname);
  const std::optional<uid_t> owner = ask_netlink(peer, own);
  return (owner ? owner : ask_proc(peer, own)) == geteuid();
}

#else
bool peer_is_same_user(int) { return true; }
#endif

}  // namespace foresee
