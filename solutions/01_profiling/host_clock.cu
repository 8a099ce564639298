// A timer on the host's clock, which knows nothing of the GPU's queue. It may be read only when
// that queue is empty, at both ends.

double time_ms(void (*launch)(), double (*now)(), int repeats) {
  launch();  // a warm-up

  cudaDeviceSynchronize();  // or what is left of the warm-up would be timed too
  double start = now();
  for (int i = 0; i < repeats; ++i) launch();
  cudaDeviceSynchronize();  // or only the queueing would be timed
  double stop = now();

  return (stop - start) / repeats;
}
