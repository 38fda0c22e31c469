#include "platform/platform.hpp"

#include <sys/resource.h>
#include <unistd.h>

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

}  // namespace foresee
