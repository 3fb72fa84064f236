/* Requests and replies. Every request gets one reply, so a process whose threads wait for nothing has no
 * message under way. Any thread may receive either kind, while it holds the lock. */
#include "access/accessor.h"
#include "meter/meter.h"
#include <sched.h>
#include <stdatomic.h>

enum { SPINS_BEFORE_YIELDING = 16 };

/* A fetch, or, if its count is 0, the log of stores that follows. */
typedef struct {
    uint64_t loop;
    uintptr_t array;
    hpf_fetch fetch;
    int thread, process;
    _Alignas(hpf_log_entry) char stores[];
} request;

typedef struct {
    uint64_t thread;
    char lines[];
} reply;

typedef struct {
    atomic_int awaited;
    hpf_buffer reply;
} mailbox;

static bool serving;
static uint64_t loop_number;
static mailbox *mailboxes; /* one for each thread */

static atomic_flag locked = ATOMIC_FLAG_INIT;
static atomic_int contenders;
/* Under the lock. */
static hpf_buffer incoming, outgoing;
static hpf_log early; /* requests of a process that has gone on to the next loop */

/* Yielding costs little when there is a core for everyone, and otherwise lets the awaited one run. */
static void pause_after(int attempts) {
    if (attempts >= SPINS_BEFORE_YIELDING)
        sched_yield();
}

static void lock(void) {
    if (!HPF_THREADS)
        return;
    contenders++;
    for (int attempts = 0; atomic_flag_test_and_set(&locked); attempts += attempts < SPINS_BEFORE_YIELDING)
        pause_after(attempts);
    contenders--;
}

static void unlock(void) {
    if (HPF_THREADS)
        atomic_flag_clear_explicit(&locked, memory_order_release);
}

/* Polling gives way to threads that have something to send. */
static bool try_lock(void) { return !HPF_THREADS || (contenders == 0 && !atomic_flag_test_and_set(&locked)); }

static void read_lines(const request *asked, char *lines) {
    const hpf_array *array = hpf_array_find((const void *)asked->array);
    const size_t size = hpf_share_size(array, hpf_process_rank());
    for (hpf_index k = 0; k < asked->fetch.count; k++) {
        const size_t start = hpf_fetch_line(&asked->fetch, k);
        hpf_share_copy(array, start, HPF_FROM_SECTION, lines + k * HPF_LINE_SIZE,
                       hpf_least(HPF_LINE_SIZE, size - start));
    }
}

static void make_stores(const hpf_buffer *stores) {
    for (const hpf_log_entry *store = NULL; (store = hpf_log_next(stores, store));) {
        const hpf_array *array = hpf_array_find((const void *)store->place);
        hpf_share_copy(array, store->place - (uintptr_t)array->address, HPF_TO_SECTION, store->bytes,
                       store->size);
    }
}

static void answer(request *asked, size_t size) {
    outgoing.count = 0;
    reply *sent = (reply *)HPF_EXTEND(&outgoing, sizeof *sent + (size_t)asked->fetch.count * HPF_LINE_SIZE);
    sent->thread = (uint64_t)asked->thread;
    if (asked->fetch.count > 0)
        read_lines(asked, sent->lines);
    else
        make_stores(&(hpf_buffer){.items = asked->stores, .count = size - sizeof *asked});
    hpf_post(HPF_CHANNEL_REPLY, asked->process, &outgoing);
}

/* Returns whether there were any. */
static bool answer_requests(void) {
    bool any = false;
    for (; hpf_take_post(HPF_CHANNEL_REQUEST, &incoming); any = true) {
        request *asked = (request *)incoming.items;
        if (asked->loop == loop_number)
            answer(asked, incoming.count);
        else
            hpf_log_append(&early, 0, 0, asked, incoming.count);
    }
    return any;
}

static void deliver_reply(void) {
    if (!hpf_take_post(HPF_CHANNEL_REPLY, &incoming))
        return;
    mailbox *box = &mailboxes[((reply *)incoming.items)->thread];
    const hpf_buffer spare = box->reply;
    box->reply = incoming;
    incoming = spare;
    box->awaited--;
}

bool hpf_service_poll(void) {
    if (!serving || !try_lock())
        return false;
    const bool any = answer_requests();
    unlock();
    return any;
}

static void ask(int owner, request asked, hpf_buffer stores) {
    asked.loop = loop_number;
    asked.thread = hpf_thread_number();
    asked.process = hpf_process_rank();
    mailboxes[asked.thread].awaited++;
    lock();
    outgoing.count = 0;
    hpf_buffer_append(&outgoing, &asked, sizeof asked);
    hpf_buffer_append(&outgoing, stores.items, stores.count);
    hpf_post(HPF_CHANNEL_REQUEST, owner, &outgoing);
    unlock();
}

void hpf_service_wait(void) {
    HPF_PROFILE_WAIT();
    const mailbox *box = &mailboxes[hpf_thread_number()];
    for (int attempts = 0; box->awaited > 0; attempts += attempts < SPINS_BEFORE_YIELDING) {
        pause_after(attempts);
        if (try_lock()) {
            answer_requests();
            deliver_reply();
            unlock();
        }
    }
}

const char *hpf_service_fetch(int owner, const hpf_array *array, const hpf_fetch *fetch) {
    ask(owner, (request){.array = (uintptr_t)array->address, .fetch = *fetch}, (hpf_buffer){0});
    hpf_service_wait();
    return ((const reply *)mailboxes[hpf_thread_number()].reply.items)->lines;
}

void hpf_service_store(int owner, const hpf_log *stores) { ask(owner, (request){0}, stores->buffer); }

uint64_t hpf_service_agree(uint64_t bits) {
    HPF_PROFILE_WAIT();
    hpf_all_or_start(&bits);
    for (int attempts = 0; !hpf_all_or_test(); attempts += attempts < SPINS_BEFORE_YIELDING) {
        pause_after(attempts);
        answer_requests();
    }
    return bits;
}

void hpf_service_begin(void) {
    if (!mailboxes)
        mailboxes = hpf_new((size_t)hpf_thread_count(), sizeof *mailboxes);
    serving = true;
    loop_number++;
    for (hpf_log_entry *kept = NULL; (kept = hpf_log_next(&early.buffer, kept));)
        answer((request *)kept->bytes, kept->size);
    early.buffer.count = 0;
}

void hpf_service_end(void) { serving = false; }

bool hpf_service_is_on(void) { return serving; }
