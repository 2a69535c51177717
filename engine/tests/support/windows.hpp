#pragma once

// The two POSIX calls that the portable tests use. A build for Windows includes this in every test.

#include <cstdlib>

inline int setenv(const char* name, const char* value, int /*overwrite*/) { return _putenv_s(name, value); }
inline int unsetenv(const char* name) { return _putenv_s(name, ""); }
