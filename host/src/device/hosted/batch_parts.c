/* A batch that takes several calls. The loop is that of kln_mul_batch, in driver.c. */
#include "core/batch.h"
#include "device/driver.h"

static bool is_sound(const kln_device *device, const kln_point *out, const kln_status *each,
                     const uint8_t *u, const uint8_t *v, size_t len, const kln_point *points,
                     size_t count, const kln_batch_part *part) {
    if (!device || !part || part->queue - 1 >= device->info.depth || part->answers > count)
        return false;
    const kln_array arrays[] = {{out, count, sizeof *out},
                                {each, count, sizeof *each},
                                {part->timings, part->answers, sizeof *part->timings},
                                {u, count, len},
                                {v, count, len},
                                {points == out ? NULL : points, count, sizeof *points},
                                {part, 1, sizeof *part}};
    return kln_outputs_are_apart(arrays, 3, sizeof arrays / sizeof *arrays);
}

kln_status kln_device_mul_batch(kln_device *device, const kln_curve *curve, kln_point *out,
                                kln_status *each, const uint8_t *k, size_t k_len,
                                const kln_point *points, size_t count, const char *method,
                                const kln_batch_part *part) {
    if (!is_sound(device, out, each, k, NULL, k_len, points, count, part))
        return KLN_ERR_ARGUMENT;
    return kln_batch_run(&device->engine, curve, out, each, k, k_len, NULL, 0, points, count,
                         method, points ? KLN_OP_MUL : KLN_OP_MUL_BASE, part);
}

kln_status kln_device_double_mul_batch(kln_device *device, const kln_curve *curve, kln_point *out,
                                       kln_status *each, const uint8_t *u, const uint8_t *v,
                                       size_t len, const kln_point *q, size_t count,
                                       const kln_batch_part *part) {
    if (!q || !is_sound(device, out, each, u, v, len, q, count, part))
        return KLN_ERR_ARGUMENT;
    return kln_batch_run(&device->engine, curve, out, each, u, len, v, len, q, count, "public",
                         KLN_OP_DOUBLE_MUL, part);
}
