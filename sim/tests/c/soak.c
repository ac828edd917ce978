/* soak MODEL COUNT: random requests through the driver with the queue kept full, each compared
 * with the software engine. It fails if one is lost or wrong, or if memory grows. */
#include <kleinian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { RING = 256, MEMORY_SLACK_KB = 256 };

typedef struct outcome {
    kln_status status;
    kln_point point;
} outcome;

static kln_device *device;
static const kln_curve *curve;

static bool fill(void *context, uint8_t *bytes, size_t len) {
    (void)context;
    while (len--)
        *bytes++ = (uint8_t)random();
    return true;
}

static long memory_kb(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* Each good result is the next request's point. One request in 16 has that point damaged. */
static kln_status submit_next(outcome *expected) {
    static kln_point walk = {.infinity = 1};
    const kln_point *g = kln_curve_generator(curve);
    kln_point p = walk.infinity ? *g : walk;
    uint8_t u[KLN_MAX_FIELD_BYTES], v[KLN_MAX_FIELD_BYTES];
    size_t len = kln_curve_field_bytes(curve);
    fill(NULL, u, len);
    fill(NULL, v, len);
    if (random() % 16 == 0)
        p.x[0] ^= 1u << random() % 12;

    kln_status status;
    long kind = random() % 16;
    if (kind == 0) {
        status = kln_device_submit_double_mul(device, curve, u, len, &p, v, len, g, "public");
        expected->status =
            kln_double_mul_vartime(kln_software(), curve, &expected->point, u, len, &p, v, len, g);
    } else {
        const char *method = kind == 1 ? "ladder" : kind < 8 ? "secret" : "public";
        status = kln_device_submit_mul(device, curve, u, len, &p, method);
        expected->status = kln_mul(kln_software(), curve, &expected->point, u, len, &p);
    }
    if (expected->status == KLN_OK)
        walk = expected->point;
    return status;
}

static bool collects(const outcome *expected) {
    kln_point p;
    kln_status status = kln_device_collect(device, &p, NULL);
    return status == expected->status && (status || (!memcmp(p.x, expected->point.x, sizeof p.x) &&
                                                     !memcmp(p.y, expected->point.y, sizeof p.y) &&
                                                     p.infinity == expected->point.infinity));
}

int main(int argc, char **argv) {
    char address[4096], message[4096] = "usage: soak MODEL COUNT";
    if (argc != 3 || snprintf(address, sizeof address, "sim:%s", argv[1]) < 0 ||
        kln_device_open(&device, address, message, sizeof message)) {
        fprintf(stderr, "%s\n", message);
        return 2;
    }
    static const kln_random seeded = {fill, NULL};
    static outcome ring[RING];
    const kln_device_info *info = kln_device_describe(device);
    curve = kln_curve_by_name(info->curve);
    kln_device_set_blinding(device, &seeded);

    long count = atol(argv[2]), submitted = 0, refused = 0, early_kb = 0;
    for (long collected = 0; collected < count; collected++) {
        kln_status status = KLN_OK;
        while (!status && submitted < count && submitted - collected < (long)info->depth)
            status = submit_next(&ring[submitted++ % RING]);
        if (status || !collects(&ring[collected % RING])) {
            fprintf(stderr, "request %ld was lost or wrong\n", collected);
            return 1;
        }
        refused += ring[collected % RING].status != KLN_OK;
        if (collected == count / 10)
            early_kb = memory_kb();
    }
    long late_kb = memory_kb();
    kln_device_close(device);
    printf("%ld requests right, %ld of them refusals; memory %ld kB after a tenth, %ld kB at the "
           "end\n",
           count, refused, early_kb, late_kb);
    return late_kb > early_kb + MEMORY_SLACK_KB;
}
