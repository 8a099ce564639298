// A kernel timer. An event is a marker in the queue: the GPU notes the time as it passes.

float time_ms(void (*launch)(), int repeats) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);

  launch();  // `start` queues behind the warm-up, so there is no need to wait for it
  cudaEventRecord(start);
  for (int i = 0; i < repeats; ++i) launch();
  cudaEventRecord(stop);

  // So far everything is only queued. `stop` holds no time until the GPU has reached it.
  cudaEventSynchronize(stop);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);

  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return milliseconds / repeats;
}
