/* Puts a user's driver behind the API. */
#include "held.h"

#if HOLDS_HASHES
#include "own_hash.h"
#endif
#ifdef KEYED_ALGORITHMS
#include "own_keyed.h"
#endif
#ifdef HOLDS_A_FUNCTION
#include "cdse_driver.h"
#endif

#include "algorithms.h"
