// For any Linux target, libc++ includes the host's <features.h>, which compiles only if glibc's
// headers for that target are installed.
#pragma push_macro("__linux__")
#if !__has_include(<bits/wordsize.h>)
#  undef __linux__
#endif
#include_next <__configuration/platform.h>
#pragma pop_macro("__linux__")
