/* Gives wrong arguments to a model that gathers by its second input, and prints its first's name.
 */
#include "expect.h"
#include "gather.h"

static int says(const char* words) {
  char text[200];
  gather_message(text, sizeof text);
  return *words != '\0' ? strstr(text, words) != NULL : *text == '\0';
}

int main(void) {
  static gather_input_0 values[GATHER_INPUT_0_SIZE + 1];
  static gather_input_1 indices[GATHER_INPUT_1_SIZE];
  static gather_output_0 result[GATHER_OUTPUT_0_SIZE];
  /* Volatile, or the compiler would see the mistakes. */
  gather_input_0* volatile missing = NULL;
  gather_input_0* volatile overlapping = values;
  gather_input_0* volatile misaligned = (gather_input_0*)((char*)values + 1);
  const int shape[GATHER_INPUT_0_RANK] = GATHER_INPUT_0_SHAPE;
  char cut[4];

  EXPECT(says("") && GATHER_INPUT_0_SIZE % shape[0] == 0 && sizeof result == GATHER_OUTPUT_0_BYTES);
  EXPECT(gather_run(missing, indices, result) == GATHER_BAD_ARGUMENT && says("input 0"));
  EXPECT(gather_run(values, indices, missing) == GATHER_BAD_ARGUMENT && says("output 0"));
  EXPECT(gather_run(misaligned, indices, result) == GATHER_BAD_ARGUMENT && says("aligned"));
  EXPECT(gather_run(values, indices, overlapping) == GATHER_BAD_ARGUMENT && says("overlap"));
  indices[0] = 1000;
  EXPECT(gather_run(values, indices, result) == GATHER_BAD_DATA && says("GATHER_ND"));
  gather_message(NULL, 10);
  gather_message(cut, sizeof cut);
  EXPECT(strlen(cut) == 3);
  indices[0] = 0;
  values[0] = 7;
  EXPECT(gather_run(values, indices, result) == GATHER_OK && says("") && result[0] == 7);
  EXPECT(gather_memory_bytes() > 0);
  fputs(GATHER_INPUT_0_NAME, stdout);
  return failures != 0;
}
