enum {
    CDSE_REQUEST_HASH = 1,
    CDSE_REQUEST_INIT,
    CDSE_REQUEST_UPDATE,
    CDSE_REQUEST_OUTPUT,
    CDSE_REQUEST_CLONE, /* `in` names the original */
    CDSE_REQUEST_RELEASE,
};

/* How many the mailbox's CPU keeps. */
enum { CDSE_MAILBOX_CONTEXTS = 16 };
