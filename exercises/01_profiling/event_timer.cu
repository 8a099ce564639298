// Write: a kernel timer that uses CUDA events.
//
// launch() queues some work on the default stream and returns at once. Call it
// once to warm up, untimed, and then `repeats` times more. Return the mean time
// that one of those took on the GPU, in milliseconds. Do not make the host wait
// between the timed launches.

float time_ms(void (*launch)(), int repeats) {
  // TODO: warm up, put two events round the timed launches, and read them.
  return 0;
}
