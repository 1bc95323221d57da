package layout

// NearBuckets is the size of the largest cuckoo filter that is not prefetched.
const NearBuckets = 128 << 10 / 8
