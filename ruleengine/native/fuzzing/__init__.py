"""The C build in which `verify` searches: probes in the rules, and a fuzzer that reads them."""
