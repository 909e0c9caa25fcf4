/* The API in software. No branch in it depends on a key or on data. */
#include "authenticated_modes.h"
#include "cdse_aes.h"
#include "plain_modes.h"
#include "xts.h"

#include "algorithms.h"

#if HOLDS_GCM || HOLDS_CCM
#include "software_parts.h"
#endif
