// A Windows program that is linked to HIP's DLL. It declares what it uses, as Microsoft's headers
// are not here.
struct dim3 {
    unsigned x, y = 1, z = 1;
    dim3(unsigned x = 1) : x(x) {}
};

extern "C" {
int __hipPushCallConfiguration(dim3, dim3, unsigned long long = 0, void * = 0);
int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long long, void *);
int hipDeviceSynchronize(), hipRuntimeGetVersion(int *);
int puts(const char *), _crt_atexit(void (*)());
int atexit(void (*function)()) { return _crt_atexit(function); }
__attribute__((device)) int printf(const char *, ...);
}

__attribute__((managed)) int total = 40;

__attribute__((global)) void hello(int major) {
    printf("Hello from a kernel on HIP %d, with a long of %ld\n", major, -1L);
    total += 2;
}

int main() {
    int version;
    if (hipRuntimeGetVersion(&version)) return 1;
    puts("Host first");
    hello<<<1, 1>>>(version / 10000000);
    return hipDeviceSynchronize() ? 2 : total;
}
