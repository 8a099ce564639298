// REFUSED cublasXt.h
#include <cublasXt.h>

int main() {}
