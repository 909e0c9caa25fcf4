/* The public-key API. `commands.h` says whether the core or the CPU runs its commands. */
#include "cdse_pka.h"
#include "commands.h"

#include "curves.h"
#include "rsa.h"
#include "x25519.h"

#include "algorithms.h"
