/* What the calls of kleinian/packet.h share. */
#ifndef KLN_DEVICE_PACKET_H
#define KLN_DEVICE_PACKET_H

#include <kleinian/packet.h>

#include "driver.h"

/* The words of a result that follow its coordinates. */
enum { ENGINE_CYCLES, SUBMITTED_AT, FINISHED_AT, TRAILER, WORDS_AFTER_THE_POINT };

/* In a coordinate, and in a scalar. */
static inline size_t words_of(const kln_curve *curve) {
    return (curve->field_bytes + 3u) / 4;
}

/* Writes the request for a job whose points fit the curve's words, and returns its length. */
size_t kln_packet_write(uint32_t *words, const kln_job *job, uint32_t command, const uint8_t *blind,
                        size_t blind_len, uint8_t tag, bool more);

/* kln_packet_unpack, for coordinates of `size` words. */
kln_status kln_packet_read(size_t size, kln_point *out, kln_timing *timing, const uint32_t *words,
                           uint8_t tag);

#endif
