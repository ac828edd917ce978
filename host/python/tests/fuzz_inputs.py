"""Coverage-guided fuzzing of the readers: fuzz_inputs.py {key,batch} [libFuzzer's arguments]

Whatever the bytes, a reader gives a value or an InputError, and a value survives a round trip.
"""

import io
import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["kleinian"], exclude=["kleinian_model"]):
    from kleinian import InputError, batch, encryption, serialization, signatures
    from kleinian.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

# The limits allow seconds of key derivation, in which there is nothing to find.
encryption.MAX_ITERATIONS = encryption.MAX_SCRYPT_WORK = 64


def key(data):
    with suppress(InputError):
        private = serialization.load_private_key(data, b"sesame")
        der = private.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
        assert serialization.load_private_key(der).private_numbers() == private.private_numbers()
    with suppress(InputError):
        public = serialization.load_public_key(data)
        pem = public.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        assert serialization.load_public_key(pem) == public
    with suppress(InputError):
        raw = signatures.signature_to_raw("K-163", data)
        assert signatures.signature_from_raw("K-163", raw) == data


def read(data):
    return batch.read_batch(io.BufferedReader(io.BytesIO(data)), 21)


def lines(data):
    items = []
    with suppress(InputError):  # an open quote ends the batch
        items.extend(read(data))
    numbers = [item.line for item in items]
    assert numbers == sorted(set(numbers))
    requests = [item[1:] for item in items if isinstance(item, batch.Request)]
    clean = "".join(f"{k:x},{(point or b'').hex()}\n" for k, point in requests)
    assert [item[1:] for item in read(clean.encode())] == requests


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], *sys.argv[2:]], {"key": key, "batch": lines}[sys.argv[1]])
    atheris.Fuzz()
