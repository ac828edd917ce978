/* Firmware with its own driver for register map 1.0. It takes the address of a K-163 `fast` core,
 * of which the library only lends the bus, and prints registers.txt. */
#include <assert.h>
#include <kleinian.h>
#include <kln_registers.h>
#include <stdio.h>

#define AT(name) offsetof(kln_t, name)
#define STATUS(field) ((get(AT(status)) & KLN__STATUS__##field##_bm) >> KLN__STATUS__##field##_bp)
#define ACCESS(name) show_access(#name, AT(name))

static const kln_transport *bus;

/* A refused access shows in STATUS, so these two leave the bus's own answer aside. */
static uint32_t get(uint32_t offset) {
    uint32_t word = 0;
    bus->read(bus->context, offset, &word, 1);
    return word;
}

static void put(uint32_t offset, uint32_t word) {
    bus->write(bus->context, offset, &word, 1);
}

static void start_afresh(void) {
    put(AT(control), KLN__CONTROL__ABORT_bm);
    assert(STATUS(REFUSAL) != KLN_ERROR_NONE && STATUS(PENDING) == 0);
    put(AT(control), KLN__CONTROL__CLEAR_bm);
}

static void show_access(const char *name, uint32_t offset) {
    start_afresh();
    get(offset);
    bool readable = STATUS(REFUSAL) != KLN_ERROR_ADDRESS;
    start_afresh();
    put(offset, 0);
    bool writable = STATUS(REFUSAL) != KLN_ERROR_ADDRESS;
    printf("0x%03x %s %s%s\n", offset, name, readable ? "R" : "", writable ? "W" : "");
}

static void show_row(uint32_t offset) {
    putchar(' ');
    for (int i = 5; i >= 0; i--)
        printf("%08x", get(offset + 4 * i));
}

/* With Q = P and v = 3. DECOMPRESS takes the lowest bit of y alone. */
static void request(uint32_t command, uint32_t u, const kln_point *p) {
    start_afresh();
    for (int i = 0; i < 6; i++) {
        put(AT(request.px[i]), p->x[i]);
        put(AT(request.py[i]), command == KLN_COMMAND_DECOMPRESS ? !i : p->y[i]);
        put(AT(request.qx[i]), p->x[i]);
        put(AT(request.qy[i]), p->y[i]);
    }
    put(AT(request.blind), 0x1234567);
    put(AT(request.u), u);
    put(AT(request.v), 3);
    put(AT(request.command), command);
    for (int polls = 0; !STATUS(DONE); polls++)
        assert(polls < 100000);
    printf("command %u: error %u infinity %u", command, STATUS(ERROR), STATUS(INFINITY));
    show_row(AT(result.x));
    show_row(AT(result.y));
    putchar('\n');
    put(AT(control), KLN__CONTROL__COLLECT_bm);
    assert(STATUS(PENDING) == 0 && STATUS(REFUSAL) == KLN_ERROR_NONE);
}

int main(int argc, char **argv) {
    kln_device *device;
    assert(argc == 2 && kln_device_open(&device, argv[1], NULL, 0) == KLN_OK);
    bus = kln_device_transport(device);

    ACCESS(id), ACCESS(version), ACCESS(capabilities), ACCESS(curve);
    ACCESS(name0), ACCESS(name1), ACCESS(name2), ACCESS(name3);
    ACCESS(control), ACCESS(interrupts), ACCESS(status);
    ACCESS(result.x), ACCESS(result.y);
    ACCESS(result.engine_cycles), ACCESS(result.submitted_at), ACCESS(result.finished_at);
    ACCESS(request.px), ACCESS(request.py), ACCESS(request.qx), ACCESS(request.qy);
    ACCESS(request.blind), ACCESS(request.command), ACCESS(request.u), ACCESS(request.v);

    const kln_point *g = kln_curve_generator(kln_curve_by_name("K-163"));
    for (uint32_t command = KLN_COMMAND_LADDER; command <= KLN_COMMAND_CHECK; command++)
        if (command != KLN_COMMAND_ROWS)
            request(command, 5, g);
    request(KLN_COMMAND_LADDER, 0, g);
    request(KLN_COMMAND_CHECK, 0, &(kln_point){.x = {[5] = 8}});
    request(KLN_COMMAND_CHECK, 0, &(kln_point){.x = {1}, .y = {2}});
    request(KLN_COMMAND_CHECK, 0, &(kln_point){.y = {1}});
    kln_device_close(device);
}
