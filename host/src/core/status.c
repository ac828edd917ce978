#include <kleinian/status.h>

const char *kln_status_string(kln_status status) {
    switch (status) {
    case KLN_OK:
        return "success";
    case KLN_ERR_ARGUMENT:
        return "an argument is null or undefined";
    case KLN_ERR_BUFFER:
        return "the output buffer is too small";
    case KLN_ERR_SCALAR_LENGTH:
        return "the scalar is longer than a field element";
    case KLN_ERR_POINT_LENGTH:
        return "the point has the wrong length for this curve";
    case KLN_ERR_POINT_FORMAT:
        return "the point's first byte is not its SEC 1 form";
    case KLN_ERR_RANGE:
        return "a coordinate is out of the field's range";
    case KLN_ERR_OFF_CURVE:
        return "the point is not on the curve";
    case KLN_ERR_SUBGROUP:
        return "the point is not in the subgroup of prime order";
    case KLN_ERR_INFINITY:
        return "the point is at infinity";
    case KLN_ERR_METHOD:
        return "the engine has no such method";
    case KLN_ERR_CURVE_MISMATCH:
        return "the engine was built for another curve";
    case KLN_ERR_UNSUPPORTED:
        return "the operation is not supported";
    case KLN_ERR_BACKEND:
        return "KLEINIAN_BACKEND names no back end that runs on this processor";
    case KLN_ERR_KEY:
        return "the private key is out of range";
    case KLN_ERR_SIGNATURE:
        return "the signature is wrong";
    case KLN_ERR_SIGNATURE_FORMAT:
        return "the signature is malformed";
    case KLN_ERR_RANDOM:
        return "the source of randomness failed";
    case KLN_ERR_HASH:
        return "the hash is unknown, or the digest has the wrong length";
    case KLN_ERR_KEY_MISMATCH:
        return "the public key does not belong to the private key";
    case KLN_ERR_TIMEOUT:
        return "the device did not answer in time";
    case KLN_ERR_TRANSPORT:
        return "the link to the device failed";
    case KLN_ERR_NO_DEVICE:
        return "the device is not a Kleinian core";
    case KLN_ERR_VERSION:
        return "the core's version is not supported";
    case KLN_ERR_QUEUE_FULL:
        return "the device's queue is full";
    case KLN_ERR_FAULT:
        return "the result failed its own check";
    case KLN_ERR_ABORTED:
        return "the request was aborted";
    case KLN_ERR_DEVICE:
        return "the device gave an impossible answer";
    case KLN_ERR_BUSY:
        return "the device is in use";
    }
    return "unknown status";
}
