#include "frame.h"

#include "core/secret.h"

enum { OPENING = 0x80, SYMBOL_BITS = 7, SYMBOL_MASK = 0x7f, CRC_PADDING = 3 };

uint32_t kln_frame_header(uint8_t sequence, bool write, uint32_t offset, size_t count) {
    return (uint32_t)sequence << 24 | (uint32_t)write << 16 | (uint32_t)(count - 1) << 12 |
           (offset & 0xffc);
}

static void put_group(uint8_t *bytes, uint64_t value) {
    for (int i = KLN_GROUP_BYTES - 1; i >= 0; i--, value >>= SYMBOL_BITS)
        bytes[i] = value & SYMBOL_MASK;
}

static uint64_t get_group(const uint8_t *bytes) {
    uint64_t value = 0;
    for (int i = 0; i < KLN_GROUP_BYTES; i++)
        value = value << SYMBOL_BITS | (bytes[i] & SYMBOL_MASK);
    return value;
}

/* Bit by bit, since a table would be indexed by secrets. */
static uint64_t crc_group(const uint8_t *bytes, size_t length) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < length; i++) {
        crc ^= (uint32_t)(bytes[i] & SYMBOL_MASK) << (32 - SYMBOL_BITS);
        for (int bit = 0; bit < SYMBOL_BITS; bit++)
            crc = crc << 1 ^ ((uint32_t)kln_mask(crc >> 31) & 0x04c11db7);
    }
    return (uint64_t)crc << CRC_PADDING;
}

size_t kln_frame_encode(uint8_t frame[KLN_FRAME_BYTES], uint32_t header, const uint32_t *words,
                        size_t count) {
    size_t length = KLN_GROUP_BYTES;
    put_group(frame, header);
    for (size_t i = 0; i < count; i++, length += KLN_GROUP_BYTES)
        put_group(frame + length, words[i]);
    put_group(frame + length, crc_group(frame, length));
    frame[0] |= OPENING;
    return length + KLN_GROUP_BYTES;
}

void kln_frame_expect(kln_frame_parser *parser, uint32_t header, size_t count) {
    parser->header = header;
    parser->count = count;
    parser->length = 0;
}

kln_frame_event kln_frame_parse(kln_frame_parser *parser, uint8_t byte, uint32_t *words) {
    if (byte & OPENING)
        parser->length = 0;
    else if (!parser->length)
        return KLN_FRAME_NOTHING;
    parser->frame[parser->length++] = byte;
    if (parser->length == KLN_GROUP_BYTES && get_group(parser->frame) != parser->header)
        parser->length = 0;

    size_t checked = (parser->count + 1) * KLN_GROUP_BYTES;
    if (parser->length < checked + KLN_GROUP_BYTES)
        return KLN_FRAME_NOTHING;
    parser->length = 0;
    uint64_t flaws = get_group(parser->frame + checked) ^ crc_group(parser->frame, checked);
    for (size_t i = KLN_GROUP_BYTES; i < checked; i += KLN_GROUP_BYTES)
        flaws |= get_group(parser->frame + i) >> 32;
    bool whole = !flaws;
    kln_declassify(&whole, sizeof whole);
    if (!whole)
        return KLN_FRAME_DAMAGED;
    for (size_t i = 0; i < parser->count; i++)
        words[i] = (uint32_t)get_group(parser->frame + (i + 1) * KLN_GROUP_BYTES);
    return KLN_FRAME_FOUND;
}
