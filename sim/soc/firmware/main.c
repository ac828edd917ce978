/* Multiplies, signs, verifies and establishes a Zigbee link key, on the core and then in portable
 * C. A core with key slots also does so with the key in one. For each operation it prints
 *
 *     ENGINE OPERATION CYCLES STACK RESULT
 *
 * with the numbers in hex. */
#include <kleinian.h>

#include "aes.h"
#include "credentials.h"

#define CONSOLE (*(volatile uint32_t *)0x10000000)
#define RANDOM (*(volatile uint32_t *)0x10000004)
#define CORE_ON (*(volatile uint32_t *)0x10000008)
#define CORE ((volatile void *)0x20000000)

#define WATCHED_STACK_WORDS 4096
#define PAINT 0xa5c3965au

static void print(const char *text) {
    while (*text)
        CONSOLE = (uint8_t)*text++;
}

static void print_hex(const uint8_t *bytes, size_t len) {
    print(" ");
    for (size_t i = 0; i < 2 * len; i++)
        CONSOLE = (uint8_t)"0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
}

static void print_number(uint32_t value) {
    value = __builtin_bswap32(value);
    print_hex((const uint8_t *)&value, sizeof value);
}

static void check(kln_status status) {
    if (status) {
        print("failed: ");
        print(kln_status_string(status));
        __builtin_trap();
    }
}

static bool fill_random(void *context, uint8_t *out, size_t len) {
    (void)context;
    while (len--)
        *out++ = (uint8_t)RANDOM;
    return true;
}

static const kln_random random = {fill_random, NULL};

static const kln_curve *curve;
static uint8_t d[KLN_MAX_FIELD_BYTES], digest[32];
static uint8_t signature[KLN_MAX_SIGNATURE_BYTES], result[KLN_MAX_POINT_BYTES];
static size_t d_len = sizeof d, signature_len = sizeof signature, result_len;
static kln_point public_key, product;
static kln_slot_key slot_key;

static kln_status multiply(kln_engine *engine) {
    return kln_mul(engine, curve, &product, d, d_len, &public_key);
}

static kln_status multiply_vartime(kln_engine *engine) {
    return kln_mul_vartime(engine, curve, &product, d, d_len, &public_key);
}

static kln_status agree(kln_engine *engine) {
    return kln_ecdh(engine, curve, result, &result_len, d, d_len, &public_key, 0);
}

static kln_status sign(kln_engine *engine) {
    return kln_ecdsa_sign(engine, curve, signature, &signature_len, d, d_len, digest, sizeof digest,
                          kln_sha256());
}

static kln_status verify(kln_engine *engine) {
    return kln_ecdsa_verify(engine, curve, signature, signature_len, &public_key, digest,
                            sizeof digest);
}

static kln_status sign_with_slot(kln_engine *engine) {
    return kln_slot_sign(engine, curve, signature, &signature_len, &slot_key, digest,
                         sizeof digest);
}

static kln_status agree_with_slot(kln_engine *engine) {
    result_len = sizeof result;
    return kln_slot_ecdh(engine, curve, result, &result_len, &slot_key, &public_key, 0);
}

static kln_status compress(kln_engine *engine) {
    result_len = sizeof result;
    return kln_point_encode_on(engine, curve, result, &result_len, &public_key, true);
}

static uint32_t cycles(void) {
    uint32_t count;
    __asm__ volatile("rdcycle %0" : "=r"(count) : : "memory");
    return count;
}

static void print_name(const char *name, const kln_engine *engine) {
    print(engine == kln_software() ? "software " : "core ");
    print(name);
}

/* The stack is painted first, and the deepest word that changed gives its use. */
__attribute__((noinline)) static void measure(const char *name, kln_engine *engine,
                                              kln_status (*operation)(kln_engine *)) {
    volatile uint32_t *top;
    __asm__ volatile("mv %0, sp" : "=r"(top));
    volatile uint32_t *deepest = top - WATCHED_STACK_WORDS;
    for (volatile uint32_t *word = deepest; word < top; word++)
        *word = PAINT;
    uint32_t start = cycles();
    kln_status status = operation(engine);
    uint32_t elapsed = cycles() - start;
    while (*deepest == PAINT)
        deepest++;
    check(status);
    print_name(name, engine);
    print_number(elapsed);
    print_number((uint32_t)(top - deepest) * sizeof *top);
}

static void finish_line(const uint8_t *bytes, size_t len) {
    print_hex(bytes, len);
    print("\n");
}

static void print_and_clear_product(void) {
    result_len = sizeof result;
    check(kln_point_encode(curve, result, &result_len, &product, false));
    finish_line(result, result_len);
    kln_wipe(&product, sizeof product);
}

#ifdef ZIGBEE

static uint32_t aes_cycles;

static bool encrypt(void *context, uint8_t *out, const uint8_t *key, const uint8_t *block) {
    (void)context;
    aes_cycles -= cycles();
    aes_encrypt(out, key, block);
    aes_cycles += cycles();
    return true;
}

/* The peer's MAC was computed beforehand, so the ephemeral key must be the one that it expects.
 * Real firmware passes its random source instead. */
static bool replay_draw(void *context, uint8_t *out, size_t len) {
    (void)context;
    while (len--)
        out[len] = ephemeral_draw[len];
    return true;
}

static const kln_aes aes = {encrypt, NULL};
static const kln_zigbee_identity with_own_key = {
    .aes = &aes,
    .certificate = own_certificate,
    .certificate_len = sizeof own_certificate,
    .ca = ca,
    .ca_len = sizeof ca,
    .private_key = own_key,
    .private_key_len = sizeof own_key,
};
static kln_zigbee_identity identity;

/* The initiator's side. The result is its ephemeral data, its MAC and the link key. */
static kln_status establish(kln_engine *engine) {
    static const kln_random replayed = {replay_draw, NULL};
    kln_zigbee_exchange exchange;
    size_t len = sizeof result;
    check(kln_zigbee_start(engine, curve, &exchange, result, &len, KLN_ZIGBEE_INITIATOR, &identity,
                           &replayed));
    uint8_t *mac = result + len, *link_key = mac + KLN_AES_BYTES;
    check(kln_zigbee_receive(engine, curve, &exchange, mac, peer_certificate,
                             sizeof peer_certificate, peer_data, sizeof peer_data, NULL));
    result_len = len + 2 * KLN_AES_BYTES;
    return kln_zigbee_confirm(&exchange, link_key, peer_mac, sizeof peer_mac);
}

#endif

static void run(kln_engine *engine) {
    measure("kln_mul", engine, multiply);
    print_and_clear_product();
    measure("kln_mul_vartime", engine, multiply_vartime);
    print_and_clear_product();
    measure("kln_ecdh", engine, agree);
    finish_line(result, result_len);
    measure("kln_ecdsa_sign", engine, sign);
    finish_line(signature, signature_len);
    measure("kln_ecdsa_verify", engine, verify);
    digest[0] ^= 1;
    print_number(verify(engine)); /* the verdict on another digest */
    digest[0] ^= 1;
    print("\n");
    kln_wipe(signature, sizeof signature);
    measure("kln_point_encode_on", engine, compress);
    finish_line(result, result_len);
#ifdef ZIGBEE
    aes_cycles = 0;
    identity = with_own_key;
    measure("zigbee", engine, establish);
    finish_line(result, result_len);
    print_name("aes", engine);
    print_number(aes_cycles);
    print(" 0 0\n");
#endif
    kln_wipe(result, sizeof result);
}

/* The keys are loaded, so that the results can be checked outside. Real firmware would call
 * kln_slot_generate, and never see its key. */
static void run_with_slots(kln_engine *core) {
    kln_slots slots;
    check(kln_slots_describe(core, &slots));
    if (!slots.count)
        return;
    check(kln_slot_load(core, curve, &slot_key, 0, KLN_SLOT_LONG_TERM, d, d_len));
    measure("kln_slot_sign", core, sign_with_slot);
    finish_line(signature, signature_len);
    measure("kln_slot_ecdh", core, agree_with_slot);
    finish_line(result, result_len);
#ifdef ZIGBEE
    if (slots.count > 1) { /* the ephemeral key needs one too */
        check(kln_slot_load(core, curve, &slot_key, 0, KLN_SLOT_ECMQV, own_key, sizeof own_key));
        check(kln_zigbee_use_slot(&identity, &slot_key));
        measure("slot_zigbee", core, establish);
        finish_line(result, result_len);
    }
#endif
    kln_wipe(signature, sizeof signature);
    kln_wipe(result, sizeof result);
}

__attribute__((section(".start"), noreturn)) void _start(void);
void _start(void) {
    static kln_device device;
    kln_transport transport;
    kln_mmio_transport(&transport, CORE);
    check(kln_device_init(&device, &transport));
    kln_device_set_blinding(&device, &random);
    curve = kln_curve_by_name(kln_device_describe(&device)->curve);

    check(kln_keygen(kln_device_engine(&device), curve, d, &d_len, &public_key, &random));
    kln_sha256()->digest(kln_sha256()->context, digest, (const uint8_t *)"sample", 6);
    aes_prepare();
    print("key"); /* a throwaway, with which the results are checked outside */
    finish_line(d, d_len);

    run(kln_device_engine(&device));
    run_with_slots(kln_device_engine(&device));
    CORE_ON = 0;
    run(kln_software());
    print("done\n");
    __builtin_trap();
}
