/* What the files of the kernel's half share. Errors here are negative errnos, except in bus.c. */
#pragma once
#include <linux/device.h>
#include <linux/scatterlist.h>

#include "cdse_linux.h"
#include "linux_settings.h"

/* bus.c */

int cdse_bus_open(struct device *device, int irq);
/* Until cdse_bus_settle, requests to a mailbox only join a list, and seem to succeed. */
void cdse_bus_gather(void);
/* Has them served, and returns the C API's status of the first that failed. */
int cdse_bus_settle(void);

/* pieces.c */

/* A place in a scatterlist. */
struct cursor {
    struct scatterlist *entry;
    size_t offset;
};

/* Returns how many of `bytes` lie together there, and where. */
size_t cdse_run_at(struct cursor *at, size_t bytes, u8 **address);
void cdse_copy_from(struct cursor *from, void *to, size_t bytes);
void cdse_copy_to(struct cursor *to, const void *from, size_t bytes);

/* engines.c. Each function sleeps until the engines are free, and has ended when it returns. */

/* A key, which is loaded into the C API when it is used, and again if others have displaced it. */
struct secret {
    const struct cdse_linux_algorithm *algorithm;
    u8 *bytes;
    size_t count, tag_bytes;
    u64 ticket;
    bool is_loaded; /* as it now is, in the ticket's handle */
};

/* A hash in parts. It may be copied once `is_shared` is set, and need not be ended. */
struct stream {
    u64 ticket; /* 0 before any input */
    bool is_shared;
};

struct message {
    struct cursor in, out, aad;
    size_t bytes, aad_bytes, iv_bytes;
    u8 *iv;     /* a cipher leaves the next message's here */
    u8 tag[64]; /* an AEAD's, or a MAC's */
    bool decrypts;
};

int cdse_engines_open(struct device *device);
/* Absorbs `bytes`, and if there is an `out`, gives the digest or an XOF's next bytes. With no
 * `stream`, that is a whole message. */
int cdse_absorb(const struct cdse_linux_algorithm *algorithm, struct stream *stream,
                struct cursor *in, size_t bytes, u8 *out, size_t out_bytes);
void cdse_abandon(struct stream *stream);
int cdse_keep_secret(struct secret *secret, const struct cdse_linux_algorithm *algorithm,
                     const u8 *bytes, size_t count);
void cdse_forget_secret(struct secret *secret);
int cdse_transform(struct secret *secret, struct message *message);
/* A request whose buffers are the kernel's. Returns the C API's status. */
int cdse_serve_public_key(struct secret *secret, const cdse_descriptor *request);

/* modes.c, for engines.c. A message settles the bus, and returns the C API's status. */

int cdse_modes_open(struct device *device);
int cdse_run_message(const struct cdse_linux_algorithm *algorithm, cdse_key *key,
                     struct message *message);

/* The two ways in. */

int cdse_register_algorithms(struct device *device);
int cdse_register_ioctl(struct device *device);
