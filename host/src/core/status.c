#include <kleinian/status.h>

#define PHRASE(name, number, phrase)                                                               \
    case name:                                                                                     \
        return phrase;

const char *kln_status_string(kln_status status) {
    switch (status) { KLN_FOR_EACH_STATUS(PHRASE) }
    return "unknown status";
}
