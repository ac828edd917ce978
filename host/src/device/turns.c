/* Turns at a device: among the threads and processes of Linux, or else by a bare flag. */
#if __STDC_HOSTED__ && defined(__linux__)
#define WITH_THREADS 1
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#endif

#include "turns.h"

#include "driver.h"

#ifdef WITH_THREADS

#include <pthread.h>
#include <time.h>

enum { OWNER_PATIENCE_MS = 3000, MAX_DEBTS = 64 };

/* Threads and set-ups draw their numbers from one counter. So a comparison tells whether a thread
 * or a device dates from before the last fork, with no list of either. */
typedef struct __attribute__((may_alias)) turns {
    uint32_t set_up;  /* the number of this set-up */
    uint32_t caller;  /* the thread that is in the driver, or 0 */
    uint32_t owner;   /* the thread whose requests are pending, if any are */
    uint32_t left_at; /* when the last call returned, in milliseconds */
} turns;
_Static_assert(sizeof(turns) <= sizeof((kln_device *)0)->reserved, "a device cannot grow");

/* One lock serves all devices, since a device has no call that would destroy its own. It guards
 * the numbers here, and is never held while a transport works. */
static pthread_mutex_t lock;
static pthread_cond_t call_ended;
static uint32_t last_number, last_before_fork;
static _Thread_local uint32_t this_thread;
static _Thread_local uint32_t last_at_submit; /* last_number at this thread's latest submit */
static _Thread_local bool submit_in_vain;     /* it found no turn, or came before a fork */

/* A thread whose requests another has aborted or adopted may still come to collect them, and must
 * not be given a third thread's. It may also never come, so a new debt replaces the oldest. */
typedef struct debt {
    uint32_t set_up, thread, collects;
} debt;
static debt debts[MAX_DEBTS];
static unsigned oldest_debt;

/* A thread that was cancelled in its turn, or while it waited for one, would block all others. */
static _Thread_local int cancel_holds, cancel_state;

static void hold_off_cancellation(void) {
    if (!cancel_holds++)
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
}

static void allow_cancellation(void) {
    if (!--cancel_holds)
        pthread_setcancelstate(cancel_state, NULL);
}

/* In the child of a fork, the lock may be held by a thread that is gone. */
static void start_process(void) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&call_ended, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&lock, NULL);
    last_before_fork = last_number;
    this_thread = 0;
    submit_in_vain = last_at_submit != 0;
}

static void start_once(void) {
    start_process();
    pthread_atfork(NULL, NULL, start_process);
}

static turns *lock_turns(const kln_device *device) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    pthread_mutex_lock(&lock);
    if (!this_thread)
        this_thread = ++last_number;
    return (turns *)device->reserved;
}

static uint32_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000 + (uint32_t)(now.tv_nsec / 1000000);
}

static bool inherited(const turns *state) {
    return state->set_up <= last_before_fork;
}

static void await_other_caller(const turns *state) {
    while (state->caller > last_before_fork && state->caller != this_thread)
        pthread_cond_wait(&call_ended, &lock);
}

static bool held_by_another(const kln_device *device, const turns *state) {
    return !inherited(state) && kln_queue_pending(device) && state->owner != this_thread;
}

static debt *debt_to(uint32_t thread, const turns *state) {
    for (debt *entry = debts; entry < debts + MAX_DEBTS; entry++)
        if (entry->thread == thread && entry->set_up == state->set_up)
            return entry;
    return NULL;
}

/* The pending requests are about to be aborted or adopted by this thread. */
static void take_over(const kln_device *device, const turns *state) {
    if (!held_by_another(device, state))
        return;
    debt *entry = debt_to(state->owner, state);
    if (!entry) {
        entry = &debts[oldest_debt++ % MAX_DEBTS];
        *entry = (debt){state->set_up, state->owner, 0};
    }
    entry->collects += (uint32_t)kln_queue_pending(device);
}

/* False if the owner has made no call for too long: it may be gone, or waiting for this thread. */
static bool await_empty_queue(const kln_device *device, const turns *state) {
    for (uint32_t arrived = now_ms(); held_by_another(device, state); await_other_caller(state)) {
        uint32_t now = now_ms();
        if (now - arrived >= OWNER_PATIENCE_MS && now - state->left_at >= OWNER_PATIENCE_MS)
            return false;
        struct timespec next_look;
        clock_gettime(CLOCK_MONOTONIC, &next_look);
        next_look.tv_sec++;
        pthread_cond_timedwait(&call_ended, &lock, &next_look);
    }
    return true;
}

static kln_status admit(const kln_device *device, turns *state, kln_purpose purpose) {
    await_other_caller(state);
    if (state->caller == this_thread)
        return KLN_ERR_BUSY;
    debt *entry = debt_to(this_thread, state);
    bool owed = entry && entry->collects;
    /* A thread that has no request, and can expect no result, can only mean the owner's. */
    bool shut_out = held_by_another(device, state) && (owed || submit_in_vain);
    switch (purpose) {
    case KLN_TO_LOOK:
        return shut_out ? KLN_ERR_BUSY : KLN_OK;
    case KLN_TO_COLLECT:
        if (owed && (shut_out || !kln_queue_pending(device)))
            entry->collects--; /* paid with an error */
        return shut_out ? KLN_ERR_ARGUMENT : KLN_OK;
    case KLN_TO_ABORT:
    case KLN_TO_ADOPT:
        if (shut_out && purpose == KLN_TO_ABORT)
            return KLN_ERR_BUSY;
        if (owed)
            entry->collects = 0;
        submit_in_vain = false;
        take_over(device, state);
        break;
    case KLN_TO_SUBMIT:
        last_at_submit = last_number;
        submit_in_vain = !await_empty_queue(device, state);
        if (submit_in_vain)
            return KLN_ERR_BUSY;
        break;
    case KLN_TO_RUN:
        if (!await_empty_queue(device, state))
            return KLN_ERR_BUSY;
    }
    state->owner = this_thread;
    return KLN_OK;
}

/* What the parent had pending stays the parent's. */
static kln_status reconnect(kln_device *device, kln_purpose purpose) {
    device->queued = device->lost = 0;
    device->needs_abort = false;
    const kln_device_ops *ops = kln_ops_of(device);
    kln_status status = ops->reconnect ? ops->reconnect(device) : KLN_ERR_FORKED;
    if (status) {
        kln_turn_end(device);
        return status;
    }
    turns *state = lock_turns(device);
    state->set_up = ++last_number;
    if (purpose == KLN_TO_SUBMIT)
        last_at_submit = last_number;
    pthread_mutex_unlock(&lock);
    return KLN_OK;
}

void kln_turns_set_up(kln_device *device) {
    turns *state = lock_turns(device);
    state->set_up = ++last_number;
    pthread_mutex_unlock(&lock);
}

kln_status kln_turn_begin(kln_device *device, kln_purpose purpose) {
    hold_off_cancellation();
    turns *state = lock_turns(device);
    kln_status status = admit(device, state, purpose);
    if (!status)
        state->caller = this_thread;
    bool must_reconnect = !status && inherited(state);
    pthread_mutex_unlock(&lock);
    if (status)
        allow_cancellation();
    return must_reconnect ? reconnect(device, purpose) : status;
}

void kln_turn_end(kln_device *device) {
    turns *state = lock_turns(device);
    state->caller = 0;
    state->left_at = now_ms();
    pthread_cond_broadcast(&call_ended);
    pthread_mutex_unlock(&lock);
    allow_cancellation();
}

/* Programs decide by this count whether to collect. A thread that submits must not be led to take
 * another's result, so it sees only its own requests. One that has not submitted may be there to
 * drain the queue, or be about to submit "while there is room": it sees them all, but never a full
 * queue. */
static size_t pending_as_seen(const kln_device *device, const turns *state) {
    size_t pending = kln_queue_pending(device);
    if (state->owner == this_thread)
        return pending;
    if (!held_by_another(device, state) || last_at_submit >= state->set_up)
        return 0;
    return pending < device->info.depth ? pending : device->info.depth - 1;
}

size_t kln_turn_pending(const kln_device *device) {
    hold_off_cancellation();
    const turns *state = lock_turns(device);
    await_other_caller(state);
    size_t pending = pending_as_seen(device, state);
    pthread_mutex_unlock(&lock);
    allow_cancellation();
    return pending;
}

#else

/* Without an operating system nobody can wait, so a second caller is refused. */

#if __GCC_ATOMIC_POINTER_LOCK_FREE == 2
static uintptr_t exchange(volatile uintptr_t *flag, uintptr_t value) {
    return __atomic_exchange_n(flag, value, __ATOMIC_ACQ_REL);
}
#else
/* Enough against an interrupt handler, whose call ends before this one goes on. */
static uintptr_t exchange(volatile uintptr_t *flag, uintptr_t value) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    uintptr_t old = *flag;
    *flag = value;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return old;
}
#endif

void kln_turns_set_up(kln_device *device) {
    (void)device;
}

kln_status kln_turn_begin(kln_device *device, kln_purpose purpose) {
    (void)purpose;
    return exchange(device->reserved, 1) ? KLN_ERR_BUSY : KLN_OK;
}

void kln_turn_end(kln_device *device) {
    exchange(device->reserved, 0);
}

size_t kln_turn_pending(const kln_device *device) {
    return kln_queue_pending(device);
}

#endif
