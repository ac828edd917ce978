/* The frames of the serial protocol, which docs/integrating/boards.md describes. Time and length do
 * not depend on the data words. */
#ifndef KLN_DEVICE_FRAME_H
#define KLN_DEVICE_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    KLN_FRAME_WORDS = 16,
    KLN_GROUP_BYTES = 5,
    KLN_FRAME_BYTES = (KLN_FRAME_WORDS + 2) * KLN_GROUP_BYTES,
};

/* `count` is 1 to KLN_FRAME_WORDS. */
uint32_t kln_frame_header(uint8_t sequence, bool write, uint32_t offset, size_t count);

/* Returns the length of the frame. */
size_t kln_frame_encode(uint8_t frame[KLN_FRAME_BYTES], uint32_t header, const uint32_t *words,
                        size_t count);

/* Looks in a stream of bytes for the frame that has one header and one number of words. */
typedef struct kln_frame_parser {
    uint32_t header;
    size_t count;
    size_t length; /* of the frame so far; 0 outside a frame */
    uint8_t frame[KLN_FRAME_BYTES];
} kln_frame_parser;

typedef enum kln_frame_event {
    KLN_FRAME_NOTHING,
    KLN_FRAME_FOUND,
    KLN_FRAME_DAMAGED, /* the right header, and a wrong CRC or padding */
} kln_frame_event;

void kln_frame_expect(kln_frame_parser *parser, uint32_t header, size_t count);

/* `words` is written only with KLN_FRAME_FOUND. */
kln_frame_event kln_frame_parse(kln_frame_parser *parser, uint8_t byte, uint32_t *words);

#endif
