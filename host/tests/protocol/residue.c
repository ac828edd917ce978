/* Works on a stack of its own, and then prints that stack. The task is "exchange", "sign", or
 * "abandon", which starts a Zigbee exchange and does not wipe it. The values below follow in hex.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <kleinian.h>

#define CHECK(call) ((call) == KLN_OK ? (void)0 : (fputs(#call " failed", stderr), exit(2)))

enum { CA, CERTIFICATE, KEY, EPHEMERAL, PEER_CERTIFICATE, PEER_DATA, PEER_MAC, VALUES };
static uint8_t values[VALUES][KLN_ZIGBEE_MAX_CERTIFICATE_BYTES];
static size_t lengths[VALUES];
#define VALUE(name) values[name], lengths[name]

__attribute__((noinline)) static void *work(void *task) {
    static uint8_t out[KLN_MAX_SIGNATURE_BYTES];
    const kln_curve *curve = kln_zigbee_curve(lengths[CERTIFICATE] == 48 ? 1 : 2);
    const kln_zigbee_identity identity = {
        kln_system_aes(), VALUE(CERTIFICATE), VALUE(CA), NULL, VALUE(KEY), NULL, NULL};
    kln_zigbee_exchange exchange;
    size_t len = sizeof out;
    if (!strcmp(task, "sign")) {
        CHECK(kln_ecdsa_sign(kln_software(), curve, out, &len, VALUE(KEY), VALUE(PEER_MAC),
                             kln_sha256()));
        return NULL;
    }
    CHECK(kln_zigbee_start_with_key(kln_software(), curve, &exchange, out, &len,
                                    KLN_ZIGBEE_INITIATOR, &identity, VALUE(EPHEMERAL)));
    if (!strcmp(task, "abandon"))
        return NULL;
    CHECK(kln_zigbee_receive(kln_software(), curve, &exchange, out, VALUE(PEER_CERTIFICATE),
                             VALUE(PEER_DATA), NULL));
    CHECK(kln_zigbee_confirm(&exchange, out, VALUE(PEER_MAC)));
    return NULL;
}

/* The thread's exit then overwrites only this room, and not what the work has left below it. */
static void *work_further_down(void *task) {
    volatile uint8_t room[1 << 15];
    room[0] = !work(task);
    return room[0] ? NULL : task;
}

int main(int argc, char **argv) {
    static _Alignas(4096) uint8_t stack[1 << 18];
    for (int i = 0; i + 2 < argc && i < VALUES; i++)
        for (const char *hex = argv[i + 2]; *hex; hex += 2)
            sscanf(hex, "%2hhx", &values[i][lengths[i]++]);
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof stack) ||
        pthread_create(&thread, &attributes, work_further_down, argv[1]) ||
        pthread_join(thread, NULL))
        return 2;
    for (size_t i = 0; i < sizeof stack; i++)
        printf("%02x", stack[i]);
    return 0;
}
