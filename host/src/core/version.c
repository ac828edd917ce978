#include <kleinian/version.h>

const char *kln_version(void) {
    return KLN_VERSION;
}
