/* ECDH and ECDSA verification for many requests in one call, as kln_mul_batch does for kP.
 *
 * each[i] receives the status that the single call would give request i, and the call returns the
 * first failure. A request that fails spoils no other. `each` may be NULL. An output that overlaps
 * an input or another output gives KLN_ERR_ARGUMENT, and nothing is written. */
#ifndef KLEINIAN_BATCH_H
#define KLEINIAN_BATCH_H

#include "device.h"

/* A flag beside those of kln_ecdh: `d` is one key, for every peer. */
enum { KLN_ECDH_ONE_KEY = 4 };

/* Key i is at d + i * d_len. The secrets follow one another, each as kln_ecdh writes it, and *len
 * is the size of them all. The place of a request that fails is left as it was. */
KLN_API kln_status kln_ecdh_batch(kln_engine *engine, const kln_curve *curve, uint8_t *secrets,
                                  size_t *len, kln_status *each, const uint8_t *d, size_t d_len,
                                  const kln_point *peers, size_t count, unsigned flags);

/* Signature i is at signatures + i * len, and its digest at digests + i * digest_len. Each gets a
 * verdict of its own; KLN_OK only if all are right. */
KLN_API KLN_VERDICT kln_status kln_ecdsa_verify_batch(kln_engine *engine, const kln_curve *curve,
                                                      kln_status *each, const uint8_t *signatures,
                                                      size_t len, const kln_point *public_keys,
                                                      const uint8_t *digests, size_t digest_len,
                                                      size_t count);

/* kln_ecdsa_verify on a core, in two halves, so that a program can keep the queue full. They follow
 * the rules of kln_device_submit_mul and kln_device_collect, and may be mixed with those.
 *
 * KLN_OK from the submit only says that the request is queued. The collect waits for the oldest
 * request, takes its signature again, and gives the verdict. `timing` may be NULL. */
KLN_API KLN_VERDICT kln_status kln_ecdsa_verify_submit(kln_device *device, const kln_curve *curve,
                                                       const uint8_t *signature, size_t len,
                                                       const kln_point *public_key,
                                                       const uint8_t *digest, size_t digest_len);
KLN_API KLN_VERDICT kln_status kln_ecdsa_verify_collect(kln_device *device, const kln_curve *curve,
                                                        kln_timing *timing,
                                                        const uint8_t *signature, size_t len);

#endif
