/* For a port to define. Both are optional, and windrow calls only the first. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef WINDROW_TFLM_PLAIN_DEBUG_LOG
void DebugLog(const char* text);
#else
void DebugLog(const char* format, va_list arguments);
#endif
int DebugVsnprintf(char* buffer, size_t size, const char* format, va_list arguments);

#ifdef __cplusplus
}
#endif
