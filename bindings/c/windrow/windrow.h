/** \file
 * windrow for C99 on a host: a shared library that picks the fastest kernels for the CPU. Build
 * with `pkg-config --cflags --libs windrow-c`. For firmware, see `windrow embed --c`.
 *
 * A call that can fail returns a code, and `windrow_message` then gives the cause. A null pointer
 * is refused wherever it has no stated meaning. Threads may share a model, but not a session. */
#ifndef WINDROW_WINDROW_H
#define WINDROW_WINDROW_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming) */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/** Later releases may add codes and types, so keep a `default` in a switch. */
typedef int32_t windrow_code;
enum {
  WINDROW_OK = 0,
  WINDROW_BAD_ARGUMENT = 1, /**< Null, or a wrong index, name, type, size or shape. */
  WINDROW_BAD_DATA = 2,     /**< A step failed on the inputs' values: an index out of range, say. */
  WINDROW_BAD_MODEL = 3,    /**< The file is no model, or is damaged. */
  WINDROW_UNSUPPORTED =
      4, /**< The model needs what windrow lacks, or the back end what the CPU does. */
  WINDROW_TOO_LARGE = 5, /**< Over `max_bytes`, the work that it allows, or another limit. */
  WINDROW_SYSTEM = 6     /**< A file could not be read, or memory could not be had. */
};

typedef int32_t windrow_type;
enum {
  WINDROW_FLOAT32 = 0,
  WINDROW_FLOAT16 = 1,
  WINDROW_INT8 = 2,
  WINDROW_UINT8 = 3,
  WINDROW_INT16 = 4,
  WINDROW_INT32 = 5,
  WINDROW_INT64 = 6,
  WINDROW_BOOL = 7, /**< One byte, 0 or 1. */
  WINDROW_UINT32 = 8,
  WINDROW_UINT64 = 9,
  WINDROW_COMPLEX64 = 10
};

#define WINDROW_MAX_RANK 8

typedef struct windrow_model windrow_model;
typedef struct windrow_session windrow_session;

/** A struct that may grow starts with its own size. Zero or null stands for the default:
 * `windrow_options options = {.struct_size = sizeof options};`. */
typedef struct windrow_options {
  size_t struct_size;
  const char* signature; /**< Of a .tflite or .circle file. By default, its first subgraph. */
  const char* back_end;  /**< Such as "avx2". By default, the fastest. */
  size_t max_bytes;      /**< For the file, its plan, and each session. By default, 512 MiB. */
} windrow_options;

/** An input or an output. It is dense and row-major. Set `struct_size` before asking for one. */
typedef struct windrow_tensor {
  size_t struct_size;
  const char* name; /**< Lasts as long as the session. */
  windrow_type type;
  size_t rank;
  int64_t shape[WINDROW_MAX_RANK];
  size_t bytes;
  float scale; /**< Unless it is 0, an element q stands for `scale * (q - zero_point)`. */
  int32_t zero_point;
  /** What is bound, or null. For an output left unbound, the session's own buffer once it has
   * run: that lasts until the session is run again or freed. */
  const void* data;
} windrow_tensor;

/** The library's version, such as "0.1.0". */
const char* windrow_version(void);

/** The cause of this thread's last failure, until its next. Empty if there was none. */
const char* windrow_message(void);

/** Loads a .tflite, .circle or .armnn file, or an nnpackage folder. `options` may be null. On a
 * failure, `*model` is null. */
windrow_code windrow_model_open(const char* path, const windrow_options* options,
                                windrow_model** model);

/** The same from a file's bytes, which it copies. */
windrow_code windrow_model_load(const void* bytes, size_t size, const windrow_options* options,
                                windrow_model** model);

/** The name of the kernels that it runs on. Empty for null. */
const char* windrow_model_back_end(const windrow_model* model);

/** Its sessions go on working. Null is ignored. */
void windrow_model_free(windrow_model* model);

/** One stream of runs, with its own memory and state. `threads` counts the caller's, from 1. */
windrow_code windrow_session_create(const windrow_model* model, int threads,
                                    windrow_session** session);

/** Null is ignored. */
void windrow_session_free(windrow_session* session);

/** 0 for null. */
size_t windrow_input_count(const windrow_session* session);
size_t windrow_output_count(const windrow_session* session);

windrow_code windrow_get_input(windrow_session* session, size_t index, windrow_tensor* tensor);

/** Its shape follows from the inputs' shapes, and in a few models from their values. */
windrow_code windrow_get_output(windrow_session* session, size_t index, windrow_tensor* tensor);

/** A new shape unbinds the input. `shape` may be null if `rank` is 0. */
windrow_code windrow_resize_input(windrow_session* session, size_t index, const int64_t* shape,
                                  size_t rank);

/** Binds a buffer of just the input's type and size. It is read in each run, and never written. */
windrow_code windrow_set_input(windrow_session* session, size_t index, windrow_type type,
                               const void* data, size_t bytes);

/** Optional: has runs write the output here. A run refuses a buffer that is too small, or that
 * overlaps another. */
windrow_code windrow_set_output(windrow_session* session, size_t index, windrow_type type,
                                void* data, size_t bytes);

/** Allocates only if a shape has changed. The session stays usable after a failure. */
windrow_code windrow_run(windrow_session* session);

/** Has the next run begin from the starting state. */
windrow_code windrow_reset(windrow_session* session);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-identifier-naming) */
#endif
