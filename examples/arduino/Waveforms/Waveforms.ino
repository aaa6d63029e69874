// Plays a square wave to a small network, and prints how sure it is of the shape.
// For a model of your own: windrow embed my_model.tflite > my_model.h
#include <Windrow.h>

#include "waveforms_int8.h"

windrow::StaticModel<waveforms_int8_tflite> model;

void setup() { Serial.begin(115200); }

void loop() {
  int8_t samples[128];
  int8_t scores[5];  // Sine, square, triangle, sawtooth and noise.
  for (int i = 0; i < 128; ++i) samples[i] = i % 32 < 16 ? 100 : -100;

  model(samples, scores);

  Serial.print("square: ");
  Serial.print((scores[1] + 128) * 100 / 256);
  Serial.println("%");
  delay(1000);
}
