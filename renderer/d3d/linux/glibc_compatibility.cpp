// vkd3d's static archives are built against glibc 2.38 or later, which renamed these three functions.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

extern "C" {

/// The linker is told to look for this name, so that it takes this file.
void frameproof_glibc_compatibility() {}

#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 38
// NOLINTBEGIN(bugprone-reserved-identifier)
long __isoc23_strtol(const char* text, char** end, int base) {
    return std::strtol(text, end, base);
}

unsigned long __isoc23_strtoul(const char* text, char** end, int base) {
    return std::strtoul(text, end, base);
}

int __isoc23_sscanf(const char* text, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int count = std::vsscanf(text, format, arguments);
    va_end(arguments);
    return count;
}
// NOLINTEND(bugprone-reserved-identifier)
#endif
}
