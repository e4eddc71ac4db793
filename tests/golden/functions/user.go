package functions

var last_missed_key int

func on_miss(key Op) int32 {
	last_missed_key = int(key)
	return int32(key) + 100
}
