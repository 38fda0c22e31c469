// Stands in for libFuzzer: hands each file on the command line to the entry point.
#include <iostream>
#include <span>

#include "tests/support/scratch.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

int main(int argc, char** argv) {
  for (const char* path : std::span(argv, argc).subspan(1)) {
    std::cout << path << '\n' << std::flush;
    const std::string bytes = foresee::read_file(path);
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  return argc > 1 ? 0 : 1;
}
