package layout

// NearBuckets is the size of the largest cuckoo filter that is not prefetched.
const NearBuckets = 1 << 20 / 8
