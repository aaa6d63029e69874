/// \file
/// Zeroed pages between two that fault. WebAssembly cannot protect a page, so there none does.
#pragma once

#include <cstddef>
#include <cstdlib>

#if defined(_WIN32)
#include <memoryapi.h>
#undef near  // Tests use these as names.
#undef far
#elif !defined(__wasm__)
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace windrow::test {

class GuardedPages {
 public:
  explicit GuardedPages(std::size_t bytes) : usable_{(bytes + page() - 1) / page() * page()} {
    if (!map()) std::abort();
  }

  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;
  ~GuardedPages() { unmap(); }

  [[nodiscard]] std::byte* begin() const { return static_cast<std::byte*>(mapping_) + page(); }
  [[nodiscard]] std::byte* end() const { return begin() + usable_; }

 private:
  [[nodiscard]] std::size_t mapped() const { return usable_ + 2 * page(); }

#if defined(_WIN32)
  static std::size_t page() { return 4096; }
  bool map() {
    mapping_ = VirtualAlloc(nullptr, mapped(), MEM_RESERVE, PAGE_NOACCESS);
    return mapping_ != nullptr &&
           (usable_ == 0 || VirtualAlloc(begin(), usable_, MEM_COMMIT, PAGE_READWRITE) != nullptr);
  }
  void unmap() { VirtualFree(mapping_, 0, MEM_RELEASE); }
#elif defined(__wasm__)
  static std::size_t page() { return 16; }
  bool map() { return (mapping_ = std::calloc(mapped(), 1)) != nullptr; }
  void unmap() { std::free(mapping_); }
#else
  static std::size_t page() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }
  bool map() {
    mapping_ = mmap(nullptr, mapped(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return mapping_ != MAP_FAILED &&
           (usable_ == 0 || mprotect(begin(), usable_, PROT_READ | PROT_WRITE) == 0);
  }
  void unmap() { munmap(mapping_, mapped()); }
#endif

  std::size_t usable_;
  void* mapping_ = nullptr;
};

}  // namespace windrow::test
