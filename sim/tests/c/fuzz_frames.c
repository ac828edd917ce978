/* libFuzzer target for the parser of serial replies. The input is a header, a word count, and a
 * stream of bytes, which also supplies the words of one good frame. */
#include <stdlib.h>
#include <string.h>

#include "device/hosted/frame.h"

void kln_declassify(const void *memory, size_t len);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void kln_declassify(const void *memory, size_t len) {
    (void)memory;
    (void)len;
}

static void require(bool condition) {
    if (!condition)
        abort();
}

/* Counts the frames found. Each must be the last bytes fed, exactly. */
static size_t feed(kln_frame_parser *parser, const uint8_t *bytes, size_t size, uint32_t *words) {
    size_t found = 0;
    for (size_t end = 1; end <= size; end++) {
        if (kln_frame_parse(parser, bytes[end - 1], words) != KLN_FRAME_FOUND)
            continue;
        uint8_t frame[KLN_FRAME_BYTES];
        size_t length = kln_frame_encode(frame, parser->header, words, parser->count);
        require(length <= end && !memcmp(frame, bytes + end - length, length));
        found++;
    }
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t header, sent[KLN_FRAME_WORDS] = {0};
    if (size < 7)
        return 0;
    memcpy(&header, data, sizeof header);
    size_t count = data[4] % (KLN_FRAME_WORDS + 1), place = data[5];
    uint8_t damage = data[6];
    data += 7;
    size -= 7;
    memcpy(sent, data, size < sizeof sent ? size : sizeof sent);

    /* Of the exact size, so that the sanitizer sees a word too many. */
    uint32_t *words = malloc(count * sizeof *words);
    kln_frame_parser parser;
    kln_frame_expect(&parser, header, count);
    feed(&parser, data, size, words);

    uint8_t frame[KLN_FRAME_BYTES];
    size_t length = kln_frame_encode(frame, header, sent, count);
    require(feed(&parser, frame, length, words) == 1 && !memcmp(words, sent, 4 * count));
    frame[place % length] ^= damage;
    require(feed(&parser, frame, length, words) == !damage);
    free(words);
    return 0;
}
