/* The release that these headers belong to. A test holds it to pyproject.toml. */
#ifndef KLEINIAN_VERSION_H
#define KLEINIAN_VERSION_H

#include "status.h"

#define KLN_VERSION_MAJOR 0
#define KLN_VERSION_MINOR 2
#define KLN_VERSION_PATCH 0

#define KLN_DOTTED_(major, minor, patch) #major "." #minor "." #patch
#define KLN_DOTTED(major, minor, patch) KLN_DOTTED_(major, minor, patch)
#define KLN_VERSION KLN_DOTTED(KLN_VERSION_MAJOR, KLN_VERSION_MINOR, KLN_VERSION_PATCH)

/* KLN_VERSION of the library that was loaded, which may be newer than the program's headers. */
KLN_API const char *kln_version(void);

#endif
