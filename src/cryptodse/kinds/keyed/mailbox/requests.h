enum {
    CDSE_REQUEST_KEY_LOAD = 7, /* `out_bytes` is the length of an AEAD's tags */
    CDSE_REQUEST_KEY_WIPE,
    CDSE_REQUEST_ENCRYPT,
    CDSE_REQUEST_DECRYPT,
    CDSE_REQUEST_SEAL,
    CDSE_REQUEST_OPEN,
    CDSE_REQUEST_MAC,
    /* `algorithm` is the direction, `in` names the key, and `aad_bytes` and `in_bytes` are CCM's
     * totals. */
    CDSE_REQUEST_AEAD_INIT = 15,
    CDSE_REQUEST_AEAD_AAD, /* from `in` */
    CDSE_REQUEST_AEAD_UPDATE,
    CDSE_REQUEST_AEAD_FINAL, /* the tag goes to `out` */
    CDSE_REQUEST_AEAD_RELEASE,
    CDSE_REQUEST_SEAL_DETACHED, /* in these two, `out_bytes` is the address of the tag */
    CDSE_REQUEST_OPEN_DETACHED,
    /* With a queue. `algorithm` is the direction, and `in` has `in_bytes` of the host's
     * cdse_message. Each one's status goes to the word 80 bytes into its state. */
    CDSE_REQUEST_BATCH = 32,
};

/* How many the mailbox's CPU keeps. */
enum { CDSE_MAILBOX_KEYS = 8, CDSE_MAILBOX_CIPHERS = 8 };
