/* The host's lists of what the other CPU keeps for it. They spare it a request to learn that a
 * context or a key handle is not there. An entry of NULL is free. */
#pragma once
#include "cdse_mailbox.h"

/* Returns whether `old` was in the list. */
static int replace_name(const void **names, int count, const void *old, const void *new)
{
    for (int n = 0; n < count; n++) {
        if (names[n] == old) {
            names[n] = new;
            return 1;
        }
    }
    return 0;
}

#define COUNT(names) (sizeof names / sizeof *names)
#define HAS_NAME(names, name) replace_name(names, COUNT(names), name, name)
#define ADD_NAME(names, name) (HAS_NAME(names, name) || replace_name(names, COUNT(names), NULL, name))
#define REMOVE_NAME(names, name) replace_name(names, COUNT(names), name, NULL)
