/* Where the driver's two halves meet. One is the C API with a design's transports, as on bare
 * metal. The other, in kernel/, is the same for every design. */
#pragma once
#include "cdse_mailbox.h"
#include "cryptodse.h"

/* What the design's half gives. */

enum cdse_linux_kind { IS_HASH, IS_CIPHER, IS_AEAD, IS_MAC, IS_PUBLIC_KEY };
/* How a message's next piece goes on from the one before. */
enum cdse_linux_mode { ONLY_WHOLE, IN_PARTS, MODE_ECB, MODE_CBC, MODE_CTR, MODE_CHACHA };

struct cdse_linux_algorithm {
    const void *in_api;
    const char *name;    /* in the Crypto API, or NULL */
    uint8_t slot, number; /* by which an ioctl names it */
    uint8_t kind, mode, decrypts, has_ccm_iv;
    uint16_t key_bytes, iv_bytes, block_bytes, output_bytes;
    uint32_t tag_sizes;
};

extern const struct cdse_linux_algorithm cdse_linux_algorithms[]; /* to one with no `in_api` */
extern const int cdse_linux_sleeps, cdse_linux_has_mailbox;

/* The CPU's own upkeep, for caches that the kernel does not know how to keep. */
void upkeep_before_engine(const void *buffer, size_t bytes);
void upkeep_after_engine(const void *buffer, size_t bytes);

/* What the kernel's half gives. */

/* Returns the engine's address for a buffer, which is the engine's until cdse_linux_take_back. */
uint32_t cdse_linux_lend(const void *buffer, size_t bytes, int is_output);
/* Returns CDSE_ERROR_ENGINE if a buffer could not be lent. */
int cdse_linux_hand_over(void);
void cdse_linux_take_back(void);
/* Returns whether the firmware has dropped every line since the engine ended. */
int cdse_linux_drop_cache(void);

struct cdse_linux_waiting {
    void (*start)(uint32_t command);
    int (*has_ended)(uint32_t *status); /* if so, it has lowered the interrupt line */
};

/* Starts an engine, sleeps until it has ended, and returns its status. */
uint32_t cdse_linux_run(const struct cdse_linux_waiting *how, uint32_t command);
/* The same for a request to a mailbox, whose buffers are lent. It may only join a list. */
int cdse_linux_post(const struct cdse_linux_waiting *how, const cdse_descriptor *request);
