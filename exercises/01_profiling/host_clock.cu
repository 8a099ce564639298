// Fix: a timer that finds every kernel equally fast.
//
// launch() queues some work on the GPU, and now() reads the host's clock in
// milliseconds. time_ms should return the mean time of `repeats` launches and
// of nothing else, but it reports a few microseconds however large the kernel.
// Two lines are missing. Keep to the host's clock.

double time_ms(void (*launch)(), double (*now)(), int repeats) {
  launch();  // a warm-up

  double start = now();
  for (int i = 0; i < repeats; ++i) launch();
  double stop = now();

  return (stop - start) / repeats;
}
