/* Multiplies, signs and verifies on the core and then in portable C. For each operation it prints
 *
 *     ENGINE OPERATION CYCLES STACK RESULT
 *
 * with the numbers in hex. */
#include <cryptoc/sha256.h>
#include <kleinian.h>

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

static bool digest_sha256(void *context, uint8_t *out, const uint8_t *data, size_t len) {
    (void)context;
    return SHA256_hash(data, len, out);
}

static const kln_random random = {fill_random, NULL};
static const kln_hash sha256 = {digest_sha256, NULL, SHA256_DIGEST_SIZE, 64};

static const kln_curve *curve;
static uint8_t d[KLN_MAX_FIELD_BYTES], digest[SHA256_DIGEST_SIZE];
static uint8_t signature[KLN_MAX_SIGNATURE_BYTES], result[KLN_MAX_POINT_BYTES];
static size_t d_len = sizeof d, signature_len = sizeof signature, result_len;
static kln_point public_key, product;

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
                          &sha256);
}

static kln_status verify(kln_engine *engine) {
    return kln_ecdsa_verify(engine, curve, signature, signature_len, &public_key, digest,
                            sizeof digest);
}

static uint32_t cycles(void) {
    uint32_t count;
    __asm__ volatile("rdcycle %0" : "=r"(count) : : "memory");
    return count;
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
    print(engine == kln_software() ? "software " : "core ");
    print(name);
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
    SHA256_hash("sample", 6, digest);
    print("key"); /* a throwaway, with which the results are checked outside */
    finish_line(d, d_len);

    run(kln_device_engine(&device));
    CORE_ON = 0;
    run(kln_software());
    print("done\n");
    __builtin_trap();
}
