/* What the first process asks of the firmware. It reads a CSR that does not exist, which traps past
 * the kernel. */
#pragma once

/* Ends the simulation with a snapshot. A later one goes on from here, and gives its job's size. */
#define SERVICE_SNAPSHOT 0x8C0
/* Empties the caches, and lets the memory take the job's timing. */
#define SERVICE_START 0x8C1
#define SERVICE_HALT 0x8C2
