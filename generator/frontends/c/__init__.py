"""C, C++, CUDA and Objective-C, read by syntax."""
