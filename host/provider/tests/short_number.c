/* keys.c as a big-endian processor compiles it, with a default provider that writes a number in
 * fewer bytes than it was offered. It succeeds if the number keeps its value. */
#include <string.h>

#include <openssl/params.h>

#undef __BYTE_ORDER__
#define __BYTE_ORDER__ __ORDER_BIG_ENDIAN__
#include "../keys.c"

builtin_functions builtin;

static int give_two_bytes(void *key, OSSL_PARAM params[]) {
    (void)key;
    memcpy(params->data, "\x12\x34", params->return_size = 2);
    return 1;
}

int main(void) {
    builtin.keymgmt_get_params = give_two_bytes;
    key_object key = {.material.curve = kln_curve_by_name("K-163")};
    uint8_t number[21], expected[21] = {[19] = 0x12, 0x34};
    memset(number, 0xff, sizeof number);
    return !read_number(&key, "priv", number) || memcmp(number, expected, sizeof number);
}
