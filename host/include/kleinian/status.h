/* What a call returns, and the marks on a call's declaration. */
#ifndef KLEINIAN_STATUS_H
#define KLEINIAN_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define KLN_API extern "C" __attribute__((visibility("default")))
#else
#define KLN_API __attribute__((visibility("default")))
#endif

/* Marks a call whose status is its answer, such as a verification: the compiler warns if that is
 * dropped. A program that means to drop it, such as a benchmark, builds with -DKLN_VERDICT=. */
#ifndef KLN_VERDICT
#define KLN_VERDICT __attribute__((warn_unused_result))
#endif

/* Each status with its number, which never changes, and its kln_status_string. */
#define KLN_FOR_EACH_STATUS(X)                                                                     \
    X(KLN_OK, 0, "success")                                                                        \
    /* The input was refused. */                                                                   \
    X(KLN_ERR_ARGUMENT, 1, "an argument is null or undefined")                                     \
    X(KLN_ERR_BUFFER, 2, "the output buffer is too small")                                         \
    X(KLN_ERR_SCALAR_LENGTH, 3, "the scalar is longer than a field element")                       \
    X(KLN_ERR_POINT_LENGTH, 4, "the point has the wrong length for this curve")                    \
    X(KLN_ERR_POINT_FORMAT, 5, "the point's first byte is not its SEC 1 form")                     \
    X(KLN_ERR_RANGE, 6, "a coordinate is out of the field's range")                                \
    X(KLN_ERR_OFF_CURVE, 7, "the point is not on the curve")                                       \
    X(KLN_ERR_SUBGROUP, 8, "the point is not in the subgroup of prime order")                      \
    X(KLN_ERR_INFINITY, 9, "the point is at infinity")                                             \
    /* The engine cannot do what was asked. */                                                     \
    X(KLN_ERR_METHOD, 16, "the engine has no such method")                                         \
    X(KLN_ERR_CURVE_MISMATCH, 17, "the engine was built for another curve")                        \
    X(KLN_ERR_UNSUPPORTED, 18, "the operation is not supported")                                   \
    X(KLN_ERR_BACKEND, 19, "KLEINIAN_BACKEND names no back end that runs on this processor")       \
    X(KLN_ERR_NO_SLOTS, 20, "the engine has no key slots")                                         \
    /* Protocols. */                                                                               \
    X(KLN_ERR_KEY, 32, "the private key is out of range")                                          \
    X(KLN_ERR_SIGNATURE, 33, "the signature is wrong")                                             \
    X(KLN_ERR_SIGNATURE_FORMAT, 34, "the signature is malformed")                                  \
    X(KLN_ERR_RANDOM, 35, "the source of randomness failed")                                       \
    X(KLN_ERR_HASH, 36, "the hash is unknown, or the digest has the wrong length")                 \
    X(KLN_ERR_KEY_MISMATCH, 37, "the public key does not belong to the private key")               \
    /* Zigbee. */                                                                                  \
    X(KLN_ERR_CERTIFICATE_LENGTH, 40, "a certificate must have 48 or 74 bytes")                    \
    X(KLN_ERR_CERTIFICATE_FORMAT, 41, "the certificate's type, curve or hash is not suite 2's")    \
    X(KLN_ERR_SUITE, 42, "the certificate or the curve is of another suite")                       \
    X(KLN_ERR_ISSUER, 43, "the certificate is from another issuer")                                \
    X(KLN_ERR_SUBJECT, 44, "the certificate's subject is not its sender")                          \
    X(KLN_ERR_KEY_USAGE, 45, "the certificate's key usage does not allow this")                    \
    X(KLN_ERR_MAC, 46, "the peer's MAC is wrong")                                                  \
    X(KLN_ERR_STEP, 47, "the exchange has ended, or is at another step")                           \
    X(KLN_ERR_AES, 48, "AES is missing, or failed")                                                \
    X(KLN_ERR_TOO_LONG, 49, "the message is too long for its hash")                                \
    X(KLN_ERR_OWN_CERTIFICATE, 50, "the peer has sent this side's own certificate")                \
    /* Key slots. */                                                                               \
    X(KLN_ERR_SLOT_NUMBER, 56, "the core has no slot with this number")                            \
    X(KLN_ERR_SLOT_EMPTY, 57, "the slot is empty")                                                 \
    X(KLN_ERR_SLOT_LOCKED, 58, "the slot is locked until the core is reset")                       \
    X(KLN_ERR_SLOT_USE, 59, "the slot's key is not for this use")                                  \
    X(KLN_ERR_SLOT_CHANGED, 60, "the slot now holds another key")                                  \
    X(KLN_ERR_SLOTS_FULL, 61, "no slot is empty, and the ephemeral key needs one")                 \
    X(KLN_ERR_NO_ENTROPY, 62, "the core has no entropy")                                           \
    X(KLN_ERR_DETERMINISTIC, 63, "a hardened core makes only randomized signatures")               \
    /* The device failed. Every status from 64 on is of this kind. */                              \
    X(KLN_ERR_TIMEOUT, 64, "the device did not answer in time")                                    \
    X(KLN_ERR_TRANSPORT, 65, "the link to the device failed")                                      \
    X(KLN_ERR_NO_DEVICE, 66, "the device is not a Kleinian core")                                  \
    X(KLN_ERR_VERSION, 67, "the core's version is not supported")                                  \
    X(KLN_ERR_QUEUE_FULL, 68, "the device's queue is full")                                        \
    X(KLN_ERR_FAULT, 69, "the result failed its own check")                                        \
    X(KLN_ERR_ABORTED, 70, "the request was aborted")                                              \
    X(KLN_ERR_DEVICE, 71, "the device gave an impossible answer")                                  \
    X(KLN_ERR_BUSY, 72, "the device is in use")                                                    \
    X(KLN_ERR_FORKED, 73, "the device was set up before a fork, and belongs to the parent")        \
    X(KLN_ERR_EMPTY_ROM, 74, "the core's ROM is empty: the FPGA tools did not load it")            \
    X(KLN_ERR_PACKET, 76, "the core found a request's packet malformed")

#define KLN_STATUS_ENUMERATOR(name, number, phrase) name = number,
typedef enum kln_status { KLN_FOR_EACH_STATUS(KLN_STATUS_ENUMERATOR) } kln_status;
#undef KLN_STATUS_ENUMERATOR

/* A short phrase in English; never NULL. */
KLN_API const char *kln_status_string(kln_status status);

#endif
