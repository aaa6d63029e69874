/* Plays a square wave to a model, through the shared library.
 *
 *   cc host.c $(pkg-config --cflags --libs windrow-c) && ./a.out waveforms_int8.tflite */
#include <stdio.h>
#include <windrow/windrow.h>

int main(int argc, char** argv) {
  int8_t samples[128], scores[5];
  for (int i = 0; i < 128; ++i) samples[i] = i % 32 < 16 ? 100 : -100;

  windrow_model* model = NULL;
  windrow_session* session = NULL;
  const int failed = windrow_model_open(argv[argc - 1], NULL, &model) ||
                     windrow_session_create(model, 1, &session) ||
                     windrow_set_input(session, 0, WINDROW_INT8, samples, sizeof samples) ||
                     windrow_set_output(session, 0, WINDROW_INT8, scores, sizeof scores) ||
                     windrow_run(session);
  if (failed) fprintf(stderr, "%s\n", windrow_message());
  windrow_session_free(session);
  windrow_model_free(model);

  if (!failed) printf("square: %d%%\n", (scores[1] + 128) * 100 / 256);
  return failed;
}
