/* Cancels a thread that has to wait for its turn, and one that passes a cancellation point in its
 * turn. Exits with 0 if the device serves on. */
#include <kleinian.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static kln_device *device;
static const kln_curve *curve;
static const uint8_t k[] = {5};

static bool fill(void *context, uint8_t *out, size_t len) {
    (void)context;
    pthread_testcancel();
    memset(out, 1, len);
    return true;
}

static void *multiply_while_cancelled(void *unused) {
    kln_point product;
    pthread_cancel(pthread_self());
    kln_mul_base(kln_device_engine(device), curve, &product, k, sizeof k);
    pthread_testcancel();
    return unused;
}

int main(int count, char **arguments) {
    static const kln_random blinding = {fill, NULL};
    curve = kln_curve_by_name("K-163");
    if (count != 2 || kln_device_open(&device, arguments[1], NULL, 0))
        return 2;
    kln_device_set_blinding(device, &blinding);
    if (kln_device_submit_mul(device, curve, k, sizeof k, kln_curve_generator(curve), "secret"))
        return 3;

    pthread_t thread;
    void *end;
    kln_point product;
    pthread_create(&thread, NULL, multiply_while_cancelled, NULL);
    usleep(100000);
    kln_status collected = kln_device_collect(device, &product, NULL);
    pthread_join(thread, &end);
    kln_status next = kln_mul_base(kln_device_engine(device), curve, &product, k, sizeof k);
    return collected || next || end != PTHREAD_CANCELED;
}
