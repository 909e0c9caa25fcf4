# curl fetches 20,000 bytes over TLS 1.3: within 6,000 LUTs, which engines make that fastest?
# It was recorded on loopback, from `openssl s_server -WWW`:
#   cryptodse openssl --record curl.trace -- curl --curves X25519 --cacert server.pem https://localhost:4433/firmware.bin
name: https-client
workload: {trace: https-client/curl.trace}
designs:
  - engines:
      sha2: {coupling: [software, tight]}
      aes: {coupling: [tight, mmio]}
      pka: {coupling: [tight, mmio]}
objectives: [cycles, luts]
constraints: {luts: {max: 6000}}
