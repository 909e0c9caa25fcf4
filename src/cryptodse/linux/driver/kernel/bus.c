/* Lends memory to an engine, and sleeps while it works. The engines' lock covers all of this. */
#include <asm/sbi.h>
#include <linux/completion.h>
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/mm.h>

#include "engines.h"

enum {
    MOST_REQUESTS = 32,
    MOST_LOANS = 5 * MOST_REQUESTS + 2,
    STAND_IN_BYTES = 2 * PAGE_SIZE,
    LINE_BYTES = 64, /* at most */
    POLLS = 24,      /* before sleeping, which a command of a few words is not worth */
};

/* A buffer on the stack or in the module need not be contiguous, so a stand-in is lent for it. */
struct loan {
    void *buffer, *stand_in;
    size_t bytes;
    dma_addr_t address;
    enum dma_data_direction direction;
};

static struct device *engines;
static struct loan loans[MOST_LOANS], *last_output;
static size_t loan_count, handed_over, stand_ins_used;
static u8 *stand_ins;
static bool has_failed, is_dropped;

static cdse_descriptor *list; /* the request for it, and then its own */
static dma_addr_t list_address;
static size_t listed;
static bool is_gathering;
static int first_failure;

static DEFINE_SPINLOCK(awaited_lock);
static DECLARE_COMPLETION(ended);
static const struct cdse_linux_waiting *awaited;
static uint32_t end_status;

static void *lent_part(const struct loan *loan) { return loan->stand_in ?: loan->buffer; }

static bool add_stand_in(struct loan *loan)
{
    if (loan->bytes > STAND_IN_BYTES - stand_ins_used)
        return false;
    loan->stand_in = memcpy(stand_ins + stand_ins_used, loan->buffer, loan->bytes);
    stand_ins_used += ALIGN(loan->bytes, LINE_BYTES);
    return true;
}

uint32_t cdse_linux_lend(const void *buffer, size_t bytes, int is_output)
{
    if (!bytes)
        return 0;
    /* A request of a list may read what the one before it is yet to write. */
    if (last_output && !is_output) {
        size_t offset = (uintptr_t)buffer - (uintptr_t)last_output->buffer;
        if (offset < last_output->bytes && bytes <= last_output->bytes - offset)
            return last_output->address + offset;
    }
    struct loan *loan = &loans[loan_count];
    *loan = (struct loan){(void *)buffer, NULL, bytes, 0, is_output ? DMA_BIDIRECTIONAL : DMA_TO_DEVICE};
    bool is_contiguous = !is_vmalloc_addr(buffer) && virt_addr_valid(buffer);
    if (is_contiguous || add_stand_in(loan)) {
        loan->address = dma_map_single(engines, lent_part(loan), bytes, loan->direction);
        if (!dma_mapping_error(engines, loan->address)) {
            loan_count++;
            if (is_output)
                last_output = loan;
            return loan->address;
        }
    }
    has_failed = true;
    return 0;
}

int cdse_linux_hand_over(void)
{
    for (; handed_over < loan_count; handed_over++)
        upkeep_before_engine(lent_part(&loans[handed_over]), loans[handed_over].bytes);
    upkeep_before_engine(NULL, 0);
    return has_failed ? CDSE_ERROR_ENGINE : CDSE_OK;
}

void cdse_linux_take_back(void)
{
    is_dropped = false;
    for (struct loan *loan = loans; loan < loans + loan_count; loan++) {
        dma_unmap_single(engines, loan->address, loan->bytes, loan->direction);
        if (loan->direction == DMA_TO_DEVICE)
            continue;
        upkeep_after_engine(lent_part(loan), loan->bytes);
        if (loan->stand_in)
            memcpy(loan->buffer, loan->stand_in, loan->bytes);
    }
    if (stand_ins_used)
        memzero_explicit(stand_ins, stand_ins_used);
    loan_count = handed_over = stand_ins_used = 0;
    last_output = NULL;
    has_failed = false;
}

/* Other firmware than the bench's says that it has no such call. */
static bool upkeep_in_firmware(void)
{
    return sbi_ecall(SBI_DROP_DATA_CACHE, 0, 0, 0, 0, 0, 0, 0).error == 0;
}

int cdse_linux_drop_cache(void)
{
    if (!is_dropped)
        is_dropped = upkeep_in_firmware();
    return is_dropped;
}

static irqreturn_t on_interrupt(int irq, void *unused)
{
    spin_lock(&awaited_lock);
    if (awaited && awaited->has_ended(&end_status)) {
        awaited = NULL;
        complete(&ended);
    }
    spin_unlock(&awaited_lock);
    return IRQ_HANDLED; /* even if polling was first */
}

static bool await_briefly(const struct cdse_linux_waiting *how)
{
    for (int n = 0; n < POLLS; n++) {
        if (how->has_ended(&end_status))
            return true;
    }
    return false;
}

/* Interrupts then stay masked until `finish` or `look_away`. */
static void start(const struct cdse_linux_waiting *how, uint32_t command)
{
    spin_lock_irq(&awaited_lock);
    awaited = how;
    how->start(command);
}

static void look_away(void) { spin_unlock_irq(&awaited_lock); }
static void look_again(void) { spin_lock_irq(&awaited_lock); }

/* There is no time limit: an engine's own watchdog ends a command that is stuck. */
static uint32_t finish(void)
{
    const struct cdse_linux_waiting *how = awaited; /* unless the interrupt has been */
    bool has_ended = how && await_briefly(how);
    if (has_ended)
        awaited = NULL;
    look_away();
    if (!has_ended && cdse_linux_sleeps)
        wait_for_completion(&ended);
    while (!has_ended && !cdse_linux_sleeps && !await_briefly(how))
        cond_resched();
    return end_status;
}

uint32_t cdse_linux_run(const struct cdse_linux_waiting *how, uint32_t command)
{
    start(how, command);
    return finish();
}

/* The mailbox's CPU may be watching this entry, so its request is the last to be written. */
static void publish(const cdse_descriptor *request)
{
    cdse_descriptor *entry = &list[++listed];
    entry[1].request = 0;
    entry->algorithm = request->algorithm;
    memcpy(&entry->name, &request->name, sizeof *entry - offsetof(cdse_descriptor, name));
    upkeep_before_engine(entry, 2 * sizeof *entry);
    upkeep_before_engine(NULL, 0);
    WRITE_ONCE(entry->request, request->request);
    upkeep_before_engine(entry, sizeof entry->request);
    upkeep_before_engine(NULL, 0);
}

static int end_list(void)
{
    int status = CDSE_OK;
    if (listed) {
        publish(&(cdse_descriptor){CDSE_REQUEST_END_OF_LIST});
        look_again();
        status = (int32_t)finish();
    }
    if (has_failed)
        status = CDSE_ERROR_ENGINE;
    cdse_linux_take_back();
    listed = 0;
    return status;
}

/* A list is served while it is still being written, which hides the writing. */
int cdse_linux_post(const struct cdse_linux_waiting *how, const cdse_descriptor *request)
{
    if (!first_failure && cdse_linux_hand_over() == CDSE_OK) {
        publish(request);
        if (listed == 1) {
            start(how, list_address);
            look_away();
        }
    }
    if (!is_gathering)
        return end_list();
    if (first_failure || has_failed || listed == MOST_REQUESTS || stand_ins_used > STAND_IN_BYTES / 2) {
        int status = end_list();
        first_failure = first_failure ?: status;
    }
    return CDSE_OK;
}

void cdse_bus_gather(void) { is_gathering = true; }

int cdse_bus_settle(void)
{
    int status = listed ? end_list() : first_failure;
    is_gathering = false;
    first_failure = CDSE_OK;
    return status;
}

int cdse_bus_open(struct device *device, int irq)
{
    engines = device;
    stand_ins = (u8 *)devm_get_free_pages(device, GFP_KERNEL, get_order(STAND_IN_BYTES));
    list = dmam_alloc_coherent(device, (MOST_REQUESTS + 3) * sizeof *list, &list_address, GFP_KERNEL);
    if (!stand_ins || !list)
        return -ENOMEM;
    list[0] = (cdse_descriptor){CDSE_REQUEST_LIST, .in = (void *)(uintptr_t)(list_address + sizeof *list)};
    upkeep_before_engine(list, sizeof *list);
    return irq ? devm_request_irq(device, irq, on_interrupt, 0, KBUILD_MODNAME, NULL) : 0;
}
