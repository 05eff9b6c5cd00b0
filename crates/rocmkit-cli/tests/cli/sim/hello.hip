// A first HIP program, with all that a kernel can ask of the host. Any argument makes it fail.
#include <hip/hip_runtime.h>

#include <cassert>
#include <iostream>

__managed__ int total = 12;

__global__ void hello(int threads) {
    assert(threads == 2);
    printf("Hello from thread %u of %d\n", threadIdx.x, threads);
    volatile int *share = new int(10 + 10 * threadIdx.x);
    atomicAdd(&total, *share);
    delete share;
}

int main(int words, char **) {
    std::cout << "Host first\n";
    hello<<<1, 1 + words>>>(1 + words);
    if (hipDeviceSynchronize() != hipSuccess) return 1;
    std::cout << "The total is " << total << "\n";
}
