/// \file
/// The C API. Each call checks its arguments, and lets no exception out.
#include <windrow/windrow.h>

#include "../runner.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct windrow_model {
  windrow::OwnedModel model;
  const char* back_end;
};

struct windrow_session : windrow::bindings::Runner {
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using namespace windrow;

static_assert(WINDROW_MAX_RANK == max_rank && DataType{WINDROW_BOOL} == DataType::Bool &&
              DataType{WINDROW_COMPLEX64} == DataType::Complex64);

thread_local std::string last_message;

/// `usual` is for the causes that tell nothing by themselves, such as a wrong extent.
windrow_code report(const Failure& failure, windrow_code usual) {
  if (failure.ok()) return WINDROW_OK;
  last_message = failure.message();
  switch (failure.error()) {
    case Error::System: return WINDROW_SYSTEM;
    case Error::TooLarge: return WINDROW_TOO_LARGE;
    case Error::UnknownName: return WINDROW_BAD_ARGUMENT;
    case Error::Unsupported:
    case Error::UnsupportedType:
    case Error::UnsupportedOperator: return WINDROW_UNSUPPORTED;
    default: return usual;
  }
}

windrow_code refuse(const Failure& failure) {
  last_message = failure.message();
  return WINDROW_BAD_ARGUMENT;
}

windrow_code refuse_null(const char* argument) {
  return refuse({Error::Missing, std::string{argument} + " is null"});
}

windrow_code refuse_struct(const char* argument, std::size_t size) {
  return refuse({Error::TooSmall, std::string{argument} + "->struct_size is " +
                                      std::to_string(size) + "; set it to the struct's size"});
}

windrow_code guarded(const auto& call) noexcept {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    last_message = "out of memory";  // Short enough to need none.
  } catch (const std::exception& error) {
    last_message = error.what();
  }
  return WINDROW_SYSTEM;
}

windrow_code with_session(windrow_session* session, const auto& call) noexcept {
  return guarded([&] { return session != nullptr ? call() : refuse_null("session"); });
}

windrow_code make_model(const windrow_options* given, windrow_model** made, const auto& load) {
  windrow_options options{};
  if (given != nullptr && given->struct_size < sizeof options)
    return refuse_struct("options", given->struct_size);
  if (given != nullptr) options = *given;
  OpenOptions chosen;
  if (options.max_bytes != 0) chosen.max_bytes = options.max_bytes;
  if (options.signature != nullptr) chosen.signature = options.signature;

  const auto table = tables::pick(options.back_end != nullptr ? options.back_end : "");
  if (!table) return report(table.status(), WINDROW_BAD_ARGUMENT);
  const Result<OwnedModel, Failure> model = load(**table, chosen);
  if (!model) return report(model.status(), WINDROW_BAD_MODEL);
  *made = new windrow_model{*model, (*table)->name()};
  return WINDROW_OK;
}

windrow_code describe(const Result<PortDescription>& port, const std::vector<std::string>& names,
                      std::size_t index, windrow_tensor* tensor) {
  if (tensor == nullptr) return refuse_null("tensor");
  if (tensor->struct_size < sizeof *tensor) return refuse_struct("tensor", tensor->struct_size);
  if (!port) return report(port.status(), WINDROW_BAD_ARGUMENT);
  const TensorInfo& info = port->info;
  *tensor = {.struct_size = sizeof *tensor,
             .name = names[index].c_str(),
             .type = static_cast<windrow_type>(info.type),
             .rank = static_cast<std::size_t>(info.shape.rank()),
             .shape = {},
             .bytes = info.bytes(),
             .scale = info.quantization.scale,
             .zero_point = info.quantization.zero_point,
             // After a resize, an output's buffer may be too small until the next run.
             .data = port->size >= info.bytes() ? port->buffer : nullptr};
  std::copy(info.shape.begin(), info.shape.end(), tensor->shape);
  return WINDROW_OK;
}

/// All that can be told of a buffer without its port's shape.
Failure check_buffer(const Result<PortInfo>& port, Subject side, windrow_type type,
                     const void* data, std::size_t bytes) {
  WINDROW_TRY(port);
  const DataType wanted = port->info.type;
  if (type < WINDROW_FLOAT32 || type > WINDROW_COMPLEX64)
    return {Error::OutOfRange, std::to_string(type) + " is no windrow_type"};
  if (static_cast<DataType>(type) != wanted)
    return Status{Error::TypeMismatch}.about(side, port->index).expecting(wanted, type);
  if (data == nullptr && bytes > 0) return {Error::Missing, "data is null"};
  if (!detail::is_aligned(data, size_of(wanted)))
    return Status{Error::Misaligned}.about(side, port->index);
  return {};
}

}  // namespace

const char* windrow_version() { return version; }

const char* windrow_message() { return last_message.c_str(); }

windrow_code windrow_model_open(const char* path, const windrow_options* options,
                                windrow_model** model) {
  return guarded([&] {
    if (model == nullptr) return refuse_null("model");
    *model = nullptr;
    if (path == nullptr) return refuse_null("path");
    return make_model(options, model, [&](const tables::Table& table, const OpenOptions& chosen) {
      return bindings::open_path(detail::path_of(path), table, chosen);
    });
  });
}

windrow_code windrow_model_load(const void* bytes, size_t size, const windrow_options* options,
                                windrow_model** model) {
  return guarded([&] {
    if (model == nullptr) return refuse_null("model");
    *model = nullptr;
    if (bytes == nullptr) return refuse_null("bytes");
    return make_model(options, model, [&](const tables::Table& table, const OpenOptions& chosen) {
      return bindings::load_copy({static_cast<const Byte*>(bytes), size}, table, chosen);
    });
  });
}

const char* windrow_model_back_end(const windrow_model* model) {
  return model != nullptr ? model->back_end : "";
}

void windrow_model_free(windrow_model* model) { delete model; }

windrow_code windrow_session_create(const windrow_model* model, int threads,
                                    windrow_session** session) {
  return guarded([&]() -> windrow_code {
    if (session == nullptr) return refuse_null("session");
    *session = nullptr;
    if (model == nullptr) return refuse_null("model");
    const OwnedModel& owned = model->model;
    auto made = std::make_unique<windrow_session>();
    if (const Failure failure = made->start(owned, threads); !failure)
      return report(failure, WINDROW_BAD_ARGUMENT);
    for (Index port = 0; port < owned.input_count(); ++port)
      made->input_names.emplace_back(bindings::name_of(*owned.input(port)));
    for (Index port = 0; port < owned.output_count(); ++port)
      made->output_names.emplace_back(bindings::name_of(*owned.output(port)));
    *session = made.release();
    return WINDROW_OK;
  });
}

void windrow_session_free(windrow_session* session) { delete session; }

size_t windrow_input_count(const windrow_session* session) {
  return session != nullptr ? session->input_names.size() : 0;
}

size_t windrow_output_count(const windrow_session* session) {
  return session != nullptr ? session->output_names.size() : 0;
}

windrow_code windrow_get_input(windrow_session* session, size_t index, windrow_tensor* tensor) {
  return with_session(session, [&] {
    return describe(session->session.input(index), session->input_names, index, tensor);
  });
}

windrow_code windrow_get_output(windrow_session* session, size_t index, windrow_tensor* tensor) {
  return with_session(session, [&] {
    if (const Failure failure = session->plan(); !failure)
      return report(failure, WINDROW_BAD_ARGUMENT);
    return describe(session->session.output(index), session->output_names, index, tensor);
  });
}

windrow_code windrow_resize_input(windrow_session* session, size_t index, const int64_t* shape,
                                  size_t rank) {
  return with_session(session, [&] {
    if (shape == nullptr && rank > 0) return refuse_null("shape");
    if (rank > WINDROW_MAX_RANK)
      return refuse(Status{Error::TooLarge, Subject::Rank}.expecting(max_rank, rank));
    const auto before = session->session.input(index);
    if (!before) return refuse(before.status());
    Shape wanted;
    for (const std::int64_t extent : std::span{shape, rank})
      wanted.push_back(static_cast<Index>(
          detail::clamp<std::int64_t>(extent, detail::lowest<Index>, detail::highest<Index>)));
    Status status = session->session.set_input_shape(index, wanted);
    if (status.ok() && wanted != before->info.shape)
      status = session->session.set_input(index, nullptr, 0);
    return report(status, WINDROW_BAD_ARGUMENT);
  });
}

windrow_code windrow_set_input(windrow_session* session, size_t index, windrow_type type,
                               const void* data, size_t bytes) {
  return with_session(session, [&] {
    Session& own = session->session;
    if (const Failure failure =
            check_buffer(own.model().input(index), Subject::Input, type, data, bytes);
        !failure)
      return refuse(failure);
    if (const std::size_t wanted = own.context().desc.inputs[index].info.bytes(); bytes != wanted)
      return refuse({Error::CountMismatch, "input " + std::to_string(index) + ": expected " +
                                               std::to_string(wanted) + " bytes, got " +
                                               std::to_string(bytes)});
    return report(own.set_input(index, data, bytes), WINDROW_BAD_ARGUMENT);
  });
}

windrow_code windrow_set_output(windrow_session* session, size_t index, windrow_type type,
                                void* data, size_t bytes) {
  return with_session(session, [&] {
    Session& own = session->session;
    if (const Failure failure =
            check_buffer(own.model().output(index), Subject::Output, type, data, bytes);
        !failure)
      return refuse(failure);
    return report(own.set_output(index, data, bytes), WINDROW_BAD_ARGUMENT);
  });
}

windrow_code windrow_run(windrow_session* session) {
  return with_session(session, [&] {
    if (const Failure failure = session->plan(); !failure)
      return report(failure, WINDROW_BAD_ARGUMENT);
    const Failure failure = session->session.execute();
    const Error error = failure.error();
    const bool is_about_a_buffer =
        error == Error::Unbound || error == Error::TooSmall || error == Error::Overlap;
    return report(failure, is_about_a_buffer ? WINDROW_BAD_ARGUMENT : WINDROW_BAD_DATA);
  });
}

windrow_code windrow_reset(windrow_session* session) {
  return with_session(session, [&]() -> windrow_code {
    session->session.reset();
    return WINDROW_OK;
  });
}
