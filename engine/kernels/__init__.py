"""What makes the mathematics fast: the compiler, SIMD, matrix products and memory layout."""
