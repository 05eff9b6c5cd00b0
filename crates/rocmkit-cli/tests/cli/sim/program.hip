// A HIP program as users write them. It needs no C++ library, to compile quickly.
#include <hip/hip_runtime_api.h>
#include <hip/hip_deprecated.h>
#include <stdio.h>
#include <string.h>

extern "C" hipError_t old_properties(hipDeviceProp_tR0000 *, int) __asm__("hipGetDeviceProperties");
extern "C" int hiprtcCreateProgram(void **, const char *, const char *, int, const char **, const char **);
extern "C" int hiprtcCompileProgram(void *, int, const char **);
extern "C" int hiprtcGetCode(void *, char *);

__attribute__((global)) void squares(int *out) {
    int i = __builtin_amdgcn_workitem_id_x();
    out[i] = i * i;
}

int main() {
    int *device, host[4], version;
    if (hipRuntimeGetVersion(&version) || hipMalloc((void **)&device, sizeof host)) return 1;
    squares<<<1, 4>>>(device);
    if (hipMemcpy(host, device, sizeof host, hipMemcpyDeviceToHost)) return 2;
    printf("HIP %d, squares %d %d %d %d\n", version / 10000000, host[0], host[1], host[2], host[3]);

    if (!hipSetDevice(99) || hipSetDevice(0)) return 3;
    printf("last error %d\n", hipGetLastError());

    hipDeviceProp_t now;
    hipDeviceProp_tR0000 old;
    if (hipGetDeviceProperties(&now, 0) || old_properties(&old, 0)) return 4;
#define SAME(field) \
    if (memcmp(&old.field, &now.field, sizeof old.field)) return puts(#field " differs"), 5;
    SAME(name) SAME(totalGlobalMem) SAME(sharedMemPerBlock) SAME(regsPerBlock) SAME(warpSize)
    SAME(maxThreadsPerBlock) SAME(maxThreadsDim) SAME(maxGridSize) SAME(clockRate) SAME(memoryClockRate)
    SAME(memoryBusWidth) SAME(totalConstMem) SAME(major) SAME(minor) SAME(multiProcessorCount)
    SAME(l2CacheSize) SAME(maxThreadsPerMultiProcessor) SAME(computeMode) SAME(clockInstructionRate)
    SAME(arch) SAME(concurrentKernels) SAME(pciDomainID) SAME(pciBusID) SAME(pciDeviceID)
    SAME(maxSharedMemoryPerMultiProcessor) SAME(isMultiGpuBoard) SAME(canMapHostMemory) SAME(gcnArchName)
    SAME(cooperativeLaunch) SAME(cooperativeMultiDeviceLaunch) SAME(memPitch) SAME(textureAlignment)
    SAME(texturePitchAlignment) SAME(ECCEnabled) SAME(isLargeBar) SAME(asicRevision) SAME(managedMemory)
    SAME(directManagedMemAccessFromHost) SAME(concurrentManagedAccess) SAME(pageableMemoryAccess)
    SAME(pageableMemoryAccessUsesHostPageTables)
    printf("gcnArch %d\n", old.gcnArch);

#if HIP_VERSION_MAJOR == 6
    // HIP 6 has hipRTC built in, so this program is not linked to that.
    static char code[1 << 20];
    const char *source = "extern \"C\" __global__ void set(int *out) { *out = 77; }";
    const char *option = "--offload-arch=gfx1151";
    void *program, *arguments[] = {&device};
    hipModule_t module;
    hipFunction_t set;
    if (hiprtcCreateProgram(&program, source, "set.hip", 0, 0, 0) || hiprtcCompileProgram(program, 1, &option) ||
        hiprtcGetCode(program, code) || hipModuleLoadData(&module, code) ||
        hipModuleGetFunction(&set, module, "set") || hipModuleLaunchKernel(set, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0) ||
        hipMemcpy(host, device, sizeof host, hipMemcpyDeviceToHost))
        return 6;
    printf("compiled %d\n", host[0]);
#endif

    // Some programs look up their functions through HIP, and many end with a reset.
    hipDriverProcAddressQueryResult found;
    hipDeviceProp_t again;
    void *function;
    if (hipGetProcAddress("hipGetDeviceProperties", &function, 600, 0, &found) || found ||
        ((decltype(&hipGetDeviceProperties))function)(&again, 0) || memcmp(&again, &now, sizeof now) ||
        !hipGetProcAddress("hipNothing", &function, 600, 0, &found) || found != HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND)
        return 7;
    hipStream_t stream;
    if (hipFuncSetCacheConfig((void *)squares, hipFuncCachePreferL1) || hipStreamCreate(&stream) ||
        hipDeviceReset() || !hipStreamQuery(stream) || !hipFree(device) || hipMalloc((void **)&device, 4))
        return 8;
}
