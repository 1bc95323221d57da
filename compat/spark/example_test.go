package spark_test

import (
	"fmt"
	"log"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/compat/spark"
)

// A filter of DataFrame.stat.bloomFilter holds the values of its column.
func Example() {
	f, err := spark.New(1000, 0.03, spark.V2, 0)
	if err != nil {
		log.Fatal(err)
	}
	f.Add(spark.Long(7))
	f.Add([]byte("café"))

	found := make([]bool, 2)
	f.MayContainBatch(bloom.Ints([]int32{7, 8}), found)
	fmt.Println(found, f.MayContain([]byte("café")))
	// Output: [true false] true
}

// A join's filter is bloom_filter_agg(xxhash64(column)).
func ExampleXXHash64() {
	f, err := spark.NewOfSize(1_000_000, 1<<23, spark.V2, 0)
	if err != nil {
		log.Fatal(err)
	}
	asLong, asInt := spark.Long(7), spark.Long(7)[:4]
	f.Add(spark.Long(spark.XXHash64(asLong)))

	fmt.Println(f.MayContain(spark.Long(spark.XXHash64(asLong))))
	fmt.Println(f.MayContain(spark.Long(spark.XXHash64(asInt))), f.MayContain(asLong))
	// Output:
	// true
	// false false
}
