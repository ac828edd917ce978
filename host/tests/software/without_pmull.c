/* Prints the back ends of an AArch64 processor that reports no optional feature. */
#include <sys/auxv.h>

#include "program.h"

unsigned long getauxval(unsigned long type) {
    (void)type;
    return 0;
}

int main(void) {
    for (size_t i = 0; kln_backend_at(i); i++)
        puts(kln_engine_name(kln_backend_at(i)));
    puts(kln_engine_name(kln_software()));
    return 0;
}
