// Compiles HLSL with d3dcompiler_47.dll, with the flags that wgpu uses.
// Usage: compile.exe [FILE FUNCTION TARGET]...

#include <d3dcompiler.h>
#include <stdio.h>

int main(int count, char **arguments) {
    static char source[1 << 20];
    int failures = 0;
    for (int index = 1; index + 2 < count; index += 3) {
        const char *name = arguments[index], *function = arguments[index + 1], *target = arguments[index + 2];
        FILE *file = fopen(name, "rb");
        if (!file) {
            perror(name);
            return 1;
        }
        const size_t length = fread(source, 1, sizeof source, file);
        fclose(file);

        ID3DBlob *code = NULL, *errors = NULL;
        const UINT flags = D3DCOMPILE_ENABLE_STRICTNESS;
        if (SUCCEEDED(D3DCompile(source, length, name, NULL, NULL, function, target, flags, 0, &code, &errors))) {
            printf("%s: compiled\n", function);
        } else {
            printf("%s: %s\n", function, errors ? (const char *)errors->lpVtbl->GetBufferPointer(errors) : "failed");
            failures++;
        }
    }
    return failures > 0;
}
