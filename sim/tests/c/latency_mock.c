/* latency_mock ADDRESS: a pseudo-terminal that answers like a USB adapter's driver. The linker
 * wraps ioctl. The program succeeds as soon as low latency is asked for, with the other settings
 * kept. */
#include <kleinian.h>
#include <linux/serial.h>
#include <stdlib.h>
#include <sys/ioctl.h>

int __wrap_ioctl(int descriptor, unsigned long request, struct serial_struct *settings) {
    (void)descriptor;
    if (request == TIOCGSERIAL)
        *settings = (struct serial_struct){.flags = ASYNC_SKIP_TEST, .baud_base = 24000000};
    if (request == TIOCSSERIAL)
        exit(settings->flags != (ASYNC_SKIP_TEST | ASYNC_LOW_LATENCY) ||
             settings->baud_base != 24000000);
    return 0;
}

int main(int argc, char **argv) {
    kln_device *device;
    kln_device_open(&device, argv[argc - 1], NULL, 0);
    return 1;
}
