#include <rocmkit.h>

#include "sigmoid.h"

RK_KERNEL swish(const float *x, float *y, unsigned count) {
    unsigned i = rk::block_id() * rk::block_size() + rk::thread_id();
    if (i < count) y[i] = x[i] * sigmoid(x[i]);
}
