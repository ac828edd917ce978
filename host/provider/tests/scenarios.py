"""What is run with each engine, and under the sanitizers."""

import re


def everyday_commands(ours, plain, curve):
    """Every result is checked by the program without the provider."""
    ours.keygen("a", curve)
    plain("pkey -in a.key -check -noout")
    plain.keygen("b", curve)

    assert ours.derive("a", "b") == plain.derive("b", "a")
    cofactor = "-pkeyopt ecdh_cofactor_mode:1"
    assert ours.derive("a", "b", cofactor) == plain.derive("b", "a", cofactor)

    ours("dgst -sha256 -sign a.key -out ours.sig message")
    plain("dgst -sha256 -verify a.pub -signature ours.sig message")
    plain("dgst -sha512 -sign b.key -out plain.sig message")
    ours("dgst -sha512 -verify b.pub -signature plain.sig message")

    ours("req -x509 -new -key a.key -subj /CN=localhost -out a.crt")
    plain("verify -check_ss_sig -CAfile a.crt a.crt")


EVERYDAY_WORK = ["keygen", "ecdh", "ecdh", "sign", "verify", "sign"]


def handshake(server, client, curve, group, version="-tls1_2"):
    client.keygen("server", curve)
    client("req -x509 -new -key server.key -subj /CN=localhost -out server.crt")
    return connect(server, client, "server.key", f"{version} -groups {group}")


def connect(server, client, key, common):
    """One exchange under server.crt, on a loopback port that the server chooses."""
    line = f"s_server -accept 127.0.0.1:0 -naccept 1 -rev -key {key} -cert server.crt {common}"
    with server.start(line) as process:
        try:
            port = next(
                match[1] for out in process.stdout if (match := re.match(r"ACCEPT .*:(\d+)", out))
            )
            transcript = client(
                f"s_client -connect 127.0.0.1:{port} -CAfile server.crt -verify_return_error "
                f"-ign_eof {common}",
                "stressed\nCLOSE\n",
            )
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 0, errors
    assert "desserts" in transcript
    return transcript
