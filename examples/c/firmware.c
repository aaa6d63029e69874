/* Plays a square wave to a model that is compiled in. It needs no heap and no C++ of its own.
 *
 *   windrow embed waveforms_int8.tflite --c waveforms */
#include "waveforms.h"

int main(void) {
  waveforms_input_0 samples[WAVEFORMS_INPUT_0_SIZE];
  waveforms_output_0 scores[WAVEFORMS_OUTPUT_0_SIZE];
  for (int i = 0; i < WAVEFORMS_INPUT_0_SIZE; ++i) samples[i] = i % 32 < 16 ? 100 : -100;

  if (waveforms_run(samples, scores) != WAVEFORMS_OK) return 1;
  const float square =
      WAVEFORMS_OUTPUT_0_SCALE * (float)(scores[1] - WAVEFORMS_OUTPUT_0_ZERO_POINT);
  return square > 0.9f ? 0 : 2;
}
