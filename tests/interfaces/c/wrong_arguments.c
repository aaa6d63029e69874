/* Gives each call of the C API what it should refuse, and then shows that the session still works.
 * Takes the frame-mix model, an unsupported model, and one that gathers by its second input. */
#include <stdlib.h>
#include <windrow/windrow.h>

#include "expect.h"

#define REFUSED_AS(code, call, words) \
  EXPECT(((call) == (code) && strstr(windrow_message(), words)) || !puts(windrow_message()))
#define REFUSED(call, words) REFUSED_AS(WINDROW_BAD_ARGUMENT, call, words)

static float frames[64 * 40 + 1], mixed[32 * 40];
static const size_t frame_bytes = 64 * 40 * sizeof(float);

static void loading(const char* path, const char* unsupported) {
  windrow_model* model = (windrow_model*)frames;
  windrow_options options = {0};
  REFUSED(windrow_model_open(NULL, NULL, &model), "path is null");
  EXPECT(model == NULL);
  REFUSED(windrow_model_open(path, NULL, NULL), "model is null");
  REFUSED(windrow_model_load(NULL, 10, NULL, &model), "bytes is null");
  REFUSED(windrow_model_open(path, &options, &model), "struct_size is 0");
  options.struct_size = sizeof options;
  options.back_end = "z80";
  REFUSED(windrow_model_open(path, &options, &model), "z80");
  options.back_end = NULL;
  options.signature = "other";
  REFUSED(windrow_model_open(path, &options, &model), "no signature");
  options.signature = NULL;
  options.max_bytes = 100;
  REFUSED_AS(WINDROW_TOO_LARGE, windrow_model_open(path, &options, &model), "memory cap");
  REFUSED_AS(WINDROW_TOO_LARGE, windrow_model_load("", (size_t)-1, NULL, &model), "memory cap");
  REFUSED_AS(WINDROW_SYSTEM, windrow_model_open("", NULL, &model), "cannot read");
  REFUSED_AS(WINDROW_BAD_MODEL, windrow_model_load("", 0, NULL, &model), "empty");
  REFUSED_AS(WINDROW_BAD_MODEL, windrow_model_load("\xFF\0\0\0TFL3", 8, NULL, &model), "damaged");
  REFUSED_AS(WINDROW_UNSUPPORTED, windrow_model_open(unsupported, NULL, &model), "unsupported");
}

static void null_handles(void) {
  windrow_session* session;
  windrow_tensor tensor = {.struct_size = sizeof tensor};
  REFUSED(windrow_session_create(NULL, 1, &session), "model is null");
  REFUSED(windrow_get_input(NULL, 0, &tensor), "session is null");
  REFUSED(windrow_get_output(NULL, 0, &tensor), "session is null");
  REFUSED(windrow_resize_input(NULL, 0, NULL, 0), "session is null");
  REFUSED(windrow_set_input(NULL, 0, WINDROW_FLOAT32, frames, 4), "session is null");
  REFUSED(windrow_set_output(NULL, 0, WINDROW_FLOAT32, mixed, 4), "session is null");
  REFUSED(windrow_run(NULL), "session is null");
  REFUSED(windrow_reset(NULL), "session is null");
  EXPECT(windrow_input_count(NULL) + windrow_output_count(NULL) == 0);
  EXPECT(*windrow_model_back_end(NULL) == '\0');
  windrow_model_free(NULL);
  windrow_session_free(NULL);
}

/* From bytes that are gone, and a model that is gone, by the time that it runs. */
static windrow_session* open_session(const char* path) {
  FILE* file = fopen(path, "rb");
  char* bytes = malloc(1 << 16);
  windrow_model* model;
  windrow_session* session;
  EXPECT(windrow_model_load(bytes + 1, fread(bytes + 1, 1, 60000, file), NULL, &model) == 0);
  free(bytes);
  fclose(file);
  REFUSED(windrow_session_create(model, 1, NULL), "session is null");
  REFUSED(windrow_session_create(model, -1, &session), "threads");
  EXPECT(windrow_session_create(model, 2, &session) == 0 && *windrow_model_back_end(model) != '\0');
  windrow_model_free(model);
  return session;
}

static void describing(windrow_session* session) {
  windrow_tensor tensor = {0};
  const int64_t negative[] = {-1}, huge[] = {INT64_MAX, INT64_MAX}, many[9] = {0};
  REFUSED(windrow_get_input(session, 0, NULL), "tensor is null");
  REFUSED(windrow_get_input(session, 0, &tensor), "struct_size");
  tensor.struct_size = sizeof tensor;
  REFUSED(windrow_get_input(session, 1, &tensor), "out of range");
  REFUSED(windrow_get_output(session, (size_t)-1, &tensor), "out of range");
  REFUSED(windrow_resize_input(session, 0, NULL, 1), "shape is null");
  REFUSED(windrow_resize_input(session, 1, many, 1), "out of range");
  REFUSED(windrow_resize_input(session, 0, negative, 1), "-1");
  REFUSED(windrow_resize_input(session, 0, many, 9), "rank");
  REFUSED_AS(WINDROW_TOO_LARGE, windrow_resize_input(session, 0, huge, 2), "too large");
  EXPECT(windrow_get_input(session, 0, &tensor) == 0 && tensor.type == WINDROW_FLOAT32);
  EXPECT(tensor.rank == 3 && tensor.shape[2] == 40 && tensor.bytes == frame_bytes);
  EXPECT(*tensor.name != '\0' && tensor.scale == 0 && tensor.data == NULL);
}

static void binding(windrow_session* session) {
  const windrow_type type = WINDROW_FLOAT32;
  const int64_t own[] = {1, 64, 40}, other[] = {1, 63, 40};
  REFUSED(windrow_run(session), "input 0");
  REFUSED(windrow_set_input(session, 1, type, frames, frame_bytes), "out of range");
  REFUSED(windrow_set_input(session, 0, WINDROW_INT32, frames, frame_bytes), "got int32");
  REFUSED(windrow_set_input(session, 0, 256, frames, frame_bytes), "no windrow_type");
  REFUSED(windrow_set_input(session, 0, type, NULL, frame_bytes), "data is null");
  REFUSED(windrow_set_input(session, 0, type, frames, frame_bytes - 1), "expected 10240 bytes");
  REFUSED(windrow_set_input(session, 0, type, frames, sizeof frames), "got 10244");
  REFUSED(windrow_set_input(session, 0, type, (char*)frames + 1, frame_bytes), "aligned");
  REFUSED(windrow_set_output(session, 0, WINDROW_INT8, mixed, sizeof mixed), "got int8");
  REFUSED(windrow_set_output(session, 0, type, NULL, sizeof mixed), "data is null");

  EXPECT(windrow_set_input(session, 0, type, frames, frame_bytes) == 0);
  EXPECT(windrow_set_output(session, 0, type, mixed, sizeof mixed - 1) == 0);
  REFUSED(windrow_run(session), "too few bytes");
  EXPECT(windrow_set_output(session, 0, type, frames + 8, sizeof mixed) == 0);
  REFUSED(windrow_run(session), "overlap");
  EXPECT(windrow_set_output(session, 0, type, mixed, sizeof mixed) == 0);
  EXPECT(windrow_resize_input(session, 0, other, 3) == 0);
  REFUSED(windrow_run(session), "ADD");
  EXPECT(windrow_resize_input(session, 0, own, 3) == 0);
  REFUSED(windrow_run(session), "input 0");

  for (int i = 0; i < 64 * 40; ++i) frames[i] = (float)i;
  EXPECT(windrow_set_input(session, 0, type, frames, frame_bytes) == 0);
  EXPECT(windrow_reset(session) == 0 && windrow_run(session) == 0);
  for (int i = 0; i < 32 * 40; ++i) EXPECT(mixed[i] == (float)(2 * (i / 40 * 80 + i % 40) + 40));
}

static void failing_on_data(windrow_session* session) {
  static int64_t values[2][512];
  for (size_t i = 0; i < 2; ++i) {
    windrow_tensor input = {.struct_size = sizeof input};
    EXPECT(windrow_get_input(session, i, &input) == 0);
    EXPECT(windrow_set_input(session, i, input.type, values[i], input.bytes) == 0);
  }
  values[1][0] = 1000;
  REFUSED_AS(WINDROW_BAD_DATA, windrow_run(session), "GATHER_ND");
  values[1][0] = 0;
  EXPECT(windrow_run(session) == 0);
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  EXPECT(*windrow_message() == '\0' && strchr(windrow_version(), '.'));
  loading(argv[1], argv[2]);
  null_handles();
  windrow_session* session = open_session(argv[1]);
  describing(session);
  binding(session);
  windrow_session_free(session);
  session = open_session(argv[3]);
  failing_on_data(session);
  windrow_session_free(session);
  return failures != 0;
}
