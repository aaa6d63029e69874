/// \file
/// What the C library and the Python package share: a model on the fastest kernels that this CPU
/// runs, and a session with its threads.
#pragma once

#include <unistd.h>

#include <windrow/host/package.hpp>
#include <windrow/host/session.hpp>
#include <windrow/host/thread_pool.hpp>

#include "../tools/tables/tables.hpp"

namespace windrow::bindings {

/// A file or an nnpackage folder.
inline Result<OwnedModel, Failure> open_path(const std::filesystem::path& path,
                                             const tables::Table& table,
                                             const OpenOptions& options) {
  if (path.empty()) return Failure{Error::System, "cannot read: the path is empty"};
  std::error_code ignored;  // Opening it as a file will give the reason.
  return std::filesystem::is_directory(path, ignored)
             ? open_package(path, table.operators, options)
             : OwnedModel::open(path, table.operators, options);
}

/// The model keeps a copy, so the caller's bytes may go, or change.
inline Result<OwnedModel, Failure> load_copy(std::span<const Byte> file, const tables::Table& table,
                                             const OpenOptions& options) {
  if (file.size() > options.max_bytes)
    return detail::over_cap("the file", file.size(), options.max_bytes);
  return OwnedModel::load(std::vector<Byte>{file.begin(), file.end()}, table.operators, options);
}

/// The name that the model's signature gives to a port, or else its tensor's.
inline std::string_view name_of(const PortInfo& port) {
  return (port.signature_name.empty() ? port.name : port.signature_name).view();
}

class Runner {
 public:
  ~Runner() {
    if (was_forked()) abandon_pool();
  }

  Failure start(const OwnedModel& model, Index threads) {
    if (threads < 1 || threads > ThreadPool::max_threads)
      return {Error::OutOfRange, "threads: expected 1 to " +
                                     std::to_string(ThreadPool::max_threads) + ", got " +
                                     std::to_string(threads)};
    auto created = Session::create(model);
    WINDROW_TRY(created);
    session = std::move(*created);
    use_pool(std::make_unique<ThreadPool>(threads));
    return {};
  }

  /// Settles the outputs' shapes. It comes before each run.
  Failure plan() {
    if (was_forked()) {
      auto own = std::make_unique<ThreadPool>(pool_->threads());
      abandon_pool();
      use_pool(std::move(own));
    }
    const Status status = session.plan();
    // Only a run tells why a plan found no memory. It stops there.
    return status.subject == Subject::PlanStorage ? session.execute() : status;
  }

  Session session;

 private:
  void use_pool(std::unique_ptr<ThreadPool> pool) {
    pool_ = std::move(pool);
    process_ = getpid();
    session.set_scheduler(*pool_);
  }

  [[nodiscard]] bool was_forked() const {
    return pool_ != nullptr && pool_->threads() > 1 && process_ != getpid();
  }

  /// Its workers are in the parent process, so waking or joining them would never end.
  void abandon_pool() { [[maybe_unused]] const ThreadPool* const leaked = pool_.release(); }

  std::unique_ptr<ThreadPool> pool_;
  decltype(getpid()) process_{};
};

}  // namespace windrow::bindings
