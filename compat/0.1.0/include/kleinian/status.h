/* What a call returns. The numbers never change. */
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

typedef enum kln_status {
    KLN_OK = 0,

    /* The input was refused. */
    KLN_ERR_ARGUMENT = 1,      /* a null pointer, or a value that the call does not define */
    KLN_ERR_BUFFER = 2,        /* the output buffer is too small */
    KLN_ERR_SCALAR_LENGTH = 3, /* the scalar has more bytes than a field element */
    KLN_ERR_POINT_LENGTH = 4,  /* the encoding has the wrong length for its form and curve */
    KLN_ERR_POINT_FORMAT = 5,  /* the first byte is no SEC 1 form, or contradicts the point */
    KLN_ERR_RANGE = 6,         /* a coordinate has more than m bits */
    KLN_ERR_OFF_CURVE = 7,
    KLN_ERR_SUBGROUP = 8, /* on the curve, but not of order n */
    KLN_ERR_INFINITY = 9, /* the point at infinity, where a finite point is needed */

    /* The engine cannot do what was asked. */
    KLN_ERR_METHOD = 16,         /* it has no such method for this curve and operation */
    KLN_ERR_CURVE_MISMATCH = 17, /* it was built for another curve */
    KLN_ERR_UNSUPPORTED = 18,    /* it, or this curve, lacks the operation */
    KLN_ERR_BACKEND = 19,        /* KLEINIAN_BACKEND names no back end that runs here */

    /* Protocols. */
    KLN_ERR_KEY = 32,              /* the private key is not in 1 .. n-1 */
    KLN_ERR_SIGNATURE = 33,        /* well formed, but wrong */
    KLN_ERR_SIGNATURE_FORMAT = 34, /* malformed, or r or s is not in 1 .. n-1 */
    KLN_ERR_RANDOM = 35,           /* the source of randomness failed */
    KLN_ERR_HASH = 36,             /* unknown hash, or a digest of the wrong length */
    KLN_ERR_KEY_MISMATCH = 37,     /* the public key does not belong to the private key */

    /* The device failed. Every status from 64 on is of this kind. */
    KLN_ERR_TIMEOUT = 64,
    KLN_ERR_TRANSPORT = 65, /* the link could not be opened, or broke */
    KLN_ERR_NO_DEVICE = 66, /* what answers is not a Kleinian core */
    KLN_ERR_VERSION = 67,   /* the core's register map is not one that this driver knows */
    KLN_ERR_QUEUE_FULL = 68,
    KLN_ERR_FAULT = 69, /* the result failed its own check */
    KLN_ERR_ABORTED = 70,
    KLN_ERR_DEVICE = 71, /* an answer that the register map does not allow */
    KLN_ERR_BUSY = 72,   /* in use by another program, or by requests not yet collected */
} kln_status;

/* A short phrase in English; never NULL. */
KLN_API const char *kln_status_string(kln_status status);

#endif
