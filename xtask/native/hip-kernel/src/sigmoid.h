#pragma once

RK_DEVICE float sigmoid(float x) { return 1.0f / (1.0f + rk::exp(-x)); }
