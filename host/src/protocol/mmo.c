/* AES-MMO, the hash of the Zigbee specification's annex B.6: a Matyas-Meyer-Oseas chain, in which
 * the state is the key that encrypts the next block. */
#include <kleinian/zigbee.h>

#include "common.h"

/* The padding ends with the length in bits: as 16 bits, or else as 32 and then 16 zeros. */
#define LONG_MESSAGE_BYTES (1u << 13)
#define MAX_MESSAGE_BYTES ((1u << 29) - 1)

static void absorb(kln_mmo *mmo, uint8_t byte) {
    mmo->block[mmo->length++ % KLN_AES_BYTES] = byte;
    if (mmo->length % KLN_AES_BYTES || mmo->status)
        return;
    uint8_t encrypted[KLN_AES_BYTES];
    if (!mmo->aes->encrypt(mmo->aes->context, encrypted, mmo->state, mmo->block))
        mmo->status = KLN_ERR_AES;
    for (size_t i = 0; i < KLN_AES_BYTES; i++)
        mmo->state[i] = encrypted[i] ^ mmo->block[i];
    kln_wipe(encrypted, sizeof encrypted);
}

void kln_mmo_start(kln_mmo *mmo, const kln_aes *aes) {
    if (mmo)
        *mmo = (kln_mmo){.aes = aes, .status = aes && aes->encrypt ? KLN_OK : KLN_ERR_AES};
}

void kln_mmo_update(kln_mmo *mmo, const uint8_t *data, size_t len) {
    if (!mmo || mmo->status)
        return;
    if (!mmo->aes || (len && !data))
        mmo->status = KLN_ERR_ARGUMENT;
    else if (len > MAX_MESSAGE_BYTES - mmo->length)
        mmo->status = KLN_ERR_TOO_LONG;
    while (!mmo->status && len--)
        absorb(mmo, *data++);
}

static void pad(kln_mmo *mmo) {
    bool is_long = mmo->length >= LONG_MESSAGE_BYTES;
    uint32_t bits = 8 * mmo->length;
    const uint8_t ending[] = {bits >> 24, bits >> 16, bits >> 8, bits, 0, 0};
    size_t first = is_long ? 0 : 2, len = is_long ? 6 : 2;
    absorb(mmo, 0x80);
    while ((mmo->length + len) % KLN_AES_BYTES)
        absorb(mmo, 0);
    for (size_t i = 0; i < len; i++)
        absorb(mmo, ending[first + i]);
}

kln_status kln_mmo_finish(kln_mmo *mmo, uint8_t *digest) {
    if (!mmo)
        return KLN_ERR_ARGUMENT;
    if (!mmo->status && (!mmo->aes || !digest))
        mmo->status = KLN_ERR_ARGUMENT;
    pad(mmo);
    kln_status status = mmo->status;
    if (!status)
        kln_copy(digest, mmo->state, KLN_AES_BYTES);
    kln_wipe(mmo, sizeof *mmo);
    return status;
}

static bool digest_whole(void *aes, uint8_t *out, const uint8_t *data, size_t len) {
    kln_mmo mmo;
    kln_mmo_start(&mmo, aes);
    kln_mmo_update(&mmo, data, len);
    return kln_mmo_finish(&mmo, out) == KLN_OK;
}

kln_hash kln_aes_mmo(const kln_aes *aes) {
    return (kln_hash){digest_whole, (void *)aes, KLN_AES_BYTES, KLN_AES_BYTES};
}
